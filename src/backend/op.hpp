#pragma once

#include <cstdint>
#include <string_view>

namespace cisoid::backend {

// X(name, operands, types). Each is the function of that name in math/functions.hpp. `types` lists
// the kinds of its first operand: b(ool), i(nteger), f(loat), c(omplex). Operands share one type,
// and so does the result, except that:
// - comparisons, isnan and isinf give bool;
// - abs, real and imag of a complex number give its real type, and make_complex does the reverse;
// - multiply and divide also take a complex number with, second, a real one of its precision;
// - ldexp's second operand is int64, and where's first is bool.
#define CISOID_FOR_EACH_OP(X) \
  X(add, 2, "bifc")           \
  X(subtract, 2, "ifc")       \
  X(multiply, 2, "bifc")      \
  X(divide, 2, "fc")          \
  X(floor_divide, 2, "if")    \
  X(remainder, 2, "if")       \
  X(power, 2, "ifc")          \
  X(minimum, 2, "bifc")       \
  X(maximum, 2, "bifc")       \
  X(arctan2, 2, "f")          \
  X(hypot, 2, "f")            \
  X(ldexp, 2, "fc")           \
  X(make_complex, 2, "f")     \
  X(equal, 2, "bifc")         \
  X(not_equal, 2, "bifc")     \
  X(less, 2, "bifc")          \
  X(less_equal, 2, "bifc")    \
  X(bitwise_and, 2, "bi")     \
  X(bitwise_or, 2, "bi")      \
  X(bitwise_xor, 2, "bi")     \
  X(left_shift, 2, "i")       \
  X(right_shift, 2, "i")      \
  X(where, 3, "b")            \
  X(invert, 1, "bi")          \
  X(negative, 1, "ifc")       \
  X(abs, 1, "ifc")            \
  X(sign, 1, "ifc")           \
  X(conj, 1, "c")             \
  X(real, 1, "c")             \
  X(imag, 1, "c")             \
  X(floor, 1, "f")            \
  X(ceil, 1, "f")             \
  X(trunc, 1, "f")            \
  X(rint, 1, "fc")            \
  X(isnan, 1, "fc")           \
  X(isinf, 1, "fc")           \
  X(sqrt, 1, "fc")            \
  X(exp, 1, "fc")             \
  X(expm1, 1, "fc")           \
  X(log, 1, "fc")             \
  X(log2, 1, "fc")            \
  X(log10, 1, "fc")           \
  X(log1p, 1, "fc")           \
  X(sin, 1, "fc")             \
  X(cos, 1, "fc")             \
  X(tan, 1, "fc")             \
  X(arcsin, 1, "fc")          \
  X(arccos, 1, "fc")          \
  X(arctan, 1, "fc")          \
  X(sinh, 1, "fc")            \
  X(cosh, 1, "fc")            \
  X(tanh, 1, "fc")            \
  X(sinc, 1, "fc")

enum class Op : std::uint8_t {
#define CISOID_ENUMERATOR(name, operands, types) name,
  CISOID_FOR_EACH_OP(CISOID_ENUMERATOR)
#undef CISOID_ENUMERATOR
};

struct OpInfo {
  std::string_view name;
  int operands;
  std::string_view types;
};

inline constexpr OpInfo op_table[] = {
#define CISOID_ROW(name, operands, types) {#name, operands, types},
    CISOID_FOR_EACH_OP(CISOID_ROW)
#undef CISOID_ROW
};

constexpr const OpInfo& info(Op op) { return op_table[static_cast<int>(op)]; }

// Whether computing it again costs more than loading it.
constexpr bool is_costly(Op op) { return op >= Op::sqrt || op == Op::power || op == Op::arctan2; }

}  // namespace cisoid::backend
