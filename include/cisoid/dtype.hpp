#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <type_traits>

#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// An array's element type.
enum class DType : std::uint8_t {
  bool_,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  complex64,
  complex128,
};
using enum DType;

/// NumPy's name for the type, such as "complex64".
[[nodiscard]] std::string_view name(DType dtype);
std::ostream& operator<<(std::ostream& stream, DType dtype);

/// The size of one element in bytes.
[[nodiscard]] int itemsize(DType dtype);

/// True for the signed and unsigned integers, not for bool.
[[nodiscard]] constexpr bool is_integer(DType dtype) { return dtype >= int8 && dtype <= uint64; }
[[nodiscard]] constexpr bool is_unsigned(DType dtype) { return dtype >= uint8 && dtype <= uint64; }
/// True for the real and the complex floating-point types.
[[nodiscard]] constexpr bool is_inexact(DType dtype) { return dtype >= float32; }
[[nodiscard]] constexpr bool is_complex(DType dtype) { return dtype >= complex64; }

/// The type of arithmetic between two arrays. It is NumPy's, except that an integer never widens a
/// float: complex64 with int32 gives complex64.
[[nodiscard]] DType result_type(DType a, DType b);

namespace detail {

template <typename T>
concept RealPart = std::same_as<T, float> || std::same_as<T, double>;

// std::complex, thrust::complex and cuda::std::complex.
template <typename T>
concept ComplexClass = requires(const T& z) {
  z.real();
  z.imag();
  requires RealPart<typename T::value_type>;
  requires sizeof(T) == 2 * sizeof(typename T::value_type);
};

// cuComplex, cuDoubleComplex and their cuFFT aliases, recognised without a CUDA header.
template <typename T>
concept ComplexStruct = requires {
  requires RealPart<decltype(T::x)>;
  requires std::same_as<decltype(T::x), decltype(T::y)>;
  requires sizeof(T) == 2 * sizeof(T::x);
};

}  // namespace detail

/// A C++ type that is laid out as one of the dtypes.
template <typename T>
concept Element = (std::integral<T> && sizeof(T) <= 8) || detail::RealPart<std::remove_cv_t<T>> ||
                  detail::ComplexClass<T> || detail::ComplexStruct<T>;

/// The dtype that holds a T.
template <Element T>
inline constexpr DType dtype_of = [] {
  // NOLINTNEXTLINE(bugprone-branch-clone): the discarded branches look alike to the check.
  if constexpr (std::same_as<std::remove_cv_t<T>, bool>) {
    return bool_;
  } else if constexpr (std::unsigned_integral<T>) {
    return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
  } else if constexpr (std::integral<T>) {
    return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) == 4 ? float32 : float64;
  } else {
    return sizeof(T) == 8 ? complex64 : complex128;
  }
}();

/// A plain number beside an array. Only its kind counts, not its width, so `x * 0.5` is float32
/// when x is.
class Scalar {
 public:
  template <std::integral T>
  Scalar(T value)
      : dtype_(std::same_as<T, bool>                                               ? bool_
               : std::unsigned_integral<T> && static_cast<std::int64_t>(value) < 0 ? uint64
                                                                                   : int64),
        integer_(static_cast<std::int64_t>(value)),
        value_(static_cast<double>(value)) {}
  template <std::floating_point T>
  Scalar(T value) : dtype_(float64), value_(static_cast<double>(value)) {}
  template <std::same_as<Number> T>
  Scalar(T value) : Scalar(static_cast<double>(value)) {}
  template <detail::ComplexClass T>
  Scalar(const T& value) : dtype_(complex128), value_(value.real(), value.imag()) {}
  template <detail::ComplexStruct T>
  Scalar(const T& value) : dtype_(complex128), value_(value.x, value.y) {}

  /// The type that the number has by itself: bool, int64, float64, complex128, or uint64 for an
  /// integer that int64 cannot hold.
  [[nodiscard]] DType dtype() const { return dtype_; }
  /// The exact value of a bool or an integer; a uint64 keeps its bits.
  [[nodiscard]] std::int64_t integer() const { return integer_; }
  [[nodiscard]] std::complex<double> value() const { return value_; }

 private:
  DType dtype_;
  std::int64_t integer_ = 0;
  std::complex<double> value_;
};

}  // namespace cisoid
#pragma GCC visibility pop
