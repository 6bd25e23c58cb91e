#include "signal/measure/median_test.hpp"

#include <limits>
#include <utility>
#include <vector>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "signal/measure/inputs.hpp"

namespace cisoid::signal {
namespace {

constexpr double absent = std::numeric_limits<double>::infinity();  // It sorts last.
constexpr double noise_pixels = 0.1;  // The spread that is expected even in a uniform flow.

// The median of those of eight values that are not absent, by an odd-even merge sort.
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
  return stored(doubled / 2);
}

}  // namespace

MedianTest median_test(const Array& vectors, double threshold) {
  const Array padded = stored(pad(where(isnan(vectors), absent, vectors),
                                  {{0, 0}, {0, 0}, {1, 1}, {1, 1}}, {.constant_values = absent}));
  std::vector<Array> neighbours;
  for (const int i : {0, 1, 2}) {
    for (const int j : {0, 1, 2}) {
      if (i == 1 && j == 1) continue;
      neighbours.push_back(
          padded(ellipsis, Slice{i, i + vectors.shape()[2]}, Slice{j, j + vectors.shape()[3]}));
    }
  }
  const Array middle = median_of_present(neighbours);
  const Array medians = where(isinf(middle), std::numeric_limits<double>::quiet_NaN(), middle);
  for (Array& neighbour : neighbours) neighbour = abs(neighbour - medians);
  const Array residuals = (vectors - medians) / (median_of_present(neighbours) + noise_pixels);
  const Array is_far = square(residuals[0]) + square(residuals[1]) > threshold * threshold;
  return {medians, !is_far && !isnan(vectors[0])};
}

}  // namespace cisoid::signal
