// The short-time Fourier transform and its inverse, as scipy.signal.ShortTimeFFT.
//
// Slice p is centred on sample p * hop, so the first slices have negative indices. Results are new
// arrays on the signal's device, in double precision. Bad arguments throw std::invalid_argument.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/spectra.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

enum class FftMode {
  twosided,    ///< In fft's order.
  centered,    ///< In fftshift's order.
  onesided,    ///< As rfft, for a real signal and window.
  onesided2x,  ///< The same, with paired bins times 2, or sqrt(2) for psd. It needs a scaling.
};

template <>
struct ChoiceNames<FftMode> {
  static constexpr std::string_view argument = "fft_mode";
  static constexpr std::string_view names[] = {"twosided", "centered", "onesided", "onesided2X"};
};

/// A bin holds a complex tone's amplitude, or the square root of the power for each hertz; or the
/// transform keeps the signal's energy, which only from_win_equals_dual can arrange.
enum class WindowScaling { magnitude, psd, unitary };

template <>
struct ChoiceNames<WindowScaling> {
  static constexpr std::string_view argument = "scale_to";
  static constexpr std::string_view names[] = {"magnitude", "psd", "unitary"};
};

/// How a signal goes on past its ends. Each comment shows that for 1 2 5.
enum class SlicePadding {
  zeros,  ///< 0 0
  edge,   ///< 5 5
  even,   ///< 2 1
  odd,    ///< 8 9
};

template <>
struct ChoiceNames<SlicePadding> {
  static constexpr std::string_view argument = "padding";
  static constexpr std::string_view names[] = {"zeros", "edge", "even", "odd"};
};

struct ShortTimeFftOptions {
  Choice<FftMode> fft_mode = FftMode::onesided;
  OptionalCount mfft{};             ///< Pad each slice with zeros to this length.
  std::optional<Array> dual_win{};  ///< For istft. Default: the one of least energy.
  std::optional<Choice<WindowScaling>> scale_to{};
  /// Phase is counted from this many samples after a slice's centre; for nullopt, from its start.
  OptionalCount phase_shift = 0;
  Flag is_scaled = false;  ///< The windows have the scaling `scale_to` already.
};

struct SliceOptions {
  Detrend detr = Trend::none;
  OptionalCount p0{};  ///< The first slice. Default: p_min().
  OptionalCount p1{};  ///< One past the last. Default: p_max(n).
  Count k_offset = 0;  ///< The sample on which slice 0 is centred.
  Choice<SlicePadding> padding = SlicePadding::zeros;
  int axis = -1;
};

struct SampleOptions {
  Count k0 = 0;        ///< The first sample.
  OptionalCount k1{};  ///< One past the last. Default: where the last slice ends.
  int f_axis = -2;
  int t_axis = -1;
};

/// It does not change once made, so threads may share it. The window is read on the host, so it
/// cannot be traced; the transforms can.
///
///     const auto transform = ShortTimeFFT::from_window(Window("hann"), 48000, 1024, 768);
///     const Array S = transform.stft(x);
///     transform.istft(S, {.k1 = x.size()})  // x
class ShortTimeFFT {
 public:
  using Indices = std::pair<std::int64_t, std::int64_t>;

  /// `win` is 1-D and finite, and may be complex.
  ShortTimeFFT(const Array& win, Count hop, double fs, const ShortTimeFftOptions& options = {});

  /// With a window in its periodic form.
  static ShortTimeFFT from_window(const Window& window, double fs, Count nperseg, Count noverlap,
                                  const ShortTimeFftOptions& options = {});
  /// With the window of least energy that has this dual.
  static ShortTimeFFT from_dual(const Array& dual_win, Count hop, double fs,
                                ShortTimeFftOptions options = {});
  /// With the nearest window that is its own dual, before it is scaled.
  static ShortTimeFFT from_win_equals_dual(const Array& desired_win, Count hop, double fs,
                                           ShortTimeFftOptions options = {});

