// Test signals, each as scipy.signal's function of the same name.
//
// A function of the times t returns a new array on t's device. It works in double precision
// whatever t's type, and throws DTypeError if t is complex. An Operand is a number, or an array
// that broadcasts with t.
#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// How the frequency goes from f0 to f1. A `logarithmic` sweep multiplies it by equal factors in
/// equal times, and a `hyperbolic` one changes the period linearly.
enum class ChirpMethod { linear, quadratic, logarithmic, hyperbolic };

template <>
struct ChoiceNames<ChirpMethod> {
  static constexpr std::string_view argument = "method";
  static constexpr std::string_view names[] = {"linear", "quadratic", "logarithmic", "hyperbolic"};
};

struct ChirpOptions {
  Choice<ChirpMethod> method = ChirpMethod::linear;
  Operand phi = 0;          ///< The phase at time 0, in degrees.
  Flag vertex_zero = true;  ///< Whether a quadratic sweep is flat at time 0, and not at t1.
  Flag complex = false;     ///< exp(i phase) in complex128, and not cos(phase) in float64.
};

/// A cosine whose frequency is f0 at time 0 and f1 at time t1.
///
/// Throws std::invalid_argument if t1 is 0, if a logarithmic or hyperbolic sweep has a frequency of
/// 0, or if a logarithmic one changes sign.
///
///     chirp(array({0.0, 1.0, 2.0}), 0, 1, 1)  // [1, -1, 1]
[[nodiscard]] Array chirp(const Array& t, double f0, double t1, double f1,
                          const ChirpOptions& options = {});

struct SweepPolyOptions {
  Operand phi = 0;  ///< The phase at time 0, in degrees.
};

/// A float64 cosine whose frequency is a polynomial in t, with the highest power first.
[[nodiscard]] Array sweep_poly(const Array& t, const std::vector<double>& poly,
                               const SweepPolyOptions& options = {});

struct GausspulseOptions {
  Number fc = 1000;  ///< The centre frequency.
  Number bw = 0.5;   ///< The bandwidth, as a fraction of fc.
  Number bwr = -6;   ///< The level in dB at which the bandwidth is measured.
  Number tpr = -60;  ///< The level in dB for gausspulse_cutoff.
  Flag retquad = false;
  Flag retenv = false;
};

/// A cosine under a Gaussian envelope, then the sine under it if `retquad`, and then the envelope
/// if `retenv`. Each is float64. Throws std::invalid_argument unless fc >= 0, bw > 0 and bwr < 0.
[[nodiscard]] std::vector<Array> gausspulse(const Array& t, const GausspulseOptions& options = {});

/// The time at which that envelope has fallen to `tpr`, as SciPy's gausspulse("cutoff").
[[nodiscard]] double gausspulse_cutoff(const GausspulseOptions& options = {});

struct SawtoothOptions {
  Operand width = 1.0;  ///< The share of the period in which it rises. Outside 0 to 1, NaN results.
};

/// A wave of period 2 pi that rises from -1 to 1 and falls back. The result has the type of
/// t * width, or float64 if that is not floating-point.
[[nodiscard]] Array sawtooth(const Array& t, const SawtoothOptions& options = {});

struct SquareWaveOptions {
  Operand duty = 0.5;  ///< The share of the period in which it is 1. Outside 0 to 1, NaN results.
};

/// SciPy's `square`: a wave of period 2 pi that is first 1 and then -1. Its type is as sawtooth's.
///
///     square_wave(array({0.0, 3.0, 4.0}))  // [1, 1, -1]
[[nodiscard]] Array square_wave(const Array& t, const SquareWaveOptions& options = {});

struct UnitImpulseOptions {
  Lengths idx{};  ///< The position on all axes, or on each. Default: 0.
  DType dtype = float64;
  std::optional<Device> device{};
};

/// Zeros, but for a 1. A negative position counts from the end, and one outside the shape throws
/// std::out_of_range.
///
///     unit_impulse({4}, {.idx = 2})  // [0, 0, 1, 0]
[[nodiscard]] Array unit_impulse(const ShapeLike& shape, const UnitImpulseOptions& options = {});

struct MaxLenSeqOptions {
  std::optional<Array> state{};  ///< The first nbits bits, not all zero. Default: ones.
  OptionalCount length{};        ///< Default: one period, 2^nbits - 1.
  Lengths taps{};                ///< From 0 to nbits. There are defaults for 2 to 32 bits.
  std::optional<Device> device{};
};

struct BitSequence {
  Array seq;    ///< int8 zeros and ones.
  Array state;  ///< The next nbits of them, from which another call can go on.

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(seq, state); }
};

/// A shift register's output: bit k + nbits is the exclusive or of bit k and of bit k + tap for
/// each tap. With the default taps its period is the longest possible. It is computed on the host.
///
///     max_len_seq(3).seq  // [1, 1, 1, 0, 1, 0, 0]
[[nodiscard]] BitSequence max_len_seq(Count nbits, const MaxLenSeqOptions& options = {});

struct VectorStrength {
  Array strength;  ///< From 0 for events at all phases to 1 for events at one.
  Array phase;     ///< In radians.

  auto arrays() { return std::tie(strength, phase); }
};

/// The magnitude and the angle of the mean of exp(2 pi i events / period), for each period.
///
/// Both arguments have at most one axis, and the results have the period's shape. They are float32
/// if it is, and otherwise float64. Throws std::invalid_argument unless each period is positive.
[[nodiscard]] VectorStrength vectorstrength(const Array& events, const Operand& period);

}  // namespace cisoid
#pragma GCC visibility pop
