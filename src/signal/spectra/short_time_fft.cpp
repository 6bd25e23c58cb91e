// ShortTimeFFT's transforms.
#include "cisoid/short_time_fft.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/smoothing.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/spectra/overlap.hpp"
#include "signal/spectra/overlap_add.hpp"

namespace cisoid {
namespace {

bool is_onesided(FftMode mode) { return mode == FftMode::onesided || mode == FftMode::onesided2x; }

constexpr std::string_view function = "ShortTimeFFT";

// exp(2 pi i k / n), which is exact at the quarter turns.
std::complex<double> root_of_unity(std::int64_t k, std::int64_t n) {
  constexpr std::complex<double> quarters[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  const std::int64_t quarter = (4 * k + n / 2) / n;
  const double rest = static_cast<double>(4 * k - quarter * n) / static_cast<double>(n);
  return quarters[quarter % 4] * std::polar(1.0, rest * std::numbers::pi / 2);
}

// rows[..., start : start + length], where that may lie any distance outside them.
Array continued(const Array& rows, std::int64_t start, std::int64_t length, SlicePadding padding) {
  const int axis = rows.ndim() - 1;
  const std::int64_t last = rows.shape().back() - 1;
  if (start >= 0 && start + length - 1 <= last) return slice(rows, {start, start + length});
  if (padding == SlicePadding::zeros) return signal::excerpt(rows, {{axis, start, length}});
  const Array k = arange(start, start + length, {int64, rows.device()});
  if (padding == SlicePadding::edge || last == 0) return ops::select(rows, clip(k, 0, last), axis);
  const Array place = k % (2 * last);
  const Array even = ops::select(rows, minimum(place, 2 * last - place), axis);
  if (padding == SlicePadding::even) return even;
  // Reflection through both ends raises each period over the one before.
  const Array end = slice(rows, {last});
  const Array periods = astype(floor_divide(k, 2 * last), float64);
  const Array rise = where(periods == 0, 0, 2 * periods * (end - slice(rows, {0, 1})));
  return where(place > last, 2 * end - even, even) + rise;
}

Array detrended(const Array& slices, const Detrend& how) {
  if (const auto* trend = std::get_if<Choice<Trend>>(&how)) {
    if (*trend == Trend::none) return slices;
    return detrend(slices,
                   {.type = *trend == Trend::linear ? DetrendType::linear : DetrendType::constant});
  }
  if (!std::get<1>(how)) core::fail(function, "detr is an empty function; use Trend::none");
  const Array result = std::get<1>(how)(slices);
  if (result.shape() != slices.shape()) {
    core::fail(function, "detr returned shape {} for slices of shape {}; keep their shape",
               core::format_shape(result.shape()), core::format_shape(slices.shape()));
  }
  return signal::at_precision(result, float64);
}

// All that the slices' spectra depend on, but for the arrays.
struct Cuts {
  Detrend detr;
  SlicePadding padding;
  FftMode mode;
  std::int64_t start;
  std::int64_t count;
  std::int64_t hop;
  std::int64_t mfft;
};

// (..., slices, bins).
Array spectra(const Cuts& cuts, const Array& rows, const Array& window, const Array& factors) {
  const std::int64_t m = window.size();
  const Array samples = continued(signal::at_precision(rows, float64), cuts.start,
                                  (cuts.count - 1) * cuts.hop + m, cuts.padding);
  const Array slices =
      slice(sliding_window_view(samples, {m}, {.axis = -1}), {.step = cuts.hop}, -2);
  const Array tapered =
      detrended(slices, cuts.detr) * (is_complex(window.dtype()) ? conj(window) : window);
  const Array bins = (is_onesided(cuts.mode) ? rfft : fft)(tapered, {.n = cuts.mfft});
  return cuts.mode == FftMode::centered ? fftshift(bins * factors, {.axes = -1}) : bins * factors;
}

struct Joins {
  FftMode mode;
  std::int64_t hop;
  std::int64_t mfft;
};

// (..., slices, bins) as a signal in overlap_add's segments.
Array synthesis(const Joins& joins, const Array& S, const Array& dual, const Array& factors) {
  const Array bins = joins.mode == FftMode::centered ? ifftshift(S, {.axes = -1}) : S;
  const bool is_real = is_onesided(joins.mode);
  const Array whole = (is_real ? irfft : ifft)(bins * factors, {.n = joins.mfft});
  const Array slices =
      slice(whole, {0, dual.size()}) * (is_real && is_complex(dual.dtype()) ? real(dual) : dual);
  return signal::overlap_add(function, slices, joins.hop);
}

}  // namespace

struct ShortTimeFFT::Slicing {
  // finish(spectra of each signal), turned by a view so that each transform's writes lie together.
  template <typename Finish, typename... Arrays>
  [[nodiscard]] Array compute(Finish /*finish*/, const Arrays&... signals) const {
    const auto body = [](const Cuts& cuts, const Array& window, const Array& factors,
                         const Arrays&... rows) {
      return Finish()(spectra(cuts, rows, window, factors)...);
    };
    // A user's function that detrends may read values, and then there is no formula.
    return moveaxis(
        cuts.detr.index() == 0
            ? graph::prepared(body, cuts, window, factors, moveaxis(signals, axis, -1)...)
            : body(cuts, window, factors, moveaxis(signals, axis, -1)...),
        -1, axis);
  }

