// A search over all shifts of the binned images, then Newton's method at each finer scale.
//
// Pixels are read as the coefficients of a cubic B-spline. That blurs both images alike, and needs
// no prefilter. At the right shift, b's spline less a gain times a's is a constant, so it does not
// correlate with two probes: a's gradients, cleared of whatever a gain or an offset could explain.
// Those two correlations are splines in the shift, whose coefficients are the probes' correlations
// with b at 5 x 5 whole shifts. So one pass over the pixels serves all of Newton's steps.
#include <algorithm>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/nodes.hpp"
#include "graph/recipe.hpp"
#include "ops/axes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/tables.hpp"

namespace cisoid {
namespace {

using signal::stored;

constexpr std::string_view function = "register_translation";
constexpr std::int64_t reach = 2;  // Of the spline and the gradients, in pixels.
constexpr std::int64_t taps = 2 * reach + 1;
constexpr std::int64_t least_side = 8;
constexpr std::int64_t least_search_size = 32;
// A coarser scale finds the shift to about a tenth of its pixel, which must be under half of ours.
constexpr std::int64_t largest_bin = 4;
// In a tall image only some rows are fitted. The spline spans four, so every pixel still counts.
constexpr std::int64_t largest_row_step = 4;
constexpr std::int64_t enough_rows = 128;
constexpr int least_rounds = 3;
constexpr int newton_steps = 3;

// Below, images are (pairs, channels, height, width), and shifts are (pairs, 2) in float64.
Array pixel_sums(const Array& x) { return sum(x, {.axis = {2, 3}, .keepdims = true}); }

Array component(const Array& shift, int which) {
  return shift(Slice{}, which, newaxis, newaxis, newaxis);
}

Array binned(const Array& x, int axis, std::int64_t bin) {
  if (bin == 1) return x;
  const std::int64_t end = x.shape()[axis] / bin * bin;
  Array total = slice(x, {0, end, bin}, axis);
  for (std::int64_t k = 1; k < bin; ++k) total = total + slice(x, {k, end, bin}, axis);
  return stored(total);
}

// A filter whose taps are on the last axis of `weights`, at every step-th place where it fits.
Array filtered(const Array& x, const Array& weights, int axis, std::int64_t step = 1) {
  const std::int64_t places = x.shape()[axis] - 2 * reach;
  const auto term = [&](std::int64_t k) {
    return slice(x, {k, k + places, step}, axis) * slice(weights, {k, k + 1});
  };
  Array total = term(0);
  for (std::int64_t k = 1; k < taps; ++k) total = total + term(k);
  return stored(total);
}

// The spline's weight for the pixel `distance` ahead, or its derivative as the shift grows.
Array spline(const Array& distance, const Array& is_derivative) {
  const Array outer = maximum(2 - abs(distance), 0);
  const Array inner = maximum(1 - abs(distance), 0);
  return where(is_derivative, sign(distance) * (square(outer) - 4 * square(inner)) / 2,
               (outer * square(outer) - 4 * inner * square(inner)) / 6);
}

Array tap_offsets(int axis, int ndim, Device device) {
  return ops::along(ops::positions(taps, device), axis, ndim) - reach;
}

Array search(const Array& a, const Array& b) {
  std::vector<signal::Span> lags;
  for (const int axis : {2, 3}) {
    const std::int64_t farthest = a.shape()[axis] - taps;
    lags.push_back({axis, -farthest, 2 * farthest + 1});
  }
  const signal::OverlapMatch match = signal::match_overlaps(a, b, lags);
  const Array best = argmax(signal::evidence(match.coefficient, match.share), {.axis = {2, 3}});
  const Array is_down = ops::positions(2, a.device()) == 0;
  return stored(astype(where(is_down, floor_divide(best, lags[1].length) + lags[0].start,
                             best % lags[1].length + lags[1].start),
                       float64));
}

// One step towards the zero of the two splines that `table`, of shape (pairs, 2, 5, 5), holds.
Array newton_step(const Array& table, const Array& fraction) {
  const Device device = table.device();
  const Array start = clip(fraction, -1, 1);  // The table reaches no further.
  // For each probe: the value, and its derivatives down and to the right.
  const Array kind = ops::along(ops::positions(3, device), 2, 5);
  const auto weights = [&](int which) {
    return spline(tap_offsets(3 + which, 5, device) - expand_dims(component(start, which), -1),
                  kind == 1 + which);
  };
  const Array sums = sum(expand_dims(table, 2) * weights(0) * weights(1), {.axis = {3, 4}});
  const auto entry = [&](int probe, int what) { return sums(Slice{}, probe, what, newaxis); };

  // Damping leaves the shift alone along stripes, where nothing decides it.
  const Array trace = entry(0, 1) + entry(1, 2);
  const Array down = entry(0, 1) + 1e-6 * trace;
  const Array right = entry(1, 2) + 1e-6 * trace;
  const Array determinant = down * right - entry(0, 2) * entry(1, 1);
  const Array step =
      where(ops::positions(2, device) == 0, entry(0, 2) * entry(1, 0) - right * entry(0, 0),
            entry(1, 1) * entry(0, 0) - down * entry(1, 0)) /
      determinant;
  return stored(start + where(determinant > 0 && trace > 0, clip(step, -2, 2), 0));
}

// The taps down and then across, as (2, 3, 1, 5), that give the spline and its two gradients. Those
// are blurred further, since the spline is poor near the Nyquist frequency.
Array feature_filters(Device device) {
  return signal::cached_table(core::Key(function), float32, device, [&] {
    const std::initializer_list<double> value = {0, 1.0 / 6, 4.0 / 6, 1.0 / 6, 0};
    const std::initializer_list<double> slope = {-1, -2, 0, 2, 1};
    const std::initializer_list<double> blur = {1, 4, 6, 4, 1};
    return reshape(array({value, slope, blur, value, blur, slope}, {float32, device}),
                   {2, 3, 1, taps});
  });
}

// The fit of b to a at one scale.
class Fit {
 public:
  Fit(const Array& a, const Array& b)
      : b_(b),
        row_step_(std::clamp<std::int64_t>(a.shape()[2] / enough_rows, 1, largest_row_step)) {
    const Array filters = feature_filters(a.device());
    features_ = filtered(filtered(a, filters[0], 2, row_step_), filters[1], 3);
  }

