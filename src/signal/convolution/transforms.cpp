// Convolution by transforms. Each axis is either transformed whole or cut into overlapping frames
// (overlap-save). Framing, padding and cropping are views, so they cost no pass over memory.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/axes.hpp"
#include "signal/convolution/framing.hpp"
#include "signal/convolution/methods.hpp"
#include "signal/common/operands.hpp"
#include "signal/common/pairs.hpp"

namespace cisoid::signal {
namespace {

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

// The smaller spectrum carries the scale, so that the inverse transforms need none.
Array scaled_product(const Array& a, const Array& b, Second second, const Operand& scale) {
  const Array other = second == Second::conjugated ? conj(b) : b;
  return other.size() <= a.size() ? a * (other * scale) : (a * scale) * other;
}

// For real operands. A bin and its mirror image add up to twice the real part of either, so only
// half of the last axis is kept. A few bins more, with no weight, keep every row of it aligned.
Array multiply_half_spectra(const Array& a, const Array& b, std::vector<int> axes, Shape lengths,
                            Second second, double scale) {
  const std::int64_t n = lengths.back();
  const int along = axes.back();
  axes.pop_back();
  lengths.pop_back();
  // Few long columns fit in a block or a cache, so their spectra are kept transposed, as rows.
  const int down = axes.back();
  const bool transposed = lengths.back() > 2048 && n <= 4096;
  const auto turned = [&](const Array& x) { return transposed ? swapaxes(x, down, along) : x; };
  const int axis = transposed ? down : along;
  if (transposed) axes.back() = along;

  const std::int64_t bins = n < 64 ? n / 2 + 1 : (n / 16 + 1) * 8;
  const auto spectrum = [&](const Array& x) {
    return fftn(turned(slice(fft(x, {n, along}), {0, bins}, along)), {lengths, axes});
  };
  const Array k = ops::along(ops::positions(bins, a.device()), axis, a.ndim());
  const Array once = graph::constant(scale, a.dtype(), k.shape(), k.device());
  const Array weight = where(2 * k > n, 0, where(k == 0 || 2 * k == n, once, 2 * scale));
  const Array product = scaled_product(spectrum(a), spectrum(b), second, weight);
  return turned(
      real(ifft(ifftn(product, {lengths, axes, Norm::forward}), {n, axis, Norm::forward})));
}

}  // namespace

Array multiply_spectra(const Array& a, const Array& b, const std::vector<Period>& periods,
                       Second second) {
  const bool is_real = !is_complex(a.dtype()) && !is_complex(b.dtype());
  std::vector<int> axes;
  Shape lengths;
  Shape shape = a.size() < b.size() ? b.shape() : a.shape();
  double scale = 1;
  for (const auto& [axis, n] : periods) {
    axes.push_back(axis);
    lengths.push_back(shape[axis] = n);
    scale /= static_cast<double>(n);
  }
  if (periods.empty()) return a * (second == Second::conjugated ? conj(b) : b);

  // Half a spectrum halves the passes over other axes, but saves nothing within one kernel.
  const bool is_one_kernel =
      axes.size() == 1 ||
      (axes.size() == 2 && graph::transforms_plane(a.device(), a.dtype(), shape, axes[0], axes[1]));
  // Within one, real columns lie side by side, so they go first.
  const std::size_t halved = is_one_kernel ? 0 : axes.size() - 1;
  if (is_real && graph::transforms_real(a.device(), a.dtype(), lengths[halved])) {
    std::swap(axes[halved], axes.back());
    std::swap(lengths[halved], lengths.back());
    const auto bins = [&](const Array& x) { return rfftn(x, {lengths, axes}); };
    return irfftn(scaled_product(bins(a), bins(b), second, scale), {lengths, axes, Norm::forward});
  }
  if (is_real && !is_one_kernel) return multiply_half_spectra(a, b, axes, lengths, second, scale);
  const auto spectrum = [&](const Array& x) { return fftn(x, {lengths, axes}); };
  const Array product = scaled_product(spectrum(a), spectrum(b), second, scale);
  const Array y = ifftn(product, {lengths, axes, Norm::forward});
  return is_real ? real(y) : y;
}

Array convolve_fft(const Array& a, const Array& b, const Extents& extents) {
  std::vector<Framing> framings = choose_framings(extents, a.dtype(), a.device());
  // A real filter treats the real and imaginary parts apart, so each can be a frame of the signal.
  // That gains nothing where real transforms are at half the work already.
  const auto paired =
      is_complex(a.dtype()) || is_complex(b.dtype()) ||
              graph::transforms_real(a.device(), a.dtype(), framings.back().length)
          ? framings.end()
          : std::ranges::find_if(framings, [](const Framing& one) { return one.frames > 1; });
  if (paired != framings.end()) paired->frames += paired->frames % 2;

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

  Array x = framed(a, extents, framings, false);
  Array y = framed(b, extents, framings, true);
  Array frames;
  if (paired == framings.end()) {
    frames = excerpt(multiply_spectra(x, y, periods, Second::as_is), kept);
  } else {
    const Extent& extent = extents[paired - framings.begin()];
    Array& signal = extent.b_is_taps() ? x : y;
    signal = make_complex(alternate(signal, extent.axis, 0), alternate(signal, extent.axis, 1));
    frames = interleaved_parts(excerpt(multiply_spectra(x, y, periods, Second::as_is), kept),
                               extent.axis);
  }
  Shape merged = frames.shape();
  for (std::size_t k = 0; k < extents.size(); ++k) {
    if (framings[k].frames == 1) continue;
    merged.erase(merged.begin() + extents[k].axis);
    merged[extents[k].axis] *= framings[k].frames;
  }
  return excerpt(reshape(frames, merged), wanted);
}

double fft_work(const Extents& extents, DType dtype, Device device) {
  double points = 1;
  double stages = 0;
  for (const Framing& framing : choose_framings(extents, dtype, device)) {
    points *= static_cast<double>(framing.frames) * static_cast<double>(framing.length);
    stages += std::log2(framing.length);
  }
  return points * stages;
}

double fft_error_bound(const Extents& extents, Device device) {
  // Each output is off by at most |a| |b| times the three transforms' summed rounding, with the L2
  // norms of what one transform sees. A radix-2 stage adds one unit roundoff for its sum, sqrt(5)
  // for its product and its twiddle's own error, for which this leaves 7.
  constexpr double error_of_stage = 32 * 0x1p-53;
  const std::vector<Framing> framings = choose_framings(extents, float64, device);
  double norms = std::numbers::sqrt2;  // Two frames may share a transform.
  double stages = 1;                   // The product of the spectra counts as one.
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const std::int64_t samples = std::min(extents[k].samples(), framings[k].length);
    norms *= std::sqrt(samples) * std::sqrt(extents[k].taps());
    stages += std::log2(framings[k].length);
  }
  return norms * stages * error_of_stage;
}

}  // namespace cisoid::signal
