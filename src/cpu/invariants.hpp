// Values that vary along a program's last axis but are the same in every row, such as a window or a
// filter's spectrum. They are computed once for each run, and programs take them as inputs.
#pragma once

#include <vector>

#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"

namespace cisoid::cpu {

class Invariants {
 public:
  // The tables' inputs follow so many others.
  explicit Invariants(int first_slot) : first_slot_(first_slot) {}

  // Takes them out of a program that runs on tiles of this form, whose origin is ignored.
  void extract(backend::Program& program, const Tile& tile);

  struct Tables {
    ComplexArrays<double> memory;
    std::vector<AnyParts> inputs;  // Null before the first slot.
  };
  [[nodiscard]] Tables compute(const backend::Bindings& bindings) const;

  [[nodiscard]] int64_t footprint_bytes() const;

 private:
  struct Table {
    Routine routine;
    Tile tile;
  };

  int first_slot_;
  std::vector<Table> tables_;
  int64_t most_points_ = 0;
};

}  // namespace cisoid::cpu
