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
  // Over how many points scalars have been spread: all of them, and those that are read in any
  // case.
  struct Spread {
    int64_t of_all = 0;
    int64_t of_read = 0;
  };

  void run_window(const Window& window, std::span<const AnyParts> inputs, int64_t offset,
                  AnyParts result);
  void compute_scalars(const Tile& tile);
  void spread_scalars(const std::vector<backend::Value>& values, Spread& done, int64_t size);
  bool copy_at_once(const Window& window);
  // Cuts the window into strips where the linear steps are linear, if a few will do.
  void follow_linear(const Window& window);
  void fill_linear(backend::Value value, const Window& window, AnyParts to) const;
  // Returns where the value lies: at `to`, unless it need not be copied there.
  AnyParts compute(backend::Value value, const Window& window, AnyParts to);
  void spread(backend::Value value, int64_t size);
  AnyParts call_kernel(const Routine::Step& step, int64_t size, AnyParts to) const;
  [[nodiscard]] AnyParts registers_of(const Routine::Step& step) const;
  [[nodiscard]] Transfer load_of(backend::Value value);
  [[nodiscard]] Transfer store_of(std::size_t number) const;
  [[nodiscard]] Transfer transfer_of(const backend::Access& access, Element element,
                                     MoveKernel move) const;

  static constexpr int most_strips = 10;

  const Routine* routine_;
  const backend::Bindings* bindings_;
  Block registers_;
  std::vector<AnyParts> values_;
  bool has_constants_ = false;
  Spread constants_spread_;
  Spread uniforms_spread_;
  int strips_ = 0;  // None where the linear steps are computed point by point.
  std::vector<Columns> columns_;
  std::vector<Linear> linear_;  // Each value, for one strip after another.
};

}  // namespace cisoid::cpu
