// Recursive filters, each as scipy.signal's function of the same name.
//
// Results are new arrays on x's device. Coefficients and states may be on the CPU while x is on a
// GPU; coefficients are read on the host, so those on a GPU make the call wait for it. A result has
// NumPy's common type of the arrays, or float64 if all hold whole numbers. Bad arguments throw
// std::invalid_argument. An unstable filter is not one: its output grows.
#pragma once

#include <optional>
#include <string_view>
#include <tuple>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct Ba;
struct Zpk;

struct FilterOptions {
  int axis = -1;
  /// The type of the work and of y, made complex if an argument is. The coefficients keep their
  /// precision, and so does zf.
  std::optional<DType> dtype{};
};

struct Filtered {
  Array y;
  Array zf;  ///< The state after the last sample, to be the zi of the next piece.

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(y, zf); }
};

/// Filters x from rest through a cascade of second-order sections. sos is (n_sections, 6), with
/// b0, b1, b2, 1, a1, a2 in each row.
///
///     sosfilt(array({{1.0, 0.0, 0.0, 1.0, -0.5, 0.0}}), array({4.0, 0.0, 0.0}))  // [4, 2, 1]
[[nodiscard]] Array sosfilt(const Array& sos, const Array& x, const FilterOptions& options = {});

/// The same from a state. zi has the sections on its first axis, and then x's shape with 2 in place
/// of the time axis.
[[nodiscard]] Filtered sosfilt(const Array& sos, const Array& x, const Array& zi,
                               const FilterOptions& options = {});

/// The y for which the sums over k of a[k] y[n - k] and of b[k] x[n - k] are equal, from rest. b
/// and a are 1-D, and a[0] is not 0. Above order 2, sosfilt is quicker and more accurate.
///
///     lfilter(array({1.0}), array({1.0, -0.5}), array({4.0, 0.0, 0.0}))  // [4, 2, 1]
[[nodiscard]] Array lfilter(const Array& b, const Array& a, const Array& x,
                            const FilterOptions& options = {});

/// The same from a state. zi has x's shape with the order, max(a.size(), b.size()) - 1, in place of
/// the time axis. On any other axis it may have one element for all.
[[nodiscard]] Filtered lfilter(const Array& b, const Array& a, const Array& x, const Array& zi,
                               const FilterOptions& options = {});

struct StateOptions {
  std::optional<DType> dtype{};  ///< The result's type, made complex if an argument is.
};

/// The state that a constant input of 1 leaves as it is: (n_sections, 2) for sosfilt, and 1-D for
/// lfilter. It is on the coefficients' device. A filter with a pole at z = 1 has none.
///
///     lfilter_zi(array({2, 4, 0}), array({2, 0, -1}))  // [5, 3]
[[nodiscard]] Array sosfilt_zi(const Array& sos, const StateOptions& options = {});
[[nodiscard]] Array lfilter_zi(const Array& b, const Array& a, const StateOptions& options = {});

struct LfilticOptions {
  std::optional<Array> x{};      ///< The earlier inputs, latest first. Default: zeros.
  std::optional<DType> dtype{};  ///< The result's type, made complex if an argument is.
};

/// lfilter's state after the 1-D outputs y, latest first, with zeros before them. It is on y's
/// device.
[[nodiscard]] Array lfiltic(const Array& b, const Array& a, const Array& y,
                            const LfilticOptions& options = {});

/// What a signal is taken to be beyond its ends. Each comment shows how 1 2 5 goes on.
enum class PadType {
  odd,       ///< 8 9
  even,      ///< 2 1
  constant,  ///< 5 5
};

template <>
struct ChoiceNames<PadType> {
  static constexpr std::string_view argument = "padtype";
  static constexpr std::string_view names[] = {"odd", "even", "constant"};
};

struct SosfiltfiltOptions {
  int axis = -1;
  std::optional<Choice<PadType>> padtype = PadType::odd;  ///< nullopt pads nothing.
  /// The samples added at each end, which must be fewer than x has. Default: 3 * (order + 1).
  OptionalCount padlen{};
  std::optional<DType> dtype{};  ///< As in FilterOptions.
};

