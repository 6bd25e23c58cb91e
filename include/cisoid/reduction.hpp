// Reductions and scans, each as NumPy's of the same name. Floating-point ones accumulate in double
// precision or better, so they do not drift.
#pragma once

#include <iosfwd>
#include <numbers>
#include <optional>
#include <tuple>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct SumOptions {
  Axes axis{};  ///< Default: all axes.
  /// The result's type. Default: x's if it is floating-point; otherwise int64 or uint64, or float64
  /// for a mean.
  std::optional<DType> dtype{};
  Flag keepdims = false;
};

[[nodiscard]] Array sum(const Array& x, const SumOptions& options = {});
[[nodiscard]] Array mean(const Array& x, const SumOptions& options = {});
/// A floating-point product overflows only if its result does. The empty product is 1.
[[nodiscard]] Array prod(const Array& x, const SumOptions& options = {});

struct VarianceOptions {
  Axes axis{};
  std::optional<DType> dtype{};
  Number ddof = 0;  ///< The divisor is the count less this.
  Flag keepdims = false;
};

/// The mean of abs(x - mean(x))^2, which is real.
[[nodiscard]] Array var(const Array& x, const VarianceOptions& options = {});
[[nodiscard]] Array std(const Array& x, const VarianceOptions& options = {});

struct ReduceOptions {
  Axes axis{};  ///< Default: all axes.
  Flag keepdims = false;
};

/// mantissa * 2^exponent.
struct ScaledProduct {
  /// float64 or complex128. Its larger part has a magnitude in [0.5, 1), unless it is zero or not
  /// finite; the exponent is then 0.
  Array mantissa;
  Array exponent;  ///< int64.

  /// The product in double precision, which may overflow.
  [[nodiscard]] Array value() const;
  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(mantissa, exponent); }
};

/// Prints as `(0.5-0.75i) * 2^717`.
std::ostream& operator<<(std::ostream& stream, const ScaledProduct& product);

/// The product as a mantissa and an exponent, which can neither overflow nor underflow.
[[nodiscard]] ScaledProduct scaled_prod(const Array& x, const ReduceOptions& options = {});

/// A NaN wins. Throws std::invalid_argument over an empty axis. Where `min` and `max` are macros,
/// write `(min)(x)`.
[[nodiscard]] Array(min)(const Array& x, const ReduceOptions& options = {});
[[nodiscard]] Array(max)(const Array& x, const ReduceOptions& options = {});

/// The int64 position of the first NaN, or else of the first extreme. Over several axes it counts
/// through them in row-major order.
[[nodiscard]] Array argmin(const Array& x, const ReduceOptions& options = {});
[[nodiscard]] Array argmax(const Array& x, const ReduceOptions& options = {});

[[nodiscard]] Array any(const Array& x, const ReduceOptions& options = {});
[[nodiscard]] Array all(const Array& x, const ReduceOptions& options = {});

struct CumsumOptions {
  std::optional<int> axis{};  ///< Default: x as if it were flat.
  std::optional<DType> dtype{};
};

[[nodiscard]] Array cumsum(const Array& x, const CumsumOptions& options = {});

struct UnwrapOptions {
  std::optional<double> discont{};  ///< Default: half the period.
  int axis = -1;
  Number period = 2 * std::numbers::pi;
};

/// Removes the jumps in a phase. Whole turns are counted exactly, so the result does not drift.
[[nodiscard]] Array unwrap(const Array& p, const UnwrapOptions& options = {});

/// The int64 indices of the elements that are not zero, one array for each axis. Their length
/// depends on the data, so this waits for the device, and throws TraceError inside fuse.
[[nodiscard]] std::vector<Array> nonzero(const Array& x);

}  // namespace cisoid
#pragma GCC visibility pop
