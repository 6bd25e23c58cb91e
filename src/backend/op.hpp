#pragma once

#include <cstdint>
#include <string_view>

namespace cisoid::backend {

// X(name, operands, types, cost). Each is the function of that name in math/functions.hpp. `types`
// lists the kinds of its first operand: b(ool), i(nteger), f(loat), c(omplex). Operands share one
// type, and so does the result, except that:
// - comparisons, isnan and isinf give bool;
// - abs, real and imag of a complex number give its real type, and make_complex does the reverse;
// - multiply and divide also take a complex number with, second, a real one of its precision;
// - ldexp's second operand is int64, and where's first is bool.
#define CISOID_FOR_EACH_OP(X)     \
  X(add, 2, "bifc", cheap)        \
  X(subtract, 2, "ifc", cheap)    \
  X(multiply, 2, "bifc", cheap)   \
  X(divide, 2, "fc", cheap)       \
  X(floor_divide, 2, "if", cheap) \
  X(remainder, 2, "if", cheap)    \
  X(power, 2, "ifc", costly)      \
  X(minimum, 2, "bifc", cheap)    \
  X(maximum, 2, "bifc", cheap)    \
  X(arctan2, 2, "f", costly)      \
  X(hypot, 2, "f", cheap)         \
  X(copysign, 2, "f", cheap)      \
  X(nextafter, 2, "f", cheap)     \
  X(ldexp, 2, "fc", cheap)        \
  X(make_complex, 2, "f", cheap)  \
  X(equal, 2, "bifc", cheap)      \
  X(not_equal, 2, "bifc", cheap)  \
  X(less, 2, "bifc", cheap)       \
  X(less_equal, 2, "bifc", cheap) \
  X(bitwise_and, 2, "bi", cheap)  \
  X(bitwise_or, 2, "bi", cheap)   \
  X(bitwise_xor, 2, "bi", cheap)  \
  X(left_shift, 2, "i", cheap)    \
  X(right_shift, 2, "i", cheap)   \
  X(where, 3, "b", cheap)         \
  X(invert, 1, "bi", cheap)       \
  X(negative, 1, "ifc", cheap)    \
  X(abs, 1, "ifc", cheap)         \
  X(sign, 1, "ifc", cheap)        \
  X(conj, 1, "c", cheap)          \
  X(real, 1, "c", cheap)          \
  X(imag, 1, "c", cheap)          \
  X(floor, 1, "f", cheap)         \
  X(ceil, 1, "f", cheap)          \
  X(trunc, 1, "f", cheap)         \
  X(rint, 1, "fc", cheap)         \
  X(isnan, 1, "fc", cheap)        \
  X(isinf, 1, "fc", cheap)        \
  X(sqrt, 1, "fc", costly)        \
  X(exp, 1, "fc", costly)         \
  X(expm1, 1, "fc", costly)       \
  X(log, 1, "fc", costly)         \
  X(log2, 1, "fc", costly)        \
  X(log10, 1, "fc", costly)       \
  X(log1p, 1, "fc", costly)       \
  X(sin, 1, "fc", costly)         \
  X(cos, 1, "fc", costly)         \
  X(tan, 1, "fc", costly)         \
  X(arcsin, 1, "fc", costly)      \
  X(arccos, 1, "fc", costly)      \
  X(arctan, 1, "fc", costly)      \
  X(sinh, 1, "fc", costly)        \
  X(cosh, 1, "fc", costly)        \
  X(tanh, 1, "fc", costly)        \
  X(arcsinh, 1, "fc", costly)     \
  X(arccosh, 1, "fc", costly)     \
  X(arctanh, 1, "fc", costly)     \
  X(sinc, 1, "fc", costly)

enum class Op : std::uint8_t {
#define CISOID_ENUMERATOR(name, ...) name,
  CISOID_FOR_EACH_OP(CISOID_ENUMERATOR)
#undef CISOID_ENUMERATOR
};

// Costly, if computing it again takes longer than loading it.
enum class Cost : std::uint8_t { cheap, costly };

struct OpInfo {
  std::string_view name;
  int operands;
  std::string_view types;
  Cost cost;
};

inline constexpr OpInfo op_table[] = {
#define CISOID_ROW(name, operands, types, cost) {#name, operands, types, Cost::cost},
    CISOID_FOR_EACH_OP(CISOID_ROW)
#undef CISOID_ROW
};

constexpr const OpInfo& info(Op op) { return op_table[static_cast<int>(op)]; }

constexpr bool is_costly(Op op) { return info(op).cost == Cost::costly; }

}  // namespace cisoid::backend
