// The numbers and functions of src/math, as the kernels' loops read, call and write them.
#pragma once

#include <type_traits>

#include "cpu/kernels.hpp"
#include "math/functions.hpp"

namespace cisoid::cpu {

// The type in a register. A bool is a byte, since any byte may turn up in padding or wrapped
// memory.
template <typename T>
using Lane = math::If<math::is_same<T, bool>, std::uint8_t, math::RealOf<T>>;

// Returns visit(std::type_identity<T>()) for the kernels' type T of a dtype.
template <typename Visit>
auto visit_number(DType dtype, const Visit& visit) {
  return core::visit_dtype(dtype, [&]<typename T>(std::type_identity<T> type) {
    if constexpr (std::is_arithmetic_v<T>) {
      return visit(type);
    } else {
      return visit(std::type_identity<math::Complex<typename T::value_type>>());
    }
  });
}

template <typename T>
CISOID_INLINE T get(const std::byte* re, const std::byte* im, int64_t i) {
  if constexpr (math::ComplexFloat<T>) {
    return {reinterpret_cast<const Lane<T>*>(re)[i], reinterpret_cast<const Lane<T>*>(im)[i]};
  } else {
    return static_cast<T>(reinterpret_cast<const Lane<T>*>(re)[i]);
  }
}

template <typename T>
CISOID_INLINE T get(const AnyParts& parts, int64_t i) {
  return get<T>(parts.re, parts.im, i);
}

template <typename T>
CISOID_INLINE void put(const AnyParts& parts, int64_t i, T value) {
  if constexpr (math::ComplexFloat<T>) {
    reinterpret_cast<Lane<T>*>(parts.re)[i] = value.re;
    reinterpret_cast<Lane<T>*>(parts.im)[i] = value.im;
  } else {
    reinterpret_cast<Lane<T>*>(parts.re)[i] = value;
  }
}

// The function of math/functions.hpp that an operation names.
template <backend::Op>
struct Function;

#define CISOID_FUNCTION(name, operands, types, cost)     \
  template <>                                            \
  struct Function<backend::Op::name> {                   \
    template <typename... Operands>                      \
    static CISOID_INLINE auto call(Operands... values) { \
      return math::name(values...);                      \
    }                                                    \
  };
CISOID_FOR_EACH_OP(CISOID_FUNCTION)
#undef CISOID_FUNCTION

#ifdef __clang__
#define CISOID_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define CISOID_INDEPENDENT _Pragma("GCC ivdep")
#endif

}  // namespace cisoid::cpu
