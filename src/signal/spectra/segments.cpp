#include "signal/spectra/segments.hpp"

#include <algorithm>
#include <numeric>

#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "ops/fft/pairs.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

constexpr std::int64_t default_nperseg = 256;

std::int64_t segment_length(std::string_view function, const WelchOptions& options,
                            std::int64_t length) {
  if (options.nperseg) core::check_length(function, "nperseg", *options.nperseg);
  const Array* given = std::get_if<Array>(&options.window);
  if (given == nullptr) return std::min(options.nperseg.value_or(default_nperseg), length);
  if (given->size() < 1 || given->size() > length) {
    core::fail(function, "the window has {} values, but must have from 1 to the signal's {}",
               given->size(), length);
  }
  return options.nperseg.value_or(given->size());
}

Array windows_of(const Array& rows, std::int64_t length, std::int64_t hop) {
  return slice(sliding_window_view(rows, {length}, {.axis = -1}), {.step = hop}, -2);
}

// In double precision. A product is much quicker there than a division, and single precision cannot
// tell them apart.
Array row_means(const Array& x) {
  const SumOptions options{.axis = -1, .dtype = backend::wide_type(x.dtype()), .keepdims = true};
  if (x.dtype() == options.dtype) return mean(x, options);
  return sum(x, options) * (1 / static_cast<double>(x.shape().back()));
}

// In double precision. Segments that overlap are made of common blocks, each of which is summed
// once.
Array segment_means(const Array& rows, std::int64_t length, std::int64_t hop) {
  constexpr std::int64_t shortest_block = 32;
  const std::int64_t block = std::gcd(length, hop);
  if (hop >= length || block < shortest_block) return row_means(windows_of(rows, length, hop));
  const DType wide = backend::wide_type(rows.dtype());
  const Array block_means = mean(windows_of(rows, block, block), {.axis = -1, .dtype = wide});
  const Array parts = windows_of(block_means, length / block, hop / block);
  // Half overlap, which is the default, needs no second reduction.
  return length == 2 * block ? slice(parts, {0, 1}, -1) * 0.5 + slice(parts, {1, 2}, -1) * 0.5
                             : mean(parts, {.axis = -1, .keepdims = true});
}

// Single precision takes the means in two parts, since its rounding of one may outweigh a signal.
Array less_means(const Array& segments, const Array& means) {
  if (segments.dtype() == means.dtype()) return segments - means;
  const Array rounded = astype(means, segments.dtype());
  return segments - rounded - astype(means - rounded, segments.dtype());
}

// About a segment's centre, the mean and the slope are fitted independently.
Array without_trend(const Array& segments, const Array& means, Trend trend) {
  const Array centred = less_means(segments, means);
  const std::int64_t n = segments.shape().back();
  if (trend == Trend::constant || n == 1) return centred;
  const Array ramp =
      astype(2 * ops::positions(n, segments.device()) - (n - 1), core::real_type(segments.dtype()));
  const double ramp_power = static_cast<double>(n - 1) * static_cast<double>(n + 1) / 3;
  return centred - ramp * (mean(centred * ramp, {.axis = -1, .keepdims = true}) / ramp_power);
}

// Single precision would round a steep line by more than the signal that lies on it.
DType sample_type(const WelchOptions& options, DType dtype) {
  const auto* trend = std::get_if<Choice<Trend>>(&options.detrend);
  return trend != nullptr && *trend == Trend::linear ? float64 : dtype;
}

}  // namespace

std::int64_t check_hop(std::string_view function, std::int64_t nperseg, std::int64_t noverlap) {
  if (noverlap >= nperseg) {
    core::fail(function, "noverlap is {}, but must be less than a segment's length, {}", noverlap,
               nperseg);
  }
  if (noverlap < -core::max_elements) {
    core::fail(function, "noverlap is {}, but must be -2^58 or more", noverlap);
  }
  return nperseg - noverlap;
}

std::int64_t check_nfft(std::string_view function, std::int64_t nperseg, std::int64_t nfft) {
  if (nfft < nperseg) {
    core::fail(function, "nfft is {}, but must be at least a segment's length, {}", nfft, nperseg);
  }
  return core::check_length(function, "nfft", nfft);
}

