#include <algorithm>
#include <cmath>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"
#include "measure/inputs.hpp"
#include "ops/axes.hpp"
#include "ops/fft/products.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using namespace signal;

constexpr std::string_view function = "piv";
constexpr std::int64_t least_window = 8;
constexpr int most_passes = 16;
constexpr int peak_radius = 2;       // The second peak is sought further than this from the first.
constexpr double clear_ratio = 1.5;  // Unrelated windows seldom have a higher peak ratio.
constexpr double least_match = 0.2;
constexpr double noise_pixels = 0.1;  // The spread that is expected even in a uniform flow.
// Rows of windows are correlated in bands of about this many pixels, to bound the memory.
constexpr std::int64_t band_points = std::int64_t{1} << 26;

struct Grid {
  std::int64_t window;
  std::int64_t step;
  std::int64_t rows;
  std::int64_t columns;
};

Grid grid_on(const Array& frames, std::int64_t window, std::int64_t step) {
  return {window, step, (frames.shape()[2] - window) / step + 1,
          (frames.shape()[3] - window) / step + 1};
}

// Below, frames are (2, pairs, height, width) and vectors are (2, pairs, rows, columns). Windows
// are (2, pairs, rows, columns, window, window), and their correlations lack the first axis.
//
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
  return graph::stored(starts(2) * frames.shape()[3] + starts(3));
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
  const ops::TransformPair transforms = ops::transforms_for_real(windows, n);
  const FftnOptions square = {{n, n}, {-1, -2}};
  const auto spectrum = [&](int frame) {
    // Less one of its pixels, a flat window is exactly zero, and an offset costs no digits.
    Array x = windows[frame] - windows[frame](ellipsis, Slice{0, 1}, Slice{0, 1});
    if (rescales) x = graph::stored(x);
    if (rescales) x = x / max(abs(x), {.axis = {-2, -1}, .keepdims = true});
    return transforms.forward(x, square);
  };
  const Array product = spectrum(1) * conj(spectrum(0));
  const Array row = expand_dims(ops::positions(product.shape().end()[-2], device), -1);
  const Array less_mean =
      product * graph::stored(astype(row + ops::positions(n, device) > 0, windows.dtype()));
  return real(transforms.inverse(less_mean, {square.s, square.axes, Norm::forward}));
}

// Down, right and the peak ratio, stacked.
Array locate_peaks(const Array& surfaces) {
  const Device device = surfaces.device();
  const std::int64_t n = surfaces.shape().back();
  Shape shape(surfaces.shape().begin(), surfaces.shape().end() - 1);
  shape.back() = n * n;
  const Array flat = reshape(surfaces, shape);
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
    return where(is_found, where(2 * index < n, index, index - n) + fraction, not_a_number);
  };

  const auto is_far = [&](const Array& index) {
    const Array distance = abs(ops::positions(n, device) - astype(index, int32));
    return graph::stored(astype(minimum(distance, n - distance) > peak_radius, surfaces.dtype()));
  };
  const Array second =
      max(surfaces * maximum(expand_dims(is_far(row), -1), expand_dims(is_far(column), -2)),
          {.axis = {-2, -1}});
  const Array ratio = where(is_found, peak / abs(expand_dims(second, -1)), 0);
  return squeeze(stack({position(row, above, below), position(column, left, right), ratio}), -1);
}

// The correlation coefficient of the windows' grain: differences along both axes, on about eight of
// their rows. Reflections and straight edges have little of that.
Array grain_match(const Array& windows, bool rescales) {
  const std::int64_t n = windows.shape().back();
  const Array rows = graph::stored(slice(windows, {.step = n / 8}, -2));
  Shape shape(rows.shape().begin(), rows.shape().end() - 1);
  shape.back() *= n;
  const Array down = slice(reshape(rows, shape), {n}) - slice(reshape(rows, shape), {0, -n});
  const Array both = slice(down, {4}) - 2 * slice(down, {2, -2}) + slice(down, {0, -4});
  const Array in_a_row = graph::stored(
      astype(ops::positions(both.shape().back(), rows.device()) % n < n - 4, rows.dtype()));
  const Array raw = graph::stored(both * in_a_row);
  const Array grain = rescales ? raw * (1 / max(abs(raw), {.axis = -1, .keepdims = true})) : raw;
  const auto total = [&](int i, int j) { return sum(grain[i] * grain[j], {.axis = -1}); };
  return expand_dims(total(0, 1) / (sqrt(total(0, 0)) * sqrt(total(1, 1))), 0);
}