  // A better shift than one that is within about a pixel.
  Array refine(const Array& shift) {
    align(shift);
    const Array centred = centred_in_overlap(features_);
    const Array values = slice(centred, {0, 1}, 1);
    const Array covariances = pixel_sums(centred * values);
    const Array explained = slice(covariances, {1}, 1) / slice(covariances, {0, 1}, 1);
    const Array probes = stored(slice(centred, {1}, 1) - explained * values);

    const Shape fitted = {aligned_.shape()[2] - 2 * reach, aligned_.shape()[3] - 2 * reach};
    const Array moved =
        slice(sliding_window_view(aligned_, fitted, {.axis = {2, 3}}), {.step = row_step_}, 4);
    const Array table = sum(probes(Slice{}, Slice{}, newaxis, newaxis) * moved, {.axis = {4, 5}});
    Array fraction = shift - whole_;
    for (int step = 0; step < newton_steps; ++step) fraction = newton_step(table, fraction);
    return whole_ + fraction;
  }

  // The correlation coefficient of the two splines, at the shift that refine last gave.
  [[nodiscard]] Array coefficient(const Array& shift) const {
    const Device device = b_.device();
    const auto weights = [&](int which) {
      const Array distance =
          tap_offsets(3, 4, device) - clip(component(shift - whole_, which), -1, 1);
      return stored(astype(spline(distance, full({}, false, {.device = device})), b_.dtype()));
    };
    const Array a = centred_in_overlap(slice(features_, {0, 1}, 1));
    const Array b =
        centred_in_overlap(filtered(filtered(aligned_, weights(0), 2, row_step_), weights(1), 3));
    const auto total = [](const Array& x) { return astype(pixel_sums(x), float64); };
    return reshape(total(a * b) / sqrt(total(a * a) * total(b * b)), {b_.shape()[0], 1});
  }