/// Filters forwards and then backwards, which squares the gain and leaves no delay. Each pass
/// starts in the steady state of its first sample.
[[nodiscard]] Array sosfiltfilt(const Array& sos, const Array& x,
                                const SosfiltfiltOptions& options = {});

/// How filtfilt starts its passes: on padding, or from the states that Gustafsson's method picks.
enum class EdgeMethod { pad, gust };

template <>
struct ChoiceNames<EdgeMethod> {
  static constexpr std::string_view argument = "method";
  static constexpr std::string_view names[] = {"pad", "gust"};
};

struct FiltfiltOptions {
  int axis = -1;
  std::optional<Choice<PadType>> padtype = PadType::odd;  ///< For method `pad`, as is padlen.
  OptionalCount padlen{};
  Choice<EdgeMethod> method = EdgeMethod::pad;
  /// For method `gust`: how much of the impulse response counts. Default: all of it.
  OptionalCount irlen{};
  std::optional<DType> dtype{};  ///< As in FilterOptions.
};

/// sosfiltfilt for b and a. Method `gust` takes orders up to 1024.
[[nodiscard]] Array filtfilt(const Array& b, const Array& a, const Array& x,
                             const FiltfiltOptions& options = {});

/// A Chebyshev type I filter with 0.05 dB of ripple up to 0.8 of the new Nyquist frequency, or a
/// Hamming-window one with its cutoff at that frequency.
enum class DecimationFilter { iir, fir };

template <>
struct ChoiceNames<DecimationFilter> {
  static constexpr std::string_view argument = "ftype";
  static constexpr std::string_view names[] = {"iir", "fir"};
};

struct DecimateOptions {
  OptionalCount n{};  ///< The filter's order. Default: 8 for `iir`, and 20 q for `fir`.
  Choice<DecimationFilter> ftype = DecimationFilter::iir;
  int axis = -1;
  Flag zero_phase = true;        ///< Runs `iir` both ways, or takes `fir`'s delay out.
  std::optional<DType> dtype{};  ///< As in FilterOptions.
};

/// Every q-th sample of x after a low-pass filter, starting with the first. A floating-point x
/// keeps its type, and any other gives float64.
[[nodiscard]] Array decimate(const Array& x, Count q, const DecimateOptions& options = {});

struct DeconvolveOptions {
  std::optional<DType> dtype{};  ///< Default: float64, or complex128.
};

struct Deconvolved {
  Array quotient;
  Array remainder;  ///< As long as the signal.

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(quotient, remainder); }
};

/// Divides 1-D polynomials, so that signal = convolve(divisor, quotient) + remainder.
///
///     deconvolve(array({1, 2, 3}), array({1, 1}))  // [1, 1] and [0, 0, 2]
[[nodiscard]] Deconvolved deconvolve(const Array& signal, const Array& divisor,
                                     const DeconvolveOptions& options = {});

// The same functions, for a filter as <cisoid/iir_design.hpp> gives it. An Sos converts to its
// array, and a Zpk is paired into sections on each call.
//
//     sosfilt(butter(4, 0.1), x);  filtfilt(butter<Ba>(2, 0.1), x)
[[nodiscard]] Array lfilter(const Ba& filter, const Array& x, const FilterOptions& options = {});
[[nodiscard]] Filtered lfilter(const Ba& filter, const Array& x, const Array& zi,
                               const FilterOptions& options = {});
[[nodiscard]] Array lfilter_zi(const Ba& filter, const StateOptions& options = {});
[[nodiscard]] Array filtfilt(const Ba& filter, const Array& x, const FiltfiltOptions& options = {});
[[nodiscard]] Array sosfilt(const Zpk& filter, const Array& x, const FilterOptions& options = {});
[[nodiscard]] Array sosfiltfilt(const Zpk& filter, const Array& x,
                                const SosfiltfiltOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