// The whole vectors that are nearest and leave room for a window. A NaN becomes 0 as an integer.
Array offsets_near(const Array& vectors, const Array& frames, const Grid& grid) {
  const Array room = where(ops::along(ops::positions(2, frames.device()), 0, 4) == 0,
                           frames.shape()[2] - grid.window, frames.shape()[3] - grid.window);
  return graph::stored(clip(astype(rint(vectors), int64), -room, room));
}

// What `of` makes of the windows that lie `offsets` apart, band by band.
template <typename Of>
Array in_bands(const Array& frames, const Grid& grid, const Array& offsets, const Of& of) {
  const Array corners = moved_corners(frames, grid, offsets);
  const std::int64_t row_points = frames.shape()[1] * grid.columns * grid.window * grid.window;
  const std::int64_t band = core::ceil_div(band_points, std::max<std::int64_t>(row_points, 1));
  std::vector<Array> bands;
  for (std::int64_t row = 0; row < grid.rows; row += band) {
    bands.push_back(of(windows_at(frames, slice(corners, {row, row + band}, 2), grid.window)));
  }
  return bands.size() == 1 ? bands.front() : concatenate(bands, {2});
}

// The median of those of eight values that are not infinite, by an odd-even merge sort.
Array median_of_present(std::vector<Array> values) {
  constexpr std::pair<int, int> exchanges[] = {
      {0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {1, 2}, {5, 6},
      {0, 4}, {1, 5}, {2, 6}, {3, 7}, {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};
  for (const auto& [low, high] : exchanges) {
    const Array smaller = minimum(values[low], values[high]);
    values[high] = maximum(values[low], values[high]);
    values[low] = smaller;
  }
  Array doubled = 2 * values[0];
  for (int last = 1; last < 8; ++last) {
    doubled = where(isinf(values[last]), doubled, values[last / 2] + values[(last + 1) / 2]);
  }
  return graph::stored(doubled / 2);
}

// The normalised median test of vectors, each against those of its eight neighbours that are not
// NaN. It gives their medians, or NaN if there are none, and whether it passed, as a lone one does.
std::pair<Array, Array> median_test(const Array& vectors, double threshold) {
  const Array padded =
      graph::stored(pad(where(isnan(vectors), infinity, vectors), {{0, 0}, {0, 0}, {1, 1}, {1, 1}},
                        {.constant_values = infinity}));
  std::vector<Array> neighbours;
  for (const int i : {0, 1, 2}) {
    for (const int j : {0, 1, 2}) {
      if (i == 1 && j == 1) continue;
      neighbours.push_back(
          padded(ellipsis, Slice{i, i + vectors.shape()[2]}, Slice{j, j + vectors.shape()[3]}));
    }
  }
  const Array middle = median_of_present(neighbours);
  const Array medians = where(isinf(middle), not_a_number, middle);
  for (Array& neighbour : neighbours) neighbour = abs(neighbour - medians);
  const Array residuals = (vectors - medians) / (median_of_present(neighbours) + noise_pixels);
  const Array is_far = square(residuals[0]) + square(residuals[1]) > threshold * threshold;
  return {medians, !is_far && !isnan(vectors[0])};
}

struct Pass {
  Array vectors;
  Array ratio;
  Array valid;
  Array guide;  // Where the next pass is to look: an outlier's windows follow its neighbours.
};

Pass look(const Array& frames, const Grid& grid, const Array& guide, double threshold,
          bool rescales) {
  const Array offsets = offsets_near(guide, frames, grid);
  const Array peaks = in_bands(frames, grid, offsets, [&](const Array& windows) {
    return locate_peaks(correlations(windows, rescales));
  });
  const Array vectors = graph::stored(slice(peaks, {0, 2}, 0) + offsets);
  // A circular correlation cannot tell a move from one a window longer, and a reflection makes a
  // peak at zero. Either way the particles do not match once the windows are set that far apart.
  const auto grain = [&](const Array& windows) { return grain_match(windows, rescales); };
  const Array match = in_bands(frames, grid, offsets_near(vectors, frames, grid), grain);
  const Array is_clear = peaks[2] > clear_ratio;
  const Array is_small = 4 * maximum(abs(peaks[0]), abs(peaks[1])) <= grid.window;
  const Array credible =
      graph::stored(where((is_clear && is_small) || match[0] > least_match, vectors, not_a_number));
  const auto [medians, passed] = median_test(credible, threshold);
  // Among wild neighbours the median test passes anything, so a weak peak must be close to theirs.
  const Array valid =
      graph::stored(passed && (is_clear || all(abs(vectors - medians) < 1, {.axis = 0})));
  return {vectors, peaks[2], valid, where(valid, vectors, medians)};
}

struct Passes {
  Grid grid;
  std::int64_t passes;
  double threshold;
  bool rescales;
};

// The fields of a FlowField, in order.
std::vector<Array> measure(const Passes& method, const Array& frames) {
  const Grid& grid = method.grid;
  const auto still = [&](const Grid& on) {
    return zeros({2, frames.shape()[1], on.rows, on.columns}, {frames.dtype(), frames.device()});
  };
  Array guide = still(grid);
  if (std::min(frames.shape()[2], frames.shape()[3]) >= 2 * grid.window) {
    // A first look at half the scale finds flows that are too fast for the windows.
    const auto halved = [](const Array& x, int axis) {
      return graph::stored(slice(x, {0, -1, 2}, axis) + slice(x, {1, {}, 2}, axis));
    };
    const Array coarse = halved(halved(frames, 2), 3);
    const Grid wide = grid_on(coarse, grid.window, grid.window);
    guide = 2 * look(coarse, wide, still(wide), method.threshold, method.rescales).guide;
    for (const int axis : {2, 3}) {
      const Array k = ops::positions(axis == 2 ? grid.rows : grid.columns, frames.device());
      const Array nearest = floor_divide(k * grid.step + grid.window / 2, 2 * grid.window);
      guide = ops::select(guide, minimum(nearest, guide.shape()[axis] - 1), axis);
    }
    guide = where(any(4 * abs(guide) > grid.window, {.axis = 0}), guide, 0);
  }
  Pass pass = look(frames, grid, guide, method.threshold, method.rescales);
  for (std::int64_t done = 1; done < method.passes; ++done) {
    pass = look(frames, grid, pass.guide, method.threshold, method.rescales);
  }
  const auto centres = [&](std::int64_t count) {
    return arange(count, {frames.dtype(), frames.device()}) * grid.step +
           static_cast<double>(grid.window - 1) / 2;
  };
  return {centres(grid.rows), centres(grid.columns), pass.vectors[0], pass.vectors[1], pass.ratio,
          pass.valid};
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
  const ImagePairs pairs = pair_images(function, a, b, window);
  const Array stacked = graph::formula([&] {
    return stack({ops::as_type(pairs.a, pairs.dtype), ops::as_type(pairs.b, pairs.dtype)});
  });
  const Array frames = reshape(stacked, {2, pairs.flat[0], pairs.flat[1], pairs.flat[2]});
  const std::int64_t step = window - overlap;
  const Grid grid = grid_on(frames, window, step);

  // Integers are spared that pass, since their products always fit.
  const bool rescales = is_inexact(a.dtype()) || is_inexact(b.dtype());

  std::vector<Array> fields = graph::prepared(
      measure, Passes{grid, options.passes, options.outlier_threshold, rescales}, frames);
  Shape shape = pairs.batch;
  shape.insert(shape.end(), {grid.rows, grid.columns});
  for (Array& field : std::span(fields).subspan(2)) field = reshape(field, shape);
  return {fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]};
}

}  // namespace cisoid
