// The interpreter of programs. Each instruction computes a whole block of points into planes.
#pragma once

#include <span>
#include <vector>

#include "backend/backend.hpp"
#include "cpu/access.hpp"
#include "cpu/memory.hpp"

namespace cisoid::cpu {

// A program made ready for tiles that sweep two given axes.
class Routine {
 public:
  Routine(backend::Program program, int outer_axis, int inner_axis);

  [[nodiscard]] const backend::Program& program() const { return program_; }
  // The work at one point, in the unit of threads_for.
  [[nodiscard]] double cost() const { return cost_; }
  [[nodiscard]] int64_t footprint_bytes() const;

 private:
  friend class Evaluator;

  // How often a value changes: never, from tile to tile, or from point to point. The first two are
  // computed at one point, and spread over a block only if something that varies reads them.
  enum class Level : std::uint8_t { constant, uniform, varying };

  struct Step {
    Level level = Level::constant;
    bool is_spread = false;
    bool is_alias = false;        // Its planes are those of its operands.
    int registers[2] = {-1, -1};  // For the real and the imaginary plane.
    ComputeKernel compute = nullptr;
    MoveKernel move = nullptr;
    IndexKernel index = nullptr;
  };

  void classify(int outer_axis, int inner_axis);
  void allocate_registers();

  backend::Program program_;
  std::vector<Step> steps_;  // One for each instruction.
  std::vector<MoveKernel> store_moves_;
  int register_count_ = 0;
  int64_t register_bytes_ = 0;
  double cost_ = 0;
};

// One thread's registers for one run of a routine. Inputs are laid out as the tile, and must be
// readable for a granule past their end.
class Evaluator {
 public:
  Evaluator(const Routine& routine, const backend::Bindings& bindings);

  // Runs a tile of one block. Returns the result, if there is one; it lasts until the next run.
  Planes run_block(const Tile& tile, std::span<const Planes> inputs = {});
  // Runs a tile of any size, and writes the result, if there is one, to planes that are no input.
  void run(const Tile& tile, std::span<const Planes> inputs, Planes result = {});

 private:
  void run_window(const Window& window, std::span<const Planes> inputs, int64_t offset,
                  Planes result);
  // Returns where the value lies: at `to`, unless it need not be copied there.
  Planes compute(backend::Value value, const Window& window, Planes to);
  void compute_once(backend::Value value, const Window& window);
  [[nodiscard]] Planes registers_of(backend::Value value) const;
  [[nodiscard]] Transfer transfer_of(const backend::Access& access, DType dtype,
                                     MoveKernel move) const;

  const Routine* routine_;
  const backend::Bindings* bindings_;
  Block registers_;
  std::vector<Planes> values_;
  int64_t constants_size_ = 0;  // How far the constants have been spread.
};

}  // namespace cisoid::cpu
