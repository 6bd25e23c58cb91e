// The indices of a roll, a padding or a reshape are linear in most of a block. Following them as
// such, and not point by point, turns a gather into a few strided loads.
#pragma once

#include <span>

#include "backend/program.hpp"

namespace cisoid::cpu {

// An integer or a truth over a strip of columns: first + row * row_stride + i * stride, where i
// counts from the strip's first column.
struct Linear {
  std::int64_t first = 0;
  std::int64_t row_stride = 0;
  std::int64_t stride = 0;
};

// Whether values of a type may be Linear, and whether an instruction on such values may give one.
bool may_be_linear(DType dtype);
bool may_be_linear(const backend::Instruction& instruction);

// Computes instructions on a strip, which narrows until every comparison has one outcome in it.
class LinearStrip {
 public:
  LinearStrip(std::int64_t rows, std::int64_t columns) : rows_(rows), columns_(columns) {}

  Linear scalar(std::int64_t number);
  // `values` has the operands, and an index instruction's own value. The strip must not be empty.
  void compute(const backend::Program& program, backend::Value value, std::span<Linear> values);

  // Zero if a value was not linear.
  [[nodiscard]] std::int64_t columns() const { return columns_; }

 private:
  Linear apply(const backend::Instruction& instruction, bool is_unsigned, Linear a, Linear b,
               Linear c);
  bool is_negative(Linear x);
  Linear floor_divide(Linear a, Linear b);
  [[nodiscard]] bool fits(Linear x, DType dtype) const;

  std::int64_t rows_;
  std::int64_t columns_;
};

}  // namespace cisoid::cpu
