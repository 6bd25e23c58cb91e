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

struct LagsOptions {
  Choice<Mode> mode = Mode::full;
  std::optional<Device> device{};
};

/// The int64 lag of each output of a 1-D correlate.
[[nodiscard]] Array correlation_lags(std::int64_t in1_len, std::int64_t in2_len,
                                     const LagsOptions& options = {});

struct CircularOptions {
  Axes
      axes{};  ///< Default: all. The operands have equal lengths on these, and broadcast on others.
};

/// y[k] = sum over i of in1[i] * in2[(k - i) mod n], on each of the axes.
[[nodiscard]] Array circular_convolve(const Array& in1, const Array& in2,
                                      const CircularOptions& options = {});

/// y[k] = sum over i of in1[(i + k) mod n] * conj(in2[i]), so if in1 is in2 rolled by a shift, the
/// peak is at that shift.
[[nodiscard]] Array circular_correlate(const Array& in1, const Array& in2,
                                       const CircularOptions& options = {});

}  // namespace cisoid
