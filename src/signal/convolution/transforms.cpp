// Convolution by transforms. Each axis is either transformed whole or cut into overlapping frames
// (overlap-save). Framing, padding and cropping are views, so they cost no pass over memory.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "cisoid/manipulation.hpp"
#include "ops/fft/products.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/framing.hpp"
#include "signal/convolution/methods.hpp"
#include "signal/convolution/window_sum.hpp"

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

}  // namespace

Array convolve_fft(const Array& a, const Array& b, const Extents& extents) {
  if (std::optional<Array> y = convolve_windows(a, b, extents, Method::fft)) return *y;
  const std::vector<Framing> framings = choose_framings(extents, a.dtype(), a.device());
  std::vector<ops::Period> periods;
  std::vector<Span> kept;    // Of each transform.
  std::vector<Span> wanted;  // Of the frames, laid end to end.
  int frame_axes = 0;
  // Real frames may go in pairs along one axis, where an odd number leaves half a pair empty.
  const auto spare_share = [](const Framing& framing) {
    return static_cast<double>(framing.frames % 2) / static_cast<double>(framing.frames);
  };
  std::optional<std::size_t> paired;
  int paired_axis = 0;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const Extent& extent = extents[k];
    const Framing& framing = framings[k];
    if (framing.frames > 1) {
      if (!paired || spare_share(framing) < spare_share(framings[*paired])) {
        paired = k;
        paired_axis = extent.axis + frame_axes;
      }
      ++frame_axes;
    }
    const int axis = extent.axis + frame_axes;
    periods.push_back({axis, framing.length});
    kept.push_back(framing.frames > 1 ? Span{axis, framing.overlap, framing.step()}
                                      : Span{axis, extent.start, extent.length});
    wanted.push_back({extent.axis, 0, extent.length});
  }

  const Array x = framed(a, extents, framings, false);
  const Array y = framed(b, extents, framings, true);
  const Array frames = excerpt(paired ? ops::filter_frames(x, y, periods, paired_axis)
                                      : ops::multiply_spectra(x, y, periods, ops::Second::as_is),
                               kept);
  Shape merged = frames.shape();
  for (std::size_t k = 0; k < extents.size(); ++k) {
    if (framings[k].frames == 1) continue;
    merged[extents[k].axis + 1] *= merged[extents[k].axis];
    merged.erase(merged.begin() + extents[k].axis);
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
