#include "ops/fft/products.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/axes.hpp"
#include "ops/fft/pairs.hpp"

namespace cisoid::ops {
namespace {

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
  const Array k = ops::along(positions(bins, a.device()), axis, a.ndim());
  const Array once = graph::constant(scale, a.dtype(), k.shape(), k.device());
  const Array weight = where(2 * k > n, 0, where(k == 0 || 2 * k == n, once, 2 * scale));
  const Array product = scaled_product(spectrum(a), spectrum(b), second, weight);
  return turned(
      real(ifft(ifftn(product, {lengths, axes, Norm::forward}), {n, axis, Norm::forward})));
}

bool are_real(const Array& a, const Array& b) {
  return !is_complex(a.dtype()) && !is_complex(b.dtype());
}

}  // namespace

Array multiply_spectra(const Array& a, const Array& b, const std::vector<Period>& periods,
                       Second second) {
  const bool is_real = are_real(a, b);
  std::vector<int> axes;
  Shape lengths;
  double scale = 1;
  for (const auto& [axis, n] : periods) {
    axes.push_back(axis);
    lengths.push_back(n);
    scale /= static_cast<double>(n);
  }
  if (periods.empty()) return a * (second == Second::conjugated ? conj(b) : b);

  // Half a spectrum halves the passes over other axes, but saves nothing within one kernel.
  const bool is_one_kernel =
      axes.size() == 1 ||
      (axes.size() == 2 && transforms_together(a.size() < b.size() ? b : a, periods));
  // Within one, real columns lie side by side, so they go first.
  const std::size_t halved = is_one_kernel ? 0 : axes.size() - 1;
  if (is_real && has_real_transform(a, lengths[halved])) {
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

// A real filter treats the real and imaginary parts apart, so each can be a frame of the signal.
// That gains nothing where real transforms are at half the work already.
Array filter_frames(const Array& a, const Array& b, const std::vector<Period>& periods,
                    int frame_axis) {
  if (!are_real(a, b) || has_real_transform(a, periods.back().length)) {
    return multiply_spectra(a, b, periods, Second::as_is);
  }
  const auto paired = [&](const Array& x) {
    return x.shape()[frame_axis] > 1 ? in_pairs(x, frame_axis) : x;
  };
  return interleaved_parts(multiply_spectra(paired(a), paired(b), periods, Second::as_is),
                           frame_axis);
}

TransformPair transforms_for_real(const Array& x, std::int64_t last_length) {
  return has_real_transform(x, last_length) ? TransformPair{rfftn, irfftn}
                                            : TransformPair{fftn, ifftn};
}

}  // namespace cisoid::ops
