#include "cisoid/sorting.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/nodes.hpp"
#include "graph/trace/order.hpp"
#include "ops/orderable.hpp"

namespace cisoid {
namespace {

// Values in the opposite order, but for NaNs. It is its own inverse.
Array reversed_if(bool descending, const Array& x) {
  if (!descending) return x;
  return is_inexact(x.dtype()) ? negative(x) : invert(x);
}

Array sorting_positions(const Array& x, int axis) {
  if (!is_complex(x.dtype())) {
    // Adding zero makes -0.0 and 0.0 one value.
    return graph::sort(is_inexact(x.dtype()) ? x + 0 : ops::orderable(x), axis,
                       {.gives_positions = true});
  }
  // Stable sorts by each key in turn, from the least significant.
  Array positions = sorting_positions(imag(x), axis);
  for (const Array& key : {real(x), 2 * astype(isnan(real(x)), int32) + isnan(imag(x))}) {
    positions = graph::gather(positions,
                              sorting_positions(graph::gather(key, positions, axis), axis), axis);
  }
  return positions;
}

struct Sorting {
  std::string_view function;
  SortOptions options;
  bool gives_positions;
  Lengths kth{};
};

std::vector<std::int64_t> checked_ranks(const Sorting& wanted, std::int64_t n) {
  std::vector<std::int64_t> ranks;
  if (!wanted.kth.has_value() || n == 0) return ranks;
  for (const std::int64_t k : wanted.kth.value()) {
    if (k < -n || k >= n) {
      core::fail(wanted.function, "kth is {}, which is out of bounds for a length of {}", k, n);
    }
    ranks.push_back(k < 0 ? k + n : k);
  }
  std::ranges::sort(ranks);
  return ranks;
}

Array sorted(const Sorting& wanted, const Array& input) {
  const auto [named_axis, stable, descending] = wanted.options;
  const bool is_flat = !named_axis || (wanted.gives_positions && input.ndim() == 0);
  const Array x = is_flat ? ravel(input) : input;
  const int axis = core::check_axis(wanted.function, x, named_axis.value_or(0));
  const std::vector<std::int64_t> ranks = checked_ranks(wanted, x.shape()[axis]);

  const Array keys = reversed_if(descending, x);
  if (wanted.gives_positions) return sorting_positions(keys, axis);
  if (is_complex(x.dtype()) || (stable && is_inexact(x.dtype()))) {
    return graph::gather(x, sorting_positions(keys, axis), axis);
  }
  const Array values = graph::sort(ops::orderable(keys), axis, {ranks});
  return reversed_if(descending, ops::from_orderable(values, x.dtype()));
}

}  // namespace

Array sort(const Array& x, const SortOptions& options) {
  return graph::prepared(sorted, Sorting{"sort", options, false}, x);
}

Array argsort(const Array& x, const SortOptions& options) {
  return graph::prepared(sorted, Sorting{"argsort", options, true}, x);
}

Array partition(const Array& x, const Lengths& kth, const PartitionOptions& options) {
  return graph::prepared(sorted, Sorting{"partition", {options.axis}, false, kth}, x);
}

Array argpartition(const Array& x, const Lengths& kth, const PartitionOptions& options) {
  return graph::prepared(sorted, Sorting{"argpartition", {options.axis}, true, kth}, x);
}

}  // namespace cisoid
