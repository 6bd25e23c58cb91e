// Kernels that are compiled once, for what gains nothing from wider vectors.
#pragma once

#include <type_traits>

#include "cpu/kernels.hpp"
#include "math/functions.hpp"
#include "math/reducers.hpp"

namespace cisoid::cpu {

ComputeKernel portable_apply_kernel(backend::Op op, DType first, DType second);
ComputeKernel portable_cast_kernel(DType to, DType from);
ReduceKernels portable_reduce_kernels(backend::Reduction reduction, DType dtype);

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

template <typename Reducer>
CISOID_INLINE Reducer get(const Accumulators& accumulators, int64_t i) {
  Reducer reducer;
  auto& [leading, trailing] = reducer;
  leading = get<std::remove_reference_t<decltype(leading)>>(accumulators.leading, i);
  trailing = get<std::remove_reference_t<decltype(trailing)>>(accumulators.trailing, i);
  return reducer;
}

template <typename Reducer>
CISOID_INLINE void put(const Accumulators& accumulators, int64_t i, const Reducer& reducer) {
  const auto& [leading, trailing] = reducer;
  put(accumulators.leading, i, leading);
  put(accumulators.trailing, i, trailing);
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

template <typename To>
struct Cast {
  template <typename From>
  static CISOID_INLINE To call(From value) {
    return math::cast<To>(value);
  }
};

// The letter that backend/op.hpp has for a type.
template <typename T>
inline constexpr char kind_of = math::is_same<T, bool> ? 'b'
                                : math::Integer<T>     ? 'i'
                                : math::Float<T>       ? 'f'
                                                       : 'c';

// Whether an operation on T is compiled for each vector set, and not here.
template <typename T>
constexpr bool is_vectorised(backend::Op op) {
  using enum backend::Op;
  switch (op) {
    case add:
    case subtract:
    case multiply:
    case negative:
    case where:
    case equal:
    case not_equal: return sizeof(T) >= 4;
    case less:
    case less_equal:
    case minimum:
    case maximum:
    case sign: return sizeof(T) >= 4 && !math::ComplexFloat<T>;
    case conj:
    case real:
    case imag: return true;
    case divide:
    case make_complex:
    case floor:
    case ceil:
    case trunc:
    case rint:
    case sqrt: return math::Float<T>;
    default: return false;
  }
}

template <typename To, typename From>
inline constexpr bool is_vectorised_cast =
    !math::Integer<To> && (math::Signed<From> || !math::Integer<From>);

#ifdef __clang__
#define CISOID_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define CISOID_INDEPENDENT _Pragma("GCC ivdep")
#endif

}  // namespace cisoid::cpu
