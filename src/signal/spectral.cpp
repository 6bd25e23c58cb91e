// Convolution by transforms. Each axis is either transformed whole or cut into overlapping frames
// (overlap-save). Framing, padding and cropping are views, so they cost no pass over memory.
#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "signal/methods.hpp"
#include "signal/operands.hpp"

namespace cisoid::signal {
namespace {

// Frames start at multiples of this many samples, which keeps their loads and stores aligned.
constexpr std::int64_t frame_alignment = 16;

std::int64_t power_of_two(std::int64_t least) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)));
}

// The longest power of two that the GPU transforms, multiplies and transforms back in one kernel.
std::int64_t longest_fused(DType dtype) { return core::is_single(dtype) ? 16384 : 8192; }

// The length of frames that share `overlap` samples. Longer frames repeat less work, but the fused
// kernel is fastest up to 4096.
std::int64_t frame_length(std::int64_t overlap, bool one_axis, DType dtype) {
  if (!one_axis) return power_of_two(8 * overlap);
  if (4 * overlap <= 4096) return std::clamp<std::int64_t>(power_of_two(16 * overlap), 1024, 4096);
  const std::int64_t length = power_of_two(4 * overlap);
  return 2 * overlap <= longest_fused(dtype) ? std::min(length, longest_fused(dtype)) : length;
}

// A fast length for a whole transform. Over several axes the padding multiplies, so less is borne.
std::int64_t whole_length(std::int64_t least, bool one_axis, DType dtype) {
  const std::int64_t power = power_of_two(least);
  const bool is_worth_padding =
      power <= longest_fused(dtype) && (one_axis || 3 * power <= 4 * least);
  return is_worth_padding ? power : next_fast_len(least);
}

// How one axis is transformed.
struct Framing {
  std::int64_t length;
  std::int64_t frames = 1;   // One means a whole transform.
  std::int64_t overlap = 0;  // The leading outputs of a frame, which wrap round and are dropped.

  [[nodiscard]] std::int64_t step() const { return length - overlap; }
};

std::vector<Framing> choose_framings(const Extents& extents, DType dtype) {
  const bool one_axis = extents.size() == 1;
  std::vector<Framing> framings;
  for (const Extent& extent : extents) {
    // Outputs that wrap round do no harm as long as they land before the wanted ones.
    const std::int64_t full = extent.a_length + extent.b_length - 1;
    const std::int64_t least = std::max(full - extent.start, extent.start + extent.length);
    const std::int64_t overlap =
        core::ceil_div(extent.taps() - 1, frame_alignment) * frame_alignment;
    const std::int64_t length = frame_length(overlap, one_axis, dtype);
    if (least / (one_axis ? 1 : 4) <= length) {
      framings.push_back({whole_length(least, one_axis, dtype)});
    } else {
      framings.push_back({length, core::ceil_div(extent.length, length - overlap), overlap});
    }
  }
  return framings;
}

// An operand with each framed axis made two: (frames, length), or (1, taps) where it is the taps.
Array framed(const Array& x, const Extents& extents, const std::vector<Framing>& framings,
             bool is_b) {
  std::vector<Span> spans;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const Framing& framing = framings[k];
    if (framing.frames == 1 || extents[k].b_is_taps() == is_b) continue;
    spans.push_back({extents[k].axis, extents[k].start - framing.overlap,
                     framing.frames * framing.step() + framing.overlap});
  }
  Array view = excerpt(x, spans);
  for (std::size_t k = extents.size(); k-- > 0;) {
    const int axis = extents[k].axis;
    if (framings[k].frames == 1) continue;
    if (extents[k].b_is_taps() == is_b) {
      view = expand_dims(view, axis);
    } else {
      const Array windows = sliding_window_view(view, {framings[k].length}, {.axis = axis});
      view = moveaxis(slice(windows, {.step = framings[k].step()}, axis), -1, axis + 1);
    }
  }
  return view;
}

}  // namespace

Array multiply_spectra(const Array& a, const Array& b, const std::vector<Period>& periods,
                       Second second) {
  const bool is_real = !is_complex(a.dtype()) && !is_complex(b.dtype());
  // Half a spectrum halves the passes over other axes. One axis is one kernel if it is kept whole.
  const int halved_axis = is_real && periods.size() > 1 ? periods.back().axis : -1;
  const auto spectrum = [&](Array x) {
    for (const auto& [axis, n] : periods | std::views::reverse) {
      x = (axis == halved_axis ? rfft : fft)(x, {.n = n, .axis = axis});
    }
    return x;
  };
  double scale = 1;
  for (const Period& period : periods) scale /= static_cast<double>(period.length);

  const Array first = spectrum(a);
  const Array other = second == Second::conjugated ? conj(spectrum(b)) : spectrum(b);
  // The smaller spectrum carries the scale, so that the inverse transforms need none.
  Array y = other.size() <= first.size() ? first * (other * scale) : (first * scale) * other;
  for (const auto& [axis, n] : periods) {
    y = (axis == halved_axis ? irfft : ifft)(y, {.n = n, .axis = axis, .norm = Norm::forward});
  }
  return is_real && is_complex(y.dtype()) ? real(y) : y;
}

Array convolve_fft(const Array& a, const Array& b, const Extents& extents) {
  const std::vector<Framing> framings = choose_framings(extents, a.dtype());
  std::vector<Period> periods;
  std::vector<Span> kept;    // Of each transform.
  std::vector<Span> wanted;  // Of the frames, laid end to end.
  int frame_axes = 0;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const Extent& extent = extents[k];
    const Framing& framing = framings[k];
    if (framing.frames > 1) ++frame_axes;
    const int axis = extent.axis + frame_axes;
    periods.push_back({axis, framing.length});
    kept.push_back(framing.frames > 1 ? Span{axis, framing.overlap, framing.step()}
                                      : Span{axis, extent.start, extent.length});
    wanted.push_back({extent.axis, 0, extent.length});
  }

  const Array frames =
      excerpt(multiply_spectra(framed(a, extents, framings, false),
                               framed(b, extents, framings, true), periods, Second::as_is),
              kept);
  Shape merged = frames.shape();
  for (std::size_t k = 0; k < extents.size(); ++k) {
    if (framings[k].frames == 1) continue;
    merged.erase(merged.begin() + extents[k].axis);
    merged[extents[k].axis] *= framings[k].frames;
  }
  return excerpt(reshape(frames, merged), wanted);
}

double fft_work(const Extents& extents, DType dtype) {
  double points = 1;
  double stages = 0;
  for (const Framing& framing : choose_framings(extents, dtype)) {
    points *= static_cast<double>(framing.frames) * static_cast<double>(framing.length);
    stages += std::log2(framing.length);
  }
  return points * stages;
}

double fft_error_bound(const Extents& extents) {
  // Each output is off by at most |a| |b| times the three transforms' summed rounding, with the L2
  // norms of what one transform sees. A radix-2 stage adds one unit roundoff for its sum, sqrt(5)
  // for its product and its twiddle's own error, for which this leaves 7.
  constexpr double error_of_stage = 32 * 0x1p-53;
  const std::vector<Framing> framings = choose_framings(extents, float64);
  double norms = 1;
  double stages = 1;  // The product of the spectra counts as one.
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const std::int64_t samples = std::min(extents[k].samples(), framings[k].length);
    norms *= std::sqrt(samples) * std::sqrt(extents[k].taps());
    stages += std::log2(framings[k].length);
  }
  return norms * stages * error_of_stage;
}

}  // namespace cisoid::signal
