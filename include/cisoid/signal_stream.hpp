// Filters that take a signal a piece at a time, in bounded memory. For a GPU's queue of work, see
// <cisoid/stream.hpp>.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/convolution.hpp"
#include "cisoid/options.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::detail {
class StreamState;
}

#pragma GCC visibility push(default)
namespace cisoid {

struct Ba;

/// What the streams below have in common; each converts to it with no loss.
///
/// However a signal is cut, the results of process and then of flush, joined along the time axis,
/// are the whole signal's result. Every other axis counts channels. A copy goes on by itself from
/// the same point. One thread at a time may use a stream, and no fused function may.
class SignalStream {
 public:
  SignalStream(const SignalStream&) = default;
  SignalStream& operator=(const SignalStream&) = default;
  ~SignalStream() = default;

  /// Takes the next piece, which may be any view and empty, and returns the outputs that it
  /// completes. Nothing of x is kept but a copy.
  ///
  /// The first piece with samples fixes the channels, the device and the result's type. One that
  /// differs throws std::invalid_argument. A call that throws leaves the stream as it was.
  [[nodiscard]] Array process(const Array& x);

  /// Ends the signal: returns the outputs that are left, taking it to go on with zeros, and resets.
  /// If there was no piece at all, that is Array().
  [[nodiscard]] Array flush();

  /// Forgets the signal, so that the next piece starts a new one.
  void reset();

 protected:
  explicit SignalStream(std::shared_ptr<const detail::StreamState> start);

 private:
  std::shared_ptr<const detail::StreamState> start_;
  std::shared_ptr<const detail::StreamState> state_;
};

struct FirFilterOptions {
  int axis = 0;
  /// `full` gives an output for each sample as it comes, and flush gives the tail. `same` removes
  /// the delay of (taps - 1) / 2. `valid` gives only the sums that span all the taps.
  Choice<Mode> mode = Mode::full;
};

/// Convolves each channel with 1-D taps, which are copied. The result's type is upfirdn's.
///
///     FirFilter filter(array({1.0, 10.0}));
///     filter.process(array({1.0, 2.0}));  // [1, 12]
///     filter.process(array({3.0}));       // [23]
///     filter.flush();                     // [30]
class FirFilter : public SignalStream {
 public:
  explicit FirFilter(const Array& taps, const FirFilterOptions& options = {});
};

struct IirFilterOptions {
  int axis = 0;
  /// The state to start from, as sosfilt or lfilter takes it; on the axes of channels it may have
  /// one element for all. Default: rest.
  std::optional<Array> zi{};
  std::optional<DType> dtype{};  ///< The type of the work and the results, as for sosfilt.
};

/// sosfilt or lfilter, with their types. The coefficients and zi are copied. Each sample gives an
/// output at once, and flush gives none. Between pieces, the state is kept in double precision.
///
///     IirFilter rumble(butter(4, 20, {.btype = "high", .fs = 48000}), {.dtype = float32});
class IirFilter : public SignalStream {
 public:
  explicit IirFilter(const Array& sos, const IirFilterOptions& options = {});
  IirFilter(const Array& b, const Array& a, const IirFilterOptions& options = {});
  explicit IirFilter(const Ba& filter, const IirFilterOptions& options = {});
};

struct ResamplerOptions {
  int axis = 0;
  /// The window that the low-pass filter is designed with, or that filter's 1-D taps.
  std::variant<Window, Array> window = Window("kaiser", {5.0});
};

/// resample_poly, with its filter, types and limits.
///
///     Resampler to_44100(147, 160);
class Resampler : public SignalStream {
 public:
  Resampler(Count up, Count down, const ResamplerOptions& options = {});
};

struct FirHilbertOptions {
  int axis = 0;
  Window window = Window("kaiser", {8.0});
};

/// The analytic signal x + i H{x} of a real signal, with no delay and of hilbert's type. H is the
/// ideal transformer, 2 / (pi k) at odd k, cut to an odd numtaps and windowed.
///
/// With the default window, H's gain is within 2e-4 of 1 at frequencies more than 3 / numtaps
/// cycles a sample from 0 and from Nyquist.
class FirHilbert : public SignalStream {
 public:
  explicit FirHilbert(Count numtaps, const FirHilbertOptions& options = {});
};

struct FrequencyShifterOptions {
  /// The sample rate, in the shift's units. Without it, the shift is a part of Nyquist: -1 to 1.
  std::optional<double> fs{};
  int axis = 0;
  Count start = 0;  ///< The n of the first sample, for taking up a signal part of the way.
};

/// y[n] = x[n] exp(2 pi i n shift / fs), which moves every frequency up by `shift`. The result is
/// complex64 for single precision, and otherwise complex128. The phase is as exact at any n as it
/// is at 1.
///
///     FrequencyShifter to_baseband(-250e3, {.fs = 2e6});
class FrequencyShifter : public SignalStream {
 public:
  explicit FrequencyShifter(double shift, const FrequencyShifterOptions& options = {});
};

struct FmDiscriminatorOptions {
  Number fs = 1;
  int axis = 0;
};

/// instantaneous_frequency of a complex signal. Each sample but the first gives an output at once.
class FmDiscriminator : public SignalStream {
 public:
  explicit FmDiscriminator(const FmDiscriminatorOptions& options = {});
};

struct ChannelizerOptions {
  OptionalCount down{};
  int axis = 0;
};

/// channelize_poly. In its results, time runs along the axis that follows the new one of channels.
/// The taps are copied. Samples at the end that complete no output are dropped, so flush gives
/// none.
class Channelizer : public SignalStream {
 public:
  Channelizer(const Array& h, Count n_chans, const ChannelizerOptions& options = {});
};

}  // namespace cisoid
#pragma GCC visibility pop
