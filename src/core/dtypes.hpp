#pragma once

#include <complex>
#include <cstdint>
#include <type_traits>

#include "cisoid/dtype.hpp"

namespace cisoid::core {

// A complex type's part; any other type is its own.
constexpr DType real_type(DType dtype) {
  return dtype == complex64 ? float32 : dtype == complex128 ? float64 : dtype;
}

constexpr bool is_single(DType dtype) { return real_type(dtype) == float32; }

// SciPy's rule for transforms: single precision stays, and everything else becomes double.
constexpr DType complex_type(DType dtype) { return is_single(dtype) ? complex64 : complex128; }
constexpr DType inexact_type(DType dtype) { return is_inexact(dtype) ? dtype : float64; }

// 0 for bool, 1 for integers, 2 for real and 3 for complex floating point.
constexpr int kind_rank(DType dtype) {
  return is_complex(dtype) ? 3 : is_inexact(dtype) ? 2 : is_integer(dtype) ? 1 : 0;
}

// Returns visit(std::type_identity<T>()) for the host's type T of a dtype.
template <typename Visit>
decltype(auto) visit_dtype(DType dtype, const Visit& visit) {
  switch (dtype) {
    case bool_: return visit(std::type_identity<bool>());
    case int8: return visit(std::type_identity<std::int8_t>());
    case int16: return visit(std::type_identity<std::int16_t>());
    case int32: return visit(std::type_identity<std::int32_t>());
    case int64: return visit(std::type_identity<std::int64_t>());
    case uint8: return visit(std::type_identity<std::uint8_t>());
    case uint16: return visit(std::type_identity<std::uint16_t>());
    case uint32: return visit(std::type_identity<std::uint32_t>());
    case uint64: return visit(std::type_identity<std::uint64_t>());
    case float32: return visit(std::type_identity<float>());
    case float64: return visit(std::type_identity<double>());
    case complex64: return visit(std::type_identity<std::complex<float>>());
    case complex128: break;
  }
  return visit(std::type_identity<std::complex<double>>());
}

}  // namespace cisoid::core
