// The interpreter of programs. Each instruction computes a whole block of points into registers.
#pragma once

#include <span>
#include <vector>

#include "backend/backend.hpp"
#include "cpu/access.hpp"
#include "cpu/memory.hpp"
#include "cpu/routine.hpp"

namespace cisoid::cpu {

// One thread's registers for one run of a routine. Inputs are laid out as the tile, and must be
// readable for max_lanes past their end.
class Evaluator {
 public:
  Evaluator(const Routine& routine, const backend::Bindings& bindings);

  // Runs a tile of one block. Returns the result, if there is one; it lasts until the next run.
  AnyParts run_block(const Tile& tile, std::span<const AnyParts> inputs = {});
  // Runs a tile of any size, and writes the result, if there is one, to arrays that are no input.
  void run(const Tile& tile, std::span<const AnyParts> inputs, AnyParts result = {});

 private:
  void run_window(const Window& window, std::span<const AnyParts> inputs, int64_t offset,
                  AnyParts result);
  // Returns where the value lies: at `to`, unless it need not be copied there.
  AnyParts compute(backend::Value value, const Window& window, AnyParts to);
  void compute_once(backend::Value value, const Window& window);
  AnyParts call_kernel(const Routine::Step& step, int64_t size, AnyParts to) const;
  [[nodiscard]] AnyParts registers_of(const Routine::Step& step) const;
  [[nodiscard]] Transfer transfer_of(const backend::Access& access, DType dtype,
                                     MoveKernel move) const;

  const Routine* routine_;
  const backend::Bindings* bindings_;
  Block registers_;
  std::vector<AnyParts> values_;
  int64_t constants_size_ = 0;  // How far the constants have been spread.
};

}  // namespace cisoid::cpu
