// Chooses the kernels and the registers with which an Evaluator runs a program.
#pragma once

#include <array>
#include <vector>

#include "backend/program.hpp"
#include "cpu/access.hpp"
#include "cpu/kernels.hpp"

namespace cisoid::cpu {

// A program made ready for tiles that sweep two given axes.
class Routine {
 public:
  // A long row is run in blocks of `row_block_points`, a multiple of block_points.
  Routine(backend::Program program, int outer_axis, int inner_axis,
          int64_t row_block_points = block_points);

  [[nodiscard]] const backend::Program& program() const { return program_; }
  // The work at one point, in the unit of threads_for.
  [[nodiscard]] double cost() const { return cost_; }
  // Whether it only stores what it loads, from indices that do not depend on data.
  [[nodiscard]] bool is_copy() const { return is_copy_; }
  [[nodiscard]] int64_t footprint_bytes() const;

 private:
  friend class Evaluator;

  // How often a value changes: never, from tile to tile, or from point to point. The first two are
  // computed at one point, and spread over a block only if something reads them at every point.
  enum class Level : std::uint8_t { constant, uniform, varying };

  struct Step {
    Level level = Level::constant;
    bool is_spread = false;
    bool is_alias = false;           // Its registers are those of its operands.
    bool is_arithmetic = false;      // Its kernel is from arithmetic.hpp.
    bool is_linear = false;          // It leads to a load's index, and linear.hpp can follow it.
    bool has_linear_access = false;  // A load whose extra index and predicate can be followed.
    bool is_read = false;  // Its block is needed even where the linear steps are followed.
    Element element{};
    int registers[2] = {-1, -1};               // For the real and the imaginary part.
    std::array<backend::Value, 3> operands{};  // For `compute`. The first stands for absent ones.
    ComputeKernel compute = nullptr;
    MoveKernel move = nullptr;
    IndexKernel index = nullptr;
  };

  void classify(int outer_axis, int inner_axis);
  void fuse_arithmetic(const std::vector<int>& readers);
  void fuse_complex_products(const std::vector<int>& readers);
  backend::Instruction absorb(backend::Value value);
  void mark_linear();
  void find_copy();
  void mark_spreads();
  void allocate_registers();
  void list_work();

  backend::Program program_;  // Arithmetic's operands are in its kernel's order.
  std::vector<Step> steps_;   // One for each instruction.
  std::vector<backend::Value> constants_;
  std::vector<backend::Value> uniforms_;
  std::vector<backend::Value> varying_;
  std::vector<backend::Value>
      linear_;  // The linear steps, and the scalars that they or loads read.
  // The last instruction, if it is a kernel's and only the one store reads it.
  backend::Value stored_at_once_ = backend::no_value;
  bool is_copy_ = false;
  std::vector<MoveKernel> store_moves_;
  int64_t row_block_points_;
  int register_count_ = 0;
  int64_t register_bytes_ = 0;
  double cost_ = 0;
};

}  // namespace cisoid::cpu
