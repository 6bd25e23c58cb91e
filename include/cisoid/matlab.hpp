// MATLAB's functions, with MATLAB's argument order, defaults and conventions.
//
// A signal is a vector (1-D, 1 x L or L x 1), which keeps its orientation, or a matrix, which is a
// set of columns. Results are new arrays on the signal's device, of the types that the library's
// SciPy-style functions give. Indices start at 0, and samples outside a signal are 0.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/convolution.hpp"
#include "cisoid/iir.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid::matlab {

/// The antisymmetric filters of firls. `h` and `d` are MATLAB's short spellings.
enum class FilterType { hilbert, differentiator, h, d };

/// What xcorr divides by: 1; N; the overlap at each lag; or, under two names, the signals' norms.
enum class Scaling { none, biased, unbiased, normalized, coeff };

}  // namespace cisoid::matlab

namespace cisoid {

template <>
struct ChoiceNames<matlab::FilterType> {
  static constexpr std::string_view argument = "ftype";
  static constexpr std::string_view names[] = {"hilbert", "differentiator", "h", "d"};
};

template <>
struct ChoiceNames<matlab::Scaling> {
  static constexpr std::string_view argument = "scaleopt";
  static constexpr std::string_view names[] = {"none", "biased", "unbiased", "normalized", "coeff"};
};

}  // namespace cisoid

namespace cisoid::matlab {

struct ResampleOptions {
  Count n = 10;     ///< The filter reaches n samples of the slower rate each way.
  Number beta = 5;  ///< Of its Kaiser window.
  /// Leaves the taps' sum a little off p, as older MATLAB does.
  Flag legacy_scaling = false;
};

struct Resampled {
  Array y;
  Array b;  ///< The filter. A designed one is 1-D and real, of y's precision.

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(y, b); }
};

/// x at p / q times its rate: ceil(L p / q) samples, with the filter's delay removed.
///
///     auto [y, b] = resample(array({1.0, 2.0, 3.0, 4.0}), 3, 2, {.n = 0});  // [1, 2, 2, 3, 4, 4]
[[nodiscard]] Resampled resample(const Array& x, Count p, Count q,
                                 const ResampleOptions& options = {});

/// The same with your own filter, a vector of two taps or more, which is used and returned as it
/// is.
[[nodiscard]] Resampled resample(const Array& x, Count p, Count q, const Array& b);

struct UpfirdnOptions {
  Count p = 1;
  Count q = 1;
};

/// y[j] = sum over i of x[i] h[j q - i p]. A vector meets every column of a matrix, and two
/// matrices are paired column by column.
///
///     upfirdn(array({1, 2, 3, 4}), array({1, 2, 3}), {.p = 3, .q = 2})  // [1, 3, 4, 3, 9, 8]
[[nodiscard]] Array upfirdn(const Array& x, const Array& h, const UpfirdnOptions& options = {});

struct FilterOptions {
  /// The state before the first sample: a vector as long as the order, or a column of that length
  /// for each signal. Default, or if empty: zeros.
  std::optional<Array> zi{};
  OptionalCount dim{};  ///< 1 filters down columns, and 2 along rows. Default: as a signal lies.
  std::optional<DType> dtype{};  ///< As in cisoid::FilterOptions.
};

/// x through the filter with vectors b and a, as lfilter, and a column of final state for each
/// signal.
///
///     auto [y, zf] = filter(array({1.0}), array({1.0, -0.5}), array({4.0, 0.0}));  // [4, 2], [1]
[[nodiscard]] Filtered filter(const Array& b, const Array& a, const Array& x,
                              const FilterOptions& options = {});

struct FiltfiltOptions {
  std::optional<DType> dtype{};  ///< As in cisoid::FilterOptions.
};

/// Filters forwards and then backwards. Each end is padded by three times the order, which is 3
/// less than SciPy's default, and x must be longer than that.
[[nodiscard]] Array filtfilt(const Array& b, const Array& a, const Array& x,
                             const FiltfiltOptions& options = {});

struct FirlsOptions {
  std::vector<double> w{};                    ///< One weight for each band. Default: all 1.
  std::optional<Choice<FilterType>> ftype{};  ///< Default: a symmetric filter.
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

/// The n + 1 taps with the least weighted squared error. f holds pairs of band edges from 0 to 1,
/// which is Nyquist, and a the amplitude at each. An odd n is raised by 1 if a symmetric filter
/// must pass Nyquist. The limits on length are those of cisoid::firls.
///
///     firls(30, {0.1, 0.9}, {1, 1}, {.ftype = "hilbert"})
[[nodiscard]] Array firls(Count n, const std::vector<double>& f, const std::vector<double>& a,
                          const FirlsOptions& options = {});

struct KaiserOptions {
  Number beta = 0.5;
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

/// The symmetric Kaiser window of length L, as a 1-D array.
[[nodiscard]] Array kaiser(Count L, const KaiserOptions& options = {});

struct HilbertOptions {
  OptionalCount n{};  ///< Pad with zeros or cut to this length. Default: x's own.
};

/// The analytic signal of x's real part.
[[nodiscard]] Array hilbert(const Array& x, const HilbertOptions& options = {});

struct XcorrOptions {
  OptionalCount maxlag{};                    ///< Default: N - 1, where N is the longer length.
  Choice<Scaling> scaleopt = Scaling::none;  ///< Any other needs equal lengths.
};

struct Correlation {
  Array r;
  Array lags;  ///< 1-D and int64, from -maxlag to maxlag.

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(r, lags); }
};

/// r at lag l is the sum over i of x[i + l] conj(y[i]), for two vectors. It is oriented like x.
[[nodiscard]] Correlation xcorr(const Array& x, const Array& y, const XcorrOptions& options = {});

/// A vector with itself; or, for a matrix of P columns, column i with column j in column i P + j.
[[nodiscard]] Correlation xcorr(const Array& x, const XcorrOptions& options = {});

struct ConvOptions {
  /// `same` is as long as the first operand, from index floor(Lv / 2) of `full`. `valid` never
  /// swaps the operands, so it is empty if the second is the longer.
  Choice<Mode> shape = Mode::full;
};

/// The convolution of two vectors, oriented like u.
///
///     conv(array({1, 2, 3}), array({1, 10}), {.shape = "same"})  // [12, 23, 30]
[[nodiscard]] Array conv(const Array& u, const Array& v, const ConvOptions& options = {});

/// The convolution of two matrices. A 1-D array counts as a row.
[[nodiscard]] Array conv2(const Array& A, const Array& B, const ConvOptions& options = {});

/// The columns of A with the vector u, and its rows with the vector v.
[[nodiscard]] Array conv2(const Array& u, const Array& v, const Array& A,
                          const ConvOptions& options = {});

/// The full conv2 of A with B conjugated and flipped on both axes. B defaults to A.
[[nodiscard]] Array xcorr2(const Array& A, const Array& B);
[[nodiscard]] Array xcorr2(const Array& A);

}  // namespace cisoid::matlab
#pragma GCC visibility pop
