// Removing trends and noise, each as scipy.signal's function of the same name.
//
// Results are new arrays on the signal's device. Unless a function says otherwise, they have the
// signal's shape, and its type if that is floating-point and otherwise float64.
#pragma once

#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

enum class DetrendType { linear, constant };

template <>
struct ChoiceNames<DetrendType> {
  static constexpr std::string_view argument = "type";
  static constexpr std::string_view names[] = {"linear", "constant"};
};

struct DetrendOptions {
  int axis = -1;
  Choice<DetrendType> type = DetrendType::linear;
  /// Positions, from 0 to the length, at which a new line starts. Type `constant` ignores them.
  Lengths bp{};
};

/// The data less their mean or their least-squares line, which is found and subtracted in double
/// precision.
///
///     detrend(array({1.0, 5.0, 3.0}))  // [-1, 2, -1]
[[nodiscard]] Array detrend(const Array& data, const DetrendOptions& options = {});

/// The order of the taps: for a convolution, or for a dot product with the window.
enum class SavgolUse { conv, dot };

template <>
struct ChoiceNames<SavgolUse> {
  static constexpr std::string_view argument = "use";
  static constexpr std::string_view names[] = {"conv", "dot"};
};

struct SavgolCoeffsOptions {
  Count deriv = 0;              ///< Which derivative of the polynomial is wanted.
  Number delta = 1.0;           ///< The sample spacing, for a derivative.
  std::optional<double> pos{};  ///< Where in the window it is wanted. Default: the middle.
  Choice<SavgolUse> use = SavgolUse::conv;
  DType dtype = float64;
  std::optional<Device> device{};
};

/// The taps that fit a polynomial of degree `polyorder` to a window, and give its value at a point.
///
/// Throws std::invalid_argument unless polyorder is less than window_length, and
/// window_length * (polyorder + 1)^2 is at most 2^28.
///
///     savgol_coeffs(5, 2, {.deriv = 1})  // [0.2, 0.1, 0, -0.1, -0.2]
[[nodiscard]] Array savgol_coeffs(Count window_length, Count polyorder,
                                  const SavgolCoeffsOptions& options = {});

/// What is done at the ends. Each comment shows how 1 2 5 goes on.
enum class SavgolMode {
  mirror,    ///< 2 1 2
  constant,  ///< cval cval cval
  nearest,   ///< 5 5 5
  wrap,      ///< 1 2 5
  interp,    ///< It does not: the polynomial of the last window gives the last outputs.
};

template <>
struct ChoiceNames<SavgolMode> {
  static constexpr std::string_view argument = "mode";
  static constexpr std::string_view names[] = {"mirror", "constant", "nearest", "wrap", "interp"};
};

struct SavgolFilterOptions {
  Count deriv = 0;
  Number delta = 1.0;
  int axis = -1;
  Choice<SavgolMode> mode = SavgolMode::interp;  ///< `interp` needs a whole window of samples.
  Scalar cval = 0;
};

/// The Savitzky-Golay filter: each sample is replaced by the value, or a derivative, of the
/// polynomial that best fits the window around it. The limits are those of savgol_coeffs.
///
///     savgol_filter(array({0.0, 1.0, 4.0, 9.0}), 3, 2, {.deriv = 1})  // [0, 2, 4, 6]
[[nodiscard]] Array savgol_filter(const Array& x, Count window_length, Count polyorder,
                                  const SavgolFilterOptions& options = {});

struct WienerOptions {
  Lengths mysize{};  ///< The window's length on all axes, or on each. Default: 3.
  /// The noise's power: a number, or an array that broadcasts to the image. Default: the mean of
  /// the local variances.
  std::optional<Operand> noise{};
};

/// Moves each sample towards the mean of its window, by the share of that window's variance that is
/// noise. Samples past the edges count as zeros. The result is float64, or complex128.
///
///     wiener(array({3.0, 6.0, 3.0}), {.noise = 3})  // [3, 4, 3]
[[nodiscard]] Array wiener(const Array& im, const WienerOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
