// ShortTimeFFT's windows, and where its slices lie.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/short_time_fft.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"
#include "signal/spectra/overlap.hpp"
#include "signal/spectra/segments.hpp"

namespace cisoid {
namespace {

using signal::WindowValues;

constexpr std::string_view function = "ShortTimeFFT";

Array over_coverage(std::string_view argument, const Array& window, std::int64_t hop,
                    double exponent) {
  const auto values = signal::over_coverage(signal::read_window(function, argument, window),
                                            core::check_length(function, "hop", hop), exponent);
  if (!values) signal::refuse_uncovered(function, hop);
  return signal::window_array(*values, is_complex(window.dtype()));
}

}  // namespace

ShortTimeFFT::ShortTimeFFT(const Array& win, Count hop, double fs,
                           const ShortTimeFftOptions& options)
    : window_(win),
      hop_(core::check_length(function, "hop", hop)),
      fs_(fs),
      mfft_(options.mfft.value_or(win.size())),
      mode_(options.fft_mode) {
  const graph::Untraced untraced;
  const WindowValues values = signal::read_window(function, "win", win);
  const std::int64_t m = m_num();
  design::check_positive(function, "fs", fs);
  if (core::check_length(function, "mfft", mfft_) < m) {
    core::fail(function, "mfft is {}, but must be at least the window's length, {}", mfft_, m);
  }
  if (onesided_fft() && is_complex(win.dtype())) {
    core::fail(function, "a complex window has no one-sided spectrum; use twosided or centered");
  }
  if (mode_ == FftMode::onesided2x && !options.scale_to) {
    core::fail(function, "fft_mode onesided2X needs a scaling; give scale_to");
  }
  if (options.phase_shift) {
    const std::int64_t shift = *options.phase_shift;
    if (shift <= -mfft_ || shift >= mfft_) {
      core::fail(function, "phase_shift is {}, but must be nearer 0 than mfft, {}", shift, mfft_);
    }
    origin_ = ((shift + m_num_mid()) % m + m) % m;
  }
  const auto is_nonzero = [](std::complex<double> value) { return value != 0.0; };
  first_nonzero_ = std::ranges::find_if(values, is_nonzero) - values.begin();
  last_nonzero_ = values.rend() - std::find_if(values.rbegin(), values.rend(), is_nonzero) - 1;

  window_ = signal::window_array(values, is_complex(win.dtype()));
  if (const std::optional<Array>& given = options.dual_win) {
    dual_ = signal::window_array(signal::read_window(function, "dual_win", *given),
                                 is_complex(given->dtype()));
    if (given->size() != m) {
      core::fail(function, "dual_win has {} values, but must have win's {}", given->size(), m);
    }
  } else if (const auto canonical = signal::over_coverage(values, hop_, 1)) {
    dual_ = signal::window_array(*canonical, is_complex(win.dtype()));
  }

  if (options.scale_to && !options.is_scaled) {
    if (*options.scale_to == WindowScaling::unitary) {
      core::fail(function, "no factor makes a window unitary; use from_win_equals_dual");
    }
    const double factor = *options.scale_to == WindowScaling::psd ? fac_psd() : fac_magnitude();
    if (!std::isfinite(factor)) core::fail(function, "win sums to 0, so it cannot be scaled");
    window_ = window_ * factor;
    if (dual_) dual_ = *dual_ / factor;
  }
  if (options.scale_to) scaling_ = *options.scale_to;
}

ShortTimeFFT ShortTimeFFT::from_window(const Window& window, double fs, Count nperseg,
                                       Count noverlap, const ShortTimeFftOptions& options) {
  const std::int64_t length = core::check_length(function, "nperseg", nperseg);
  const std::int64_t hop = signal::check_hop(function, length, noverlap);
  const graph::Untraced untraced;
  return {array(design::window_values(function, window, length, false), {.device = Device::cpu()}),
          hop, fs, options};
}

ShortTimeFFT ShortTimeFFT::from_dual(const Array& dual_win, Count hop, double fs,
                                     ShortTimeFftOptions options) {
  options.dual_win = dual_win;
  return {over_coverage("dual_win", dual_win, hop, 1), hop, fs, options};
}

ShortTimeFFT ShortTimeFFT::from_win_equals_dual(const Array& desired_win, Count hop, double fs,
                                                ShortTimeFftOptions options) {
  const graph::Untraced untraced;
  const Array win = over_coverage("desired_win", desired_win, hop, 0.5);
  options.is_scaled = options.scale_to && *options.scale_to == WindowScaling::unitary;
  const std::int64_t mfft = core::check_length(function, "mfft", options.mfft.value_or(win.size()));
  const double gain = options.is_scaled ? std::sqrt(static_cast<double>(mfft)) : 1;
  options.dual_win = win * gain;
  return {win / gain, hop, fs, options};
}

Array ShortTimeFFT::win() const { return copy(window_); }

Array ShortTimeFFT::dual_win() const {
  if (!dual_) signal::refuse_uncovered(function, hop_);
  return copy(*dual_);
}

double ShortTimeFFT::fac_magnitude() const {
  if (scaling_ == WindowScaling::magnitude) return 1;
  const WindowValues values = signal::read_window(function, "win", window_);
  return 1 / std::abs(std::accumulate(values.begin(), values.end(), std::complex<double>()));
}

double ShortTimeFFT::fac_psd() const {
  if (scaling_ == WindowScaling::psd) return 1;
  double energy = 0;
  for (const auto value : signal::read_window(function, "win", window_)) energy += std::norm(value);
  return 1 / std::sqrt(energy * fs_);
}

Array ShortTimeFFT::f(std::optional<Device> device) const {
  const Array bins = (onesided_fft() ? rfftfreq : fftfreq)(mfft_, {.d = 1 / fs_, .device = device});
  return mode_ == FftMode::centered ? fftshift(bins) : bins;
}

Array ShortTimeFFT::t(Count n, const SliceOptions& options, std::optional<Device> device) const {
  const Indices range = p_range(n, options.p0, options.p1);
  return graph::formula([&] {
    return arange(range.first, range.second, {float64, device}) * delta_t() +
           static_cast<double>(options.k_offset) * (1 / fs_);
  });
}

void ShortTimeFFT::check_samples(std::int64_t n) const {
  const std::int64_t least = m_num() - m_num_mid();
  if (n >= least && n <= core::max_elements) return;
  core::fail(function, "the signal has {} samples, but must have from half a window, {}, to 2^58",
             n, least);
}

// The rules at the ends, for a window that starts or ends with zeros, give SciPy's indices.

std::int64_t ShortTimeFFT::p_min() const {
  const std::int64_t reach = m_num() - m_num_mid();
  return last_nonzero_ + hop_ < reach ? 0 : -((reach - 1) / hop_);
}

std::int64_t ShortTimeFFT::p_max(Count n) const {
  check_samples(n);
  return (n + std::max<std::int64_t>(m_num_mid() - first_nonzero_ - 1, 0)) / hop_ + 1;
}

ShortTimeFFT::Indices ShortTimeFFT::p_range(Count n, OptionalCount p0, OptionalCount p1) const {
  const std::int64_t end = p_max(n);
  const Indices range{p0.value_or(p_min()), p1.value_or(end)};
  if (p_min() <= range.first && range.first < range.second && range.second <= end) return range;
  core::fail(function, "p0 is {} and p1 {}, but {} samples need {} <= p0 < p1 <= {}", range.first,
             range.second, n, p_min(), end);
}

ShortTimeFFT::Indices ShortTimeFFT::lower_border_end() const {
  const std::int64_t lead = m_num_mid() - first_nonzero_;
  if (lead < -hop_) return {0, 0};
  const std::int64_t p = core::ceil_div(std::max<std::int64_t>(lead, 1), hop_);
  return {start_of(p - 1) + first_nonzero_ + m_num(), p};
}

ShortTimeFFT::Indices ShortTimeFFT::upper_border_begin(Count n) const {
  check_samples(n);
  const std::int64_t p =
      std::min(core::ceil_div(n + m_num_mid() - last_nonzero_, hop_), n / hop_ + 2);
  return {start_of(p), p};
}

}  // namespace cisoid
