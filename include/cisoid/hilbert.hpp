// Analytic signals and envelopes, each as scipy.signal's function of the same name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct HilbertOptions {
  OptionalCount N{};  ///< Pad with zeros or cut to this length. Default: x's own.
  int axis = -1;
};

/// The analytic signal x + i H{x} along one axis, as scipy.signal.hilbert.
///
/// Returns a new array on x's device, shaped like x but N long on the axis: complex64 for float32,
/// complex128 for every other type. Throws std::invalid_argument if x is complex, N < 1 or the axis
/// is out of range.
///
///     hilbert(array({1.0, 2.0, 3.0, 4.0}))  // [1+1i, 2-1i, 3-1i, 4+1i]
[[nodiscard]] Array hilbert(const Array& x, const HilbertOptions& options = {});

struct Hilbert2Options {
  Lengths N{};  ///< Pad with zeros or cut to one length, or to one for each axis. Default: x's own.
  Axes axes = {-2, -1};
};

/// The single-quadrant analytic signal over two axes, with hilbert's types and errors. For an outer
/// product it is the outer product of the factors' analytic signals. A 1-D x counts as a row.
[[nodiscard]] Array hilbert2(const Array& x, const Hilbert2Options& options = {});

/// The bins from `start` up to `stop`, which is left out. Negative frequencies have negative bins,
/// and Nyquist is one of them. A missing end is that of the spectrum.
struct BinRange {
  OptionalCount start{};
  OptionalCount stop{};
};

/// What is kept of the signal outside the band: the bins below it, or all.
enum class Residual { lowpass, all };

template <>
struct ChoiceNames<Residual> {
  static constexpr std::string_view argument = "residual";
  static constexpr std::string_view names[] = {"lowpass", "all"};
};

struct EnvelopeOptions {
  BinRange bp_in{.start = 1};  ///< The band whose envelope is taken.
  OptionalCount n_out{};       ///< Resample to this length. Default: z's own.
  Flag squared = false;
  std::optional<Choice<Residual>> residual = Residual::lowpass;  ///< nullopt leaves it out.
  int axis = -1;
};

/// The magnitude of one band of a complex signal, or of a real signal's analytic signal.
///
/// Returns the envelope and the residual, stacked on a new first axis and complex if z is; or,
/// without a residual, the real envelope alone. float32 and complex64 give single precision, and
/// every other type double. Throws std::invalid_argument unless the band is a part of z's spectrum.
///
///     envelope(array({5.0, 3.0, 1.0, 3.0}))  // [[2, 2, 2, 2], [3, 3, 3, 3]]
[[nodiscard]] Array envelope(const Array& z, const EnvelopeOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
