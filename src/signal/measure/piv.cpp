#include <algorithm>
#include <cmath>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/formula.hpp"
#include "graph/nodes.hpp"
#include "graph/recipe.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/median_test.hpp"

namespace cisoid {
namespace {

using signal::stored;

constexpr std::string_view function = "piv";
constexpr std::int64_t least_window = 8;
constexpr int most_passes = 16;
constexpr int peak_radius = 2;  // The second peak is sought further than this from the first.
// Rows of windows are correlated in bands of about this many pixels, to bound the memory.
constexpr std::int64_t band_points = std::int64_t{1} << 26;

struct Grid {
  std::int64_t window;
  std::int64_t step;
  std::int64_t rows;
  std::int64_t columns;
};

// Below, frames are (2, pairs, height, width) and vectors are (2, pairs, rows, columns). Windows
// are (2, pairs, rows, columns, window, window), and their correlations lack the first axis.
Array fixed_windows(const Array& frames, const Grid& grid) {
  return sliding_window_view(frames, {grid.window, grid.window}, {.axis = {2, 3}})(
      Slice{}, Slice{}, Slice{.step = grid.step}, Slice{.step = grid.step});
}

// Where each window starts in its flattened frame, if a's and b's are to lie `offsets` apart. Each
// moves half of the way, so that the vector still belongs to the grid's point, unless it would then
// leave the image.
Array moved_corners(const Array& frames, const Grid& grid, const Array& offsets) {
  const Device device = frames.device();
  const Array is_b = ops::along(ops::positions(2, device), 0, 4);
  const auto starts = [&](int axis) {
    const Array offset = offsets[axis - 2];
    const std::int64_t last = frames.shape()[axis] - grid.window;
    const Array home =
        ops::along(arange(offsets.shape()[axis], {int64, device}), axis, 4) * grid.step;
    return clip(home - floor_divide(offset, 2), -minimum(offset, 0), last - maximum(offset, 0)) +
           is_b * offset;
  };
  return stored(starts(2) * frames.shape()[3] + starts(3));
}

// Gathers whole windows from a view of every window that a flattened frame has.
Array windows_at(const Array& frames, const Array& corners, std::int64_t window) {
  const Strides& strides = frames.strides();
  const std::int64_t starts = (frames.shape()[2] - window + 1) * frames.shape()[3] - window + 1;
  Shape shape = {2, corners.shape()[1], corners.shape()[2], starts, window, window};
  const Array all = core::with_layout(
      frames,
      {shape, {strides[0], strides[1], 0, 1, strides[2], 1}, core::layout_of(frames).offset});
  shape[3] = corners.shape()[3];
  return graph::gather(all, broadcast_to(corners(ellipsis, newaxis, newaxis), shape), 3);
}

// The circular correlations of the windows, each less its mean. If it `rescales` each window, their
// products can neither overflow nor underflow.
Array correlations(const Array& windows, bool rescales) {
  const Device device = windows.device();
  const std::int64_t n = windows.shape().back();
  // Real columns lie side by side, so they are the ones to halve.
  const bool is_halved = graph::transforms_real(device, windows.dtype(), n);
  const FftnOptions plane = {{n, n}, {-1, -2}};
  const auto spectrum = [&](int frame) {
    // Less one of its pixels, a flat window is exactly zero, and an offset costs no digits.
    Array x = windows[frame] - windows[frame](ellipsis, Slice{0, 1}, Slice{0, 1});
    if (rescales) x = x / max(abs(x), {.axis = {-2, -1}, .keepdims = true});
    return (is_halved ? rfftn : fftn)(x, plane);
  };
  const Array product = spectrum(1) * conj(spectrum(0));
  const Array is_mean = expand_dims(ops::positions(product.shape().end()[-2], device), -1) +
                            ops::positions(n, device) ==
                        0;
  return real((is_halved ? irfftn : ifftn)(where(is_mean, 0, product),
                                           {plane.s, plane.axes, Norm::forward}));
}

// Down, right and the peak ratio, stacked.
Array locate_peaks(const Array& planes) {
  const Device device = planes.device();
  const std::int64_t n = planes.shape().back();
  Shape shape(planes.shape().begin(), planes.shape().end() - 1);
  shape.back() = n * n;
  const Array flat = reshape(planes, shape);
  const Array best = argmax(flat, {-1, true});
  const Array row = floor_divide(best, n);
  const Array column = best % n;
  const auto beside = [&](int down, int right) {
    return graph::gather(flat, (row + down) % n * n + (column + right) % n, 3);
  };
  const Array peak = graph::gather(flat, best, 3);
  const Array is_found = peak > 0 && isfinite(peak);

  // Three points fix a Gaussian, which is a parabola in their logarithms, if all are positive.
  const Array above = beside(-1, 0) / peak;
  const Array below = beside(1, 0) / peak;
  const Array left = beside(0, -1) / peak;
  const Array right = beside(0, 1) / peak;
  const Array is_gaussian = minimum(minimum(above, below), minimum(left, right)) > 0;
  const auto position = [&](const Array& index, const Array& before, const Array& after) {
    const auto drop = [&](const Array& x) { return where(is_gaussian, -log(x), 1 - x); };
    const Array drops = drop(before) + drop(after);
    const Array fraction = where(drops > 0, (drop(before) - drop(after)) / (2 * drops), 0);
    return where(is_found, where(2 * index < n, index, index - n) + fraction,
                 std::numeric_limits<double>::quiet_NaN());
  };

  const auto is_far = [&](const Array& index) {
    const Array distance = abs(ops::positions(n, device) - astype(index, int32));
    return stored(astype(minimum(distance, n - distance) > peak_radius, planes.dtype()));
  };
  const Array second =
      max(planes * maximum(expand_dims(is_far(row), -1), expand_dims(is_far(column), -2)),
          {.axis = {-2, -1}});
  const Array ratio = where(is_found, peak / abs(expand_dims(second, -1)), 0);
  return squeeze(stack({position(row, above, below), position(column, left, right), ratio}), -1);
}

// locate_peaks for the windows that windows_in(rows) gives, band by band.
template <typename WindowsIn>
Array correlate_bands(const Array& frames, const Grid& grid, bool rescales,
                      const WindowsIn& windows_in) {
  const std::int64_t row_points = frames.shape()[1] * grid.columns * grid.window * grid.window;
  const std::int64_t band = core::ceil_div(band_points, std::max<std::int64_t>(row_points, 1));
  std::vector<Array> bands;
  for (std::int64_t row = 0; row < grid.rows; row += band) {
    bands.push_back(locate_peaks(correlations(windows_in(Slice{row, row + band}), rescales)));
  }
  return bands.size() == 1 ? bands.front() : concatenate(bands, {2});
}

// Down, right, the peak ratio, and 1 where the vector is valid, stacked.
Array measure(const Array& frames, const Grid& grid, int passes, double threshold, bool rescales) {
  Array peaks = correlate_bands(frames, grid, rescales, [&](const Slice& rows) {
    return slice(fixed_windows(frames, grid), rows, 2);
  });
  Array vectors = slice(peaks, {0, 2}, 0);
  signal::MedianTest test = signal::median_test(vectors, threshold);
  for (int pass = 1; pass < passes; ++pass) {
    // An outlier's windows follow its neighbours. A NaN becomes 0 as an integer.
    const Array room = where(ops::along(ops::positions(2, frames.device()), 0, 4) == 0,
                             frames.shape()[2] - grid.window, frames.shape()[3] - grid.window);
    const Array offsets =
        stored(clip(astype(rint(where(test.passed, vectors, test.medians)), int64), -room, room));
    const Array corners = moved_corners(frames, grid, offsets);
    peaks = correlate_bands(frames, grid, rescales, [&](const Slice& rows) {
      return windows_at(frames, slice(corners, rows, 2), grid.window);
    });
    vectors = stored(slice(peaks, {0, 2}, 0) + offsets);
    test = signal::median_test(vectors, threshold);
  }
  return concatenate({vectors, slice(peaks, {2}, 0), expand_dims(test.passed, 0)});
}

}  // namespace

FlowField piv(const Array& a, const Array& b, const PivOptions& options) {
  const std::int64_t window = options.window;
  const std::int64_t overlap = options.overlap.value_or(window / 2);
  if (window < least_window) {
    core::fail(function, "window is {}, but must be at least {} pixels", window, least_window);
  }
  if (overlap < 0 || overlap >= window) {
    core::fail(function, "overlap is {}, but must be from 0 to {}, one less than the window",
               overlap, window - 1);
  }
  if (options.passes < 1 || options.passes > most_passes) {
    core::fail(function, "passes is {}, but must be from 1 to {}", options.passes, most_passes);
  }
  if (std::isnan(options.outlier_threshold) || options.outlier_threshold <= 0) {
    core::fail(function, "outlier_threshold is {}, but must be positive",
               options.outlier_threshold);
  }
  const signal::ImagePairs pairs = signal::pair_images(function, a, b, window);
  const Array stacked = graph::formula([&] {
    return stack({ops::as_type(pairs.a, pairs.dtype), ops::as_type(pairs.b, pairs.dtype)});
  });
  const Array frames = reshape(stacked, {2, pairs.flat[0], pairs.flat[1], pairs.flat[2]});
  const std::int64_t step = window - overlap;
  const Grid grid = {window, step, (frames.shape()[2] - window) / step + 1,
                     (frames.shape()[3] - window) / step + 1};

  // Integers are spared that pass, since their products always fit.
  const bool rescales = is_inexact(a.dtype()) || is_inexact(b.dtype());

  Shape shape = pairs.batch;
  shape.insert(shape.begin(), 4);
  shape.insert(shape.end(), {grid.rows, grid.columns});
  const Array answers = reshape(
      graph::formula_traced_once(
          core::Key(function, window, step, options.passes, options.outlier_threshold, rescales),
          frames,
          [&] {
            return measure(frames, grid, options.passes, options.outlier_threshold, rescales);
          }),
      shape);
  const std::vector<Array> rest = graph::formulas([&] {
    const auto centres = [&](std::int64_t count) {
      return arange(count, {answers.dtype(), a.device()}) * step +
             static_cast<double>(window - 1) / 2;
    };
    return std::vector{centres(grid.rows), centres(grid.columns), answers[3] != 0};
  });
  return {rest[0], rest[1], answers[0], answers[1], answers[2], rest[2]};
}

}  // namespace cisoid