  Cuts cuts;
  int axis;
  Array window;
  Array factors;
};

ShortTimeFFT::Slicing ShortTimeFFT::slicing(const Array& x, const SliceOptions& options) const {
  const int axis = core::check_axis(function, x, options.axis);
  if (onesided_fft() && is_complex(x.dtype())) {
    core::fail<DTypeError>(function,
                           "a complex signal has no one-sided spectrum; use twosided or centered");
  }
  if (options.k_offset < -core::max_elements || options.k_offset > core::max_elements) {
    core::fail(function, "k_offset is {}, but must be within 2^58 of 0", options.k_offset);
  }
  const auto [p0, p1] = p_range(x.shape()[axis], options.p0, options.p1);
  return {
      {options.detr, options.padding, mode_, start_of(p0) + options.k_offset, p1 - p0, hop_, mfft_},
      axis,
      window_.to(x.device()),
      bin_factors(x.device(), false)};
}

// Moving the phase's origin is a factor for each bin, which is cheaper than rolling each slice.
Array ShortTimeFFT::bin_factors(Device device, bool inverse) const {
  const double doubling = scaling_ == WindowScaling::psd ? std::numbers::sqrt2 : 2;
  const double paired = mode_ == FftMode::onesided2x ? doubling : 1;
  const core::Key key(function, mfft_, f_pts(), origin_, paired, inverse);
  return graph::cached_table(key, complex128, device, [&] {
    signal::WindowValues factors(f_pts());
    for (std::int64_t k = 0, phase = 0; k < f_pts(); ++k, phase = (phase + origin_) % mfft_) {
      const double gain = k > 0 && 2 * k < mfft_ ? paired : 1;
      const std::complex<double> root = root_of_unity(phase, mfft_);
      factors[k] = inverse ? std::conj(root) / gain : root * gain;
    }
    return array(factors, {.device = device});
  });
}

Array ShortTimeFFT::stft(const Array& x, const SliceOptions& options) const {
  return slicing(x, options).compute([](const Array& X) { return X; }, x);
}

Array ShortTimeFFT::spectrogram(const Array& x, const SliceOptions& options) const {
  return slicing(x, options)
      .compute([](const Array& X) { return signal::squared_magnitude(X); }, x);
}

Array ShortTimeFFT::cross_spectrogram(const Array& x, const Array& y,
                                      const SliceOptions& options) const {
  core::check_same_device(function, x, y);
  if (x.shape() != y.shape()) {
    core::fail(function, "y has shape {}, but must have x's, {}", core::format_shape(y.shape()),
               core::format_shape(x.shape()));
  }
  return slicing(is_complex(y.dtype()) ? y : x, options)
      .compute([](const Array& X, const Array& Y) { return X * conj(Y); }, x, y);
}

Array ShortTimeFFT::istft(const Array& S, const SampleOptions& options) const {
  const int f_axis = core::check_axis(function, S, options.f_axis);
  const int t_axis = core::check_axis(function, S, options.t_axis);
  if (f_axis == t_axis) {
    core::fail(function, "f_axis and t_axis are both axis {}, but must differ", f_axis);
  }
  const std::int64_t count = S.shape()[t_axis];
  const std::int64_t shortest = m_num() - m_num_mid();
  if (S.shape()[f_axis] != f_pts() || count < p_num(shortest)) {
    core::fail(function, "S has {} bins and {} slices, but must have {} bins and {} slices or more",
               S.shape()[f_axis], count, f_pts(), p_num(shortest));
  }
  core::check_shape(function, {count, hop_});
  const std::int64_t end = start_of(p_min() + count - 1) + m_num();
  const std::int64_t k0 = options.k0;
  const std::int64_t k1 = options.k1.value_or(end);
  if (k0 < k_min() || k1 > end || k1 <= k0 || k1 - k0 < shortest) {
    core::fail(function, "k0 is {} and k1 {}, but they must rise by {} or more within {} to {}", k0,
               k1, shortest, k_min(), end);
  }
  if (!dual_) signal::refuse_uncovered(function, hop_);

  // One slice needs no gap after it.
  const std::int64_t hop = count == 1 ? std::min(hop_, m_num()) : hop_;
  // Only the slices that reach the samples are transformed.
  const std::int64_t first_block = (k0 - k_min()) / hop;
  const std::int64_t end_block = core::ceil_div(k1 - k_min(), hop);
  const std::int64_t skipped = std::max<std::int64_t>(first_block - (m_num() - 1) / hop, 0);
  const Array slices = moveaxis(moveaxis(S, f_axis, -1), t_axis - (f_axis < t_axis ? 1 : 0), -2);
  const Array segments =
      graph::prepared([](const Joins& joins, const Array& S, const Array& dual,
                         const Array& factors) { return synthesis(joins, S, dual, factors); },
                      Joins{mode_, hop, mfft_}, slice(slices, {skipped, end_block}, -2),
                      dual_->to(S.device()), bin_factors(S.device(), true));
  const std::int64_t lead = k0 - k_min() - skipped * hop;
  return moveaxis(signal::joined(segments, {lead, lead + k1 - k0}), -1,
                  f_axis < S.ndim() - 1 ? f_axis : t_axis);
}

}  // namespace cisoid