 private:
  // Moves b back by the nearest whole shift. What wraps into another row lies outside the overlap.
  void align(const Array& shift) {
    const Device device = b_.device();
    const Shape& shape = b_.shape();
    whole_ = rint(shift);
    const Array lag = astype(whole_, int64);
    const Array start = stored(slice(lag, {0, 1}) * shape[3] + slice(lag, {1}));
    const Array flat = reshape(b_, {shape[0], shape[2] * shape[3]});
    aligned_ = reshape(
        stored(graph::gather(flat, start + arange(shape[2] * shape[3], {int64, device}), 1)),
        shape);

    const auto is_inside = [&](int axis, std::int64_t step) {
      const Array place =
          ops::along(ops::positions(features_.shape()[axis], device), axis, 4) * step +
          component(lag, axis - 2);
      return stored(astype(place >= 0 && place < shape[axis] - 2 * reach, b_.dtype()));
    };
    overlap_ = is_inside(2, row_step_) * is_inside(3, 1);
    area_ = pixel_sums(overlap_);
  }

  [[nodiscard]] Array centred_in_overlap(const Array& x) const {
    return (x - pixel_sums(x * overlap_) / area_) * overlap_;
  }

  Array b_;
  std::int64_t row_step_;
  Array features_;  // a's spline, and its gradients down and to the right, at the fitted pixels.
  Array whole_;
  Array aligned_;
  Array overlap_;  // 1 at the fitted pixels that b has too, and 0 at the others.
  Array area_;
};

// Every pair's shift, followed by every pair's confidence.
Array measure(const Array& frames, std::int64_t search_size) {
  struct Scale {
    Array frames;
    std::int64_t bin_height;  // In pixels of the next finer scale.
    std::int64_t bin_width;
  };
  // Once the offset is gone, single precision is finer than the fit.
  std::vector<Scale> scales = {{stored(signal::standardised(frames, {2, 3}, float32)), 1, 1}};
  while (true) {
    const Array finer = scales.back().frames;
    const std::int64_t height =
        std::min(core::ceil_div(finer.shape()[2], search_size), largest_bin);
    const std::int64_t width = std::min(core::ceil_div(finer.shape()[3], search_size), largest_bin);
    if (height * width == 1) break;
    scales.push_back({binned(binned(finer, 2, height), 3, width), height, width});
  }
  const auto image = [&](const Scale& scale, int which) {
    return expand_dims(scale.frames[which], 1);
  };

  Array shift = search(image(scales.back(), 0), image(scales.back(), 1));
  const Array is_down = ops::positions(2, frames.device()) == 0;
  for (std::size_t k = scales.size() - 1; k > 0; --k) {
    shift = Fit(image(scales[k], 0), image(scales[k], 1)).refine(shift);
    shift = where(is_down, shift * scales[k].bin_height, shift * scales[k].bin_width);
  }
  // On a slanting ridge, the best whole shift can be pixels away from the peak.
  Fit fit(image(scales[0], 0), image(scales[0], 1));
  const int rounds = scales.size() == 1 ? least_rounds : 1;
  for (int round = 0; round < rounds; ++round) shift = fit.refine(shift);

  const Array coefficient = fit.coefficient(shift);
  const Array is_known = isfinite(coefficient);
  return concatenate({ravel(where(is_known, shift, std::numeric_limits<double>::quiet_NaN())),
                      ravel(where(is_known, clip(coefficient, 0, 1), 0))});
}

}  // namespace

Translation register_translation(const Array& a, const Array& b,
                                 const RegisterTranslationOptions& options) {
  if (options.search_size < least_search_size) {
    core::fail(function, "search_size is {}, but must be at least {}", options.search_size,
               least_search_size);
  }
  const std::int64_t search_size = std::min(options.search_size, core::max_elements);
  const signal::ImagePairs pairs = signal::pair_images(function, a, b, least_side);
  const Array answers =
      graph::formula_traced_once(core::Key(function, search_size), pairs.frames,
                                 [&] { return measure(pairs.frames, search_size); });
  const std::int64_t count = pairs.frames.shape()[1];
  Shape shift_shape = pairs.batch;
  shift_shape.push_back(2);
  return {reshape(slice(answers, {0, 2 * count}), shift_shape),
          reshape(slice(answers, {2 * count}), pairs.batch)};
}

}  // namespace cisoid
