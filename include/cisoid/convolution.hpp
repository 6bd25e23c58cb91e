// Convolution and correlation, each as scipy.signal's function of the same name where it has one.
//
// Results are new arrays on the signal's device; an operand on the CPU may meet one on a GPU if it
// is not the larger. Floating-point operands promote as in SciPy. Integers are convolved exactly
// and give int64, and a result that int64 cannot hold throws std::overflow_error.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// Every overlap; the centre of that, as large as the first operand; or only complete overlaps.
enum class Mode { full, same, valid };

template <>
struct ChoiceNames<Mode> {
  static constexpr std::string_view argument = "mode";
  static constexpr std::string_view names[] = {"full", "same", "valid"};
};

/// Only `direct` keeps a NaN to the outputs whose sums contain it.
enum class Method { automatic, direct, fft };

template <>
struct ChoiceNames<Method> {
  static constexpr std::string_view argument = "method";
  static constexpr std::string_view names[] = {"auto", "direct", "fft"};
};

struct ConvolveOptions {
  Choice<Mode> mode = Mode::full;
  Choice<Method> method = Method::automatic;
};

/// Over all axes of two arrays of equal dimension.
///
///     convolve(array({1, 2, 3}), array({1, 10}))  // [1, 12, 23, 30]
[[nodiscard]] Array convolve(const Array& in1, const Array& in2,
                             const ConvolveOptions& options = {});

/// The convolution of in1 with in2 reversed and conjugated.
[[nodiscard]] Array correlate(const Array& in1, const Array& in2,
                              const ConvolveOptions& options = {});

struct FftconvolveOptions {
  Choice<Mode> mode = Mode::full;
  Axes axes{};  ///< Default: all. The operands broadcast on the others, in every mode.
};

/// convolve over chosen axes, by the fastest method. Integers are converted to float64, unless the
/// convolution is a plain product. An empty operand gives a result of shape (0,).
///
///     fftconvolve(array({{1.0, 2.0}}), array({{1.0, 0.0}, {0.0, 1.0}}), {.axes = 1})
///     // [[1, 2, 0], [0, 1, 2]]
[[nodiscard]] Array fftconvolve(const Array& in1, const Array& in2,
                                const FftconvolveOptions& options = {});

/// The same as fftconvolve, which cuts a long operand into frames wherever that is faster.
[[nodiscard]] Array oaconvolve(const Array& in1, const Array& in2,
                               const FftconvolveOptions& options = {});

/// What lies beyond an image's edges: a constant, the image again, or its mirror image. `circular`
/// and `symmetric` are the long spellings of `wrap` and `symm`.
enum class Boundary { fill, wrap, symm, circular, symmetric };

template <>
struct ChoiceNames<Boundary> {
  static constexpr std::string_view argument = "boundary";
  static constexpr std::string_view names[] = {"fill", "wrap", "symm", "circular", "symmetric"};
};

struct Convolve2dOptions {
  Choice<Mode> mode = Mode::full;
  Choice<Boundary> boundary = Boundary::fill;  ///< Of in1.
  Scalar fillvalue = 0;                        ///< For `fill`. The result's type must hold it.
  Choice<Method> method = Method::direct;      ///< As SciPy's. `auto` is faster for large in2.
};

/// convolve of two matrices, with a choice of boundary.
///
///     convolve2d(array({{1, 2, 3}}), array({{1, 10}}), {.mode = "same", .boundary = "wrap"})
///     // [[31, 12, 23]]
[[nodiscard]] Array convolve2d(const Array& in1, const Array& in2,
                               const Convolve2dOptions& options = {});

/// correlate of two matrices. Where in2's length is even, mode `same` starts one output later than
/// correlate's.
[[nodiscard]] Array correlate2d(const Array& in1, const Array& in2,
                                const Convolve2dOptions& options = {});

struct LagsOptions {
  Choice<Mode> mode = Mode::full;
  std::optional<Device> device{};
};

/// The int64 lag of each output of a 1-D correlate.
[[nodiscard]] Array correlation_lags(Count in1_len, Count in2_len, const LagsOptions& options = {});

struct CircularOptions {
  /// Default: all. The operands have equal lengths on these, and broadcast on others.
  Axes axes{};
};

/// y[k] = sum over i of in1[i] * in2[(k - i) mod n], on each of the axes.
[[nodiscard]] Array circular_convolve(const Array& in1, const Array& in2,
                                      const CircularOptions& options = {});

/// y[k] = sum over i of in1[(i + k) mod n] * conj(in2[i]), so if in1 is in2 rolled by a shift, the
/// peak is at that shift.
[[nodiscard]] Array circular_correlate(const Array& in1, const Array& in2,
                                       const CircularOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
