#include "cpu/linear.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cisoid::cpu {
namespace {

using backend::no_value;
using backend::Op;
using backend::Opcode;
using std::int64_t;

// Operands stay under this, so no step here overflows.
constexpr int64_t largest = int64_t{1} << 44;

Linear operator+(Linear a, Linear b) {
  return {a.first + b.first, a.row_stride + b.row_stride, a.stride + b.stride};
}
Linear operator*(Linear a, int64_t factor) {
  return {a.first * factor, a.row_stride * factor, a.stride * factor};
}
Linear operator-(Linear a, Linear b) { return a + b * -1; }

bool is_constant(Linear x) { return x.row_stride == 0 && x.stride == 0; }
Linear truth(bool holds) { return {holds ? 1 : 0}; }

// A block has few enough rows and columns for this not to overflow.
int64_t magnitude(Linear x, int64_t rows = 1, int64_t columns = 1) {
  return std::abs(x.first) + std::abs(x.row_stride) * rows + std::abs(x.stride) * columns;
}

}  // namespace

bool may_be_linear(DType dtype) {
  return dtype == int32 || dtype == int64 || dtype == uint64 || dtype == bool_;
}

bool may_be_linear(const backend::Instruction& instruction) {
  using enum Op;
  const DType dtype = instruction.dtype;
  if (!may_be_linear(dtype)) return false;
  if (instruction.opcode == Opcode::index) return true;
  if (instruction.opcode == Opcode::cast) return dtype != bool_;
  if (instruction.opcode != Opcode::apply || dtype == uint64) return false;
  const auto is_one_of = [&](std::initializer_list<Op> ops) {
    return std::ranges::find(ops, instruction.op) != ops.end();
  };
  return dtype == bool_ ? is_one_of({less, less_equal, bitwise_and, bitwise_or, invert})
                        : is_one_of({add, subtract, multiply, negative, abs, minimum, maximum,
                                     where, floor_divide, remainder});
}

Linear LinearStrip::scalar(int64_t number) {
  if (number >= largest || number <= -largest) columns_ = 0;
  return {number};
}

void LinearStrip::compute(const backend::Program& program, backend::Value value,
                          std::span<Linear> values) {
  const backend::Instruction& instruction = program.code[value];
  const auto operand = [&](int k) -> const Linear& {
    return values[instruction.operands[k] == no_value ? value : instruction.operands[k]];
  };
  if (instruction.opcode == Opcode::cast) values[value] = operand(0);
  if (instruction.opcode == Opcode::apply) {
    const bool is_unsigned = program.code[instruction.operands[0]].dtype == uint64;
    values[value] = apply(instruction, is_unsigned, operand(0), operand(1), operand(2));
  }
  if (instruction.dtype != bool_ && !fits(values[value], instruction.dtype)) columns_ = 0;
}

inline Linear LinearStrip::apply(const backend::Instruction& instruction, bool is_unsigned,
                                 Linear a, Linear b, Linear c) {
  const auto is_less = [&](Linear x, Linear y) {
    // What is negative here is huge as an unsigned number.
    if (is_unsigned && is_negative(x) != is_negative(y)) return is_negative(y);
    return is_negative(x - y);
  };
  switch (instruction.op) {
    case Op::less: return truth(is_less(a, b));
    case Op::less_equal: return truth(!is_less(b, a));
    case Op::bitwise_and: return {a.first & b.first};
    case Op::bitwise_or: return {a.first | b.first};
    case Op::invert: return truth(a.first == 0);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::negative: return a * -1;
    case Op::abs: return is_negative(a) ? a * -1 : a;
    case Op::minimum: return is_less(a, b) ? a : b;
    case Op::maximum: return is_less(a, b) ? b : a;
    case Op::where: return a.first != 0 ? b : c;
    case Op::floor_divide: return floor_divide(a, b);
    case Op::remainder: return a - floor_divide(a, b) * b.first;
    default: break;
  }
  if (!is_constant(b)) std::swap(a, b);
  if (is_constant(b) &&
      static_cast<double>(magnitude(a)) * static_cast<double>(magnitude(b)) < double{largest})
    return a * b.first;
  columns_ = 0;
  return {};
}

// As at the strip's first point.
inline bool LinearStrip::is_negative(Linear x) {
  const bool holds = x.first < 0;
  if (holds) x = Linear{-1} - x;
  const int64_t lowest = x.first + std::min<int64_t>((rows_ - 1) * x.row_stride, 0);
  if (lowest < 0) {
    columns_ = 0;
  } else if (x.stride < 0 && lowest + (columns_ - 1) * x.stride < 0) {
    columns_ = std::min(columns_, lowest / -x.stride + 1);
  }
  return holds;
}

// The quotient takes the strides that are whole multiples of the divisor, and the rest of the
// dividend must stay between two multiples.
Linear LinearStrip::floor_divide(Linear a, Linear b) {
  const int64_t divisor = b.first;
  if (!is_constant(b) || divisor <= 0) {
    columns_ = 0;
    return {};
  }
  const auto whole = [&](int64_t stride) {
    return std::abs(stride) >= divisor && stride % divisor == 0 ? stride / divisor : 0;
  };
  const Linear quotient = {a.first / divisor - (a.first % divisor < 0 ? 1 : 0), whole(a.row_stride),
                           whole(a.stride)};
  const Linear rest = a - quotient * divisor;
  is_negative(rest);
  is_negative(rest - b);
  return quotient;
}

inline bool LinearStrip::fits(Linear x, DType dtype) const {
  return magnitude(x) < largest &&
         magnitude(x, rows_, columns_) < (dtype == int32 ? int64_t{1} << 31 : largest);
}

}  // namespace cisoid::cpu
