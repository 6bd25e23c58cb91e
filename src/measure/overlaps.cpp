#include "measure/overlaps.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/nodes.hpp"
#include "measure/inputs.hpp"
#include "ops/axes.hpp"
#include "ops/fft/products.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/methods.hpp"

namespace cisoid::signal {
namespace {

// Each window's sum, as the running sum of change(what enters it, what leaves it).
template <typename Change>
Array window_sums(const Array& x, const Windows& windows, const Change& change) {
  // One zero leads, or the pass that makes x would compute the entering terms and store them too.
  const std::int64_t first_end = windows.first_start + windows.width;
  const auto from = [&](std::int64_t start) {
    return at_precision(excerpt(x, {{windows.axis, start, first_end + windows.count}}), float64);
  };
  const Array changes = change(from(-1), from(-1 - windows.width));
  return excerpt(graph::scan(changes, windows.axis, core::is_single(x.dtype())),
                 {{windows.axis, first_end, windows.count}});
}

// The two sums take one pass, as the parts of a complex number.
Array change_of_both(const Array& entering, const Array& leaving) {
  const Array change = entering - leaving;
  return make_complex(change, change * (entering + leaving));
}

// For the parts of a window, each given as its sum over the root of its count, and its spread.
Array change_by_parts(const Array& entering, const Array& leaving) {
  const auto energy = [](const Array& part) { return imag(part) + square(real(part)); };
  return make_complex(real(entering) - real(leaving), energy(entering) - energy(leaving));
}

// The sum of b[t + lag] * conj(a[t]), at each lag. Zeros before b put the first lag at index 0.
Array lagged_products(const Array& a, const Array& b, const std::vector<Span>& lags) {
  std::vector<Span> padded;
  std::vector<ops::Period> periods;
  std::vector<Span> kept;
  for (const auto& [axis, first, count] : lags) {
    const std::int64_t b_length = b.shape()[axis] - first;
    padded.push_back({axis, first, b_length});
    periods.push_back(
        {axis, next_fast_len(std::max({b_length, a.shape()[axis] + first + count - 1, count}),
                             {.real = true})});
    kept.push_back({axis, 0, count});
  }
  return excerpt(ops::multiply_spectra(excerpt(b, padded), a, periods, ops::Second::conjugated),
                 kept);
}

}  // namespace

Array Moments::spread(const Operand& per_sample) const {
  if (is_complex(sum.dtype())) return energy - multiply(squared_magnitude(sum), per_sample);
  return energy - sum * multiply(sum, per_sample);
}

Moments window_moments(const Array& x, const std::vector<Windows>& windows) {
  if (is_complex(x.dtype())) {
    const Array power = squared_magnitude(at_precision(x, float64));
    return {window_sums(x, windows[0], std::minus()), window_sums(power, windows[0], std::minus())};
  }
  const Array both = window_sums(x, windows.front(), change_of_both);
  Moments moments = {real(both), imag(both)};
  double root_count = 1;
  for (std::size_t k = 1; k < windows.size(); ++k) {
    // Unlike the energy, the spread bears x's own precision, which halves the memory between
    // passes.
    root_count *= std::sqrt(static_cast<double>(windows[k - 1].width));
    const Array scaled = moments.sum * (1 / root_count);
    const Array parts = make_complex(scaled, moments.energy - square(scaled));
    const Array sums = window_sums(at_precision(parts, x.dtype()), windows[k], change_by_parts);
    moments = {real(sums) * root_count, imag(sums)};
  }
  return moments;
}

OverlapMatch match_overlaps(const Array& a, const Array& b, const std::vector<Span>& lags,
                            bool is_levelled) {
  const DType dtype = core::real_type(a.dtype());
  std::vector<int> axes;
  std::vector<Windows> a_windows;
  std::vector<Windows> b_windows;
  // The share of the most that can overlap, and less its logarithm.
  Array filled = graph::constant(1, float64, {}, a.device());
  Array rarity = graph::constant(0, dtype, {}, a.device());
  double most = 1;
  double excess = 1;  // a's samples over b's.
  for (const auto& [axis, first, length] : lags) {
    const std::int64_t a_length = a.shape()[axis];
    const std::int64_t b_length = b.shape()[axis];
    const auto shorter = static_cast<double>(std::min(a_length, b_length));
    axes.push_back(axis);
    a_windows.push_back({axis, a_length - b_length + first, length, b_length});
    b_windows.push_back({axis, first, length, a_length});
    const Array lag =
        astype(ops::along(ops::positions(length, a.device()), axis, a.ndim()), float64) + first;
    const Array own = maximum(minimum(b_length - lag, a_length) + minimum(lag, 0), 1) / shorter;
    filled = filled * own;
    rarity = rarity - log(astype(own, dtype));
    most *= shorter;
    excess *= static_cast<double>(a_length) / static_cast<double>(b_length);
  }
  // These come first, so that all the rest fuses into the stores of the running sums.
  const Array a_energy = sum(squared_magnitude(a), {.axis = axes, .keepdims = true});
  const Array b_energy = sum(squared_magnitude(b), {.axis = axes, .keepdims = true});
  const Array products = lagged_products(a, b, lags);
  const Array norm = sqrt(a_energy) * sqrt(b_energy);
  // Bartlett's sum of the two autocorrelations' product, which these squares have too.
  const Array extent =
      maximum(sum(squared_magnitude(products / norm), {.axis = axes, .keepdims = true}), 1);

  const double gain = std::sqrt(std::max(excess, 1 / excess));
  const Array part = astype(filled, dtype);
  Array coefficient = products * (gain / norm) / part;
  Array share = part;
  if (!is_levelled) {
    // As the lag grows, the overlap moves backwards through a.
    const Moments in_a = window_moments(flip(a, axes), a_windows);
    const Moments in_b = window_moments(b, b_windows);
    const Array per_sample = (1 / most) / filled;
    const Array a_share = maximum(at_precision(in_a.spread(per_sample), dtype), 0) / a_energy;
    const Array b_share = maximum(at_precision(in_b.spread(per_sample), dtype), 0) / b_energy;
    // The floor keeps the rounding errors of a silent overlap from passing for a match.
    const Array both = sqrt(maximum(a_share * b_share, dtype == float32 ? 1e-9 : 1e-13));
    coefficient =
        (products - at_precision(in_b.sum * per_sample * conj(in_a.sum), dtype)) / (both * norm);
    // An overlap counts by the energy that it holds, so a silent one has no freedom.
    share = minimum(both * gain, 1);
  }
  const Array freedom = share * (most / extent);
  // Chance passes a bound with odds of about exp(-surprise). Small overlaps must be more
  // surprising, or one of them would often outscore a weak match of the whole.
  const Array surprise = (5 + 2 * rarity) / freedom;
  const Array weight = graph::stored(minimum(2.5 * maximum(share, part), 1));
  const Array chance = graph::stored(sqrt(2 * surprise) + 0.3 * surprise);
  return {graph::stored(coefficient), part * most, graph::stored(freedom), chance, weight, extent};
}

}  // namespace cisoid::signal