Segments::Segments(Segmenting how, const Array& x, Quiet /*quiet*/)
    : how_(std::move(how)),
      sample_type_(sample_type(options(), dtype())),
      device_(x.device()),
      nperseg_(segment_length(how_.function, options(), how_.length)),
      taper_(how_.function, options().window, nperseg_, x),
      nfft_(check_nfft(how_.function, nperseg_, options().nfft.value_or(nperseg_))),
      hop_(check_hop(how_.function, nperseg_,
                     options().noverlap.value_or(nperseg_ / how_.overlap_divisor))),
      onesided_(options().return_onesided && !is_complex(dtype())) {
  design::check_positive(how_.function, "fs", options().fs);
  if (options().detrend.index() == 1 && !std::get<1>(options().detrend)) {
    core::fail(how_.function, "detrend is an empty function; use Trend::none");
  }
}

Segments::Segments(Segmenting how, const Array& x) : Segments(std::move(how), x, Quiet()) {
  const std::int64_t asked = options().nperseg.value_or(default_nperseg);
  if (taper_.named() == nullptr || asked <= how_.length) return;
  warn({fmt::format("{0}: nperseg={1} is greater than signal length {2}, using nperseg={2}",
                    how_.function, asked, how_.length)});
}

std::int64_t Segments::count(std::int64_t length) const {
  return length < nperseg_ ? 0 : (length - nperseg_) / hop_ + 1;
}

Array Segments::frequencies() const {
  return (onesided_ ? rfftfreq : fftfreq)(nfft_, {.d = 1 / options().fs, .device = device_});
}

Array Segments::samples(const Array& rows) const { return at_precision(rows, sample_type_); }

// The transform then finds each mean in its own loads.
bool Segments::centres_in_transform() const {
  const auto* trend = std::get_if<Choice<Trend>>(&options().detrend);
  return trend != nullptr && *trend == Trend::constant &&
         graph::backend_for(device_).fuses_around_transforms();
}

Array Segments::detrended_pairs(const Array& rows) const {
  if (!centres_in_transform()) return ops::in_pairs(detrended(rows), rows.ndim() - 1);
  const Array pairs = ops::in_pairs(windows_of(samples(rows), nperseg_, hop_), rows.ndim() - 1);
  return less_means(pairs, row_means(pairs));
}

Array Segments::detrended(const Array& rows) const {
  const Array signals = samples(rows);
  Array segments = windows_of(signals, nperseg_, hop_);
  if (centres_in_transform()) return less_means(segments, row_means(segments));
  if (const auto* trend = std::get_if<Choice<Trend>>(&options().detrend)) {
    if (*trend == Trend::none) return segments;
    return at_precision(without_trend(segments, segment_means(signals, nperseg_, hop_), *trend),
                        dtype());
  }
  const Array result = std::get<1>(options().detrend)(segments);
  core::check_same_device(how_.function, segments, result);
  if (result.shape() != segments.shape()) {
    core::fail(how_.function,
               "detrend returned shape {} for segments of shape {}; keep their shape",
               core::format_shape(result.shape()), core::format_shape(segments.shape()));
  }
  if (is_complex(result.dtype()) && !is_complex(dtype())) {
    core::fail<DTypeError>(how_.function, "detrend returned {} for real segments; keep them real",
                           name(result.dtype()));
  }
  return at_precision(result, dtype());
}

Array Segments::weights() const {
  return taper_.scaled_weights(core::real_type(dtype()), options().scaling, options().fs);
}

Array Segments::spectra(const Array& rows) const {
  return (onesided_ ? rfft : fft)(detrended(rows) * weights(), {.n = nfft_});
}

Array Segments::mean_powers(const Array& rows) const {
  const std::int64_t segments = count(rows.shape().back());
  const auto total = [](const Array& spectra) {
    return sum(squared_magnitude(spectra), {.axis = -2, .dtype = float64});
  };
  if (is_complex(dtype()) || segments == 1) return total(spectra(rows)) / segments;

  // Two real segments a and b share a transform: for z = a + ib,
  // |A[k]|^2 + |B[k]|^2 = (|Z[k]|^2 + |Z[-k]|^2) / 2.
  const Array powers = total(fft(detrended_pairs(rows) * weights(), {.n = nfft_}));
  const Array both = powers + roll(flip(powers, -1), 1, {.axis = -1});
  return slice(both, {0, onesided_ ? nfft_ / 2 + 1 : nfft_}, -1) / (2 * segments);
}

Array Segments::is_doubled() const {
  const Array k = ops::positions(onesided_ ? nfft_ / 2 + 1 : nfft_, device_);
  return k > 0 && k < (onesided_ ? (nfft_ + 1) / 2 : 0);
}

Array Segments::folded(const Array& products) const {
  return onesided_ ? where(is_doubled(), products + products, products) : products;
}

}  // namespace cisoid::signal