  /// Shaped like x, with the bins in place of the samples, and the slices on a new last axis.
  [[nodiscard]] Array stft(const Array& x, const SliceOptions& options = {}) const;
  /// abs(stft(x))^2.
  [[nodiscard]] Array spectrogram(const Array& x, const SliceOptions& options = {}) const;
  /// stft(x) conj(stft(y)), for signals of one shape.
  [[nodiscard]] Array cross_spectrogram(const Array& x, const Array& y,
                                        const SliceOptions& options = {}) const;
  /// The signal, from slices that start at p_min(). It is real for a one-sided transform. Its
  /// samples are on the axis numbered f_axis, or t_axis if f_axis is the last of S.
  [[nodiscard]] Array istft(const Array& S, const SampleOptions& options = {}) const;

  /// Each bin's frequency.
  [[nodiscard]] Array f(std::optional<Device> device = {}) const;
  /// The time of each slice's centre, for n samples. It reads p0, p1 and k_offset.
  [[nodiscard]] Array t(Count n, const SliceOptions& options = {},
                        std::optional<Device> device = {}) const;

  /// Copies on the CPU, as scaled. dual_win throws if the transform is not invertible.
  [[nodiscard]] Array win() const;
  [[nodiscard]] Array dual_win() const;
  [[nodiscard]] bool invertible() const { return dual_.has_value(); }

  [[nodiscard]] std::int64_t hop() const { return hop_; }
  [[nodiscard]] double fs() const { return fs_; }
  [[nodiscard]] std::int64_t mfft() const { return mfft_; }
  [[nodiscard]] std::int64_t m_num() const { return window_.size(); }
  [[nodiscard]] std::int64_t m_num_mid() const { return m_num() / 2; }
  [[nodiscard]] bool onesided_fft() const { return mode_ >= FftMode::onesided; }
  [[nodiscard]] std::int64_t f_pts() const { return onesided_fft() ? mfft_ / 2 + 1 : mfft_; }
  [[nodiscard]] double delta_t() const { return 1 / fs_ * static_cast<double>(hop_); }
  [[nodiscard]] double delta_f() const { return 1 / (static_cast<double>(mfft_) * (1 / fs_)); }
  /// The factors that would give stft's values each scaling.
  [[nodiscard]] double fac_magnitude() const;
  [[nodiscard]] double fac_psd() const;

  /// The first slice, and the sample at which it starts.
  [[nodiscard]] std::int64_t p_min() const;
  [[nodiscard]] std::int64_t k_min() const { return start_of(p_min()); }
  /// One past the last slice of n samples, and past its last sample. n is at least half a window.
  [[nodiscard]] std::int64_t p_max(Count n) const;
  [[nodiscard]] std::int64_t k_max(Count n) const { return start_of(p_max(n) - 1) + m_num(); }
  [[nodiscard]] std::int64_t p_num(Count n) const { return p_max(n) - p_min(); }
  /// p0 and p1, checked, with their defaults.
  [[nodiscard]] Indices p_range(Count n, OptionalCount p0 = {}, OptionalCount p1 = {}) const;
  /// The first sample and the first slice that the padding before the signal does not affect.
  [[nodiscard]] Indices lower_border_end() const;
  /// The first sample and the first slice that the padding after n samples affects.
  [[nodiscard]] Indices upper_border_begin(Count n) const;

 private:
  struct Slicing;

  [[nodiscard]] std::int64_t start_of(std::int64_t p) const { return p * hop_ - m_num_mid(); }
  void check_samples(std::int64_t n) const;
  [[nodiscard]] Slicing slicing(const Array& x, const SliceOptions& options) const;
  [[nodiscard]] Array bin_factors(Device device, bool inverse) const;

  Array window_;
  std::optional<Array> dual_;
  std::int64_t hop_;
  double fs_;
  std::int64_t mfft_;
  FftMode mode_;
  std::optional<WindowScaling> scaling_;
  std::int64_t origin_ = 0;  // The sample of a slice from which phase is counted.
  std::int64_t first_nonzero_ = 0;
  std::int64_t last_nonzero_ = 0;
};

}  // namespace cisoid
#pragma GCC visibility pop
