#include "cisoid/extrema.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid {
namespace {

struct Neighbourhood {
  Comparator comparator;
  int axis;
  std::int64_t order;
  bool wraps;
};

// A sample passes every neighbour if it passes the most extreme, which a NaN among them becomes.
Array is_extremum(const Neighbourhood& around, const Array& x) {
  const auto [comparator, axis, order, wraps] = around;
  const bool is_maximum =
      comparator == Comparator::greater || comparator == Comparator::greater_equal;
  const auto extreme = is_maximum ? maximum : minimum;
  const std::int64_t n = x.shape()[axis];
  Shape margin = x.shape();
  margin[axis] = order;
  const Array before = wraps ? slice(x, {n - order}, axis) : slice(x, {0, 1}, axis);
  const Array after = wraps ? slice(x, {0, order}, axis) : slice(x, {n - 1}, axis);

  // runs[k] is the extreme of `length` samples from k on. Each pass may double the length.
  Array runs =
      concatenate({broadcast_to(before, margin), x, broadcast_to(after, margin)}, {.axis = axis});
  for (std::int64_t length = 1; length < order;) {
    const std::int64_t step = std::min(length, order - length);
    runs = graph::stored(extreme(slice(runs, {0, -step}, axis), slice(runs, {step}, axis), {}));
    length += step;
  }
  const Array rival = extreme(slice(runs, {0, n}, axis), slice(runs, {order + 1}, axis), {});
  if (is_maximum) return comparator == Comparator::greater ? x > rival : x >= rival;
  return comparator == Comparator::less ? x < rival : x <= rival;
}

std::vector<Array> find_extrema(std::string_view function, const Array& x, Comparator comparator,
                                const ExtremaOptions& options) {
  if (graph::is_tracing()) {
    core::fail<TraceError>(function, "its length depends on the data; call it outside fuse");
  }
  if (options.order < 1) core::fail(function, "order is {}, but must be 1 or more", options.order);
  const int axis = core::check_axis(function, x, options.axis);
  if (x.size() == 0) return nonzero(x);
  if (options.mode == TakeMode::raise) {
    core::fail<std::out_of_range>(function, "the ends lack neighbours; use mode clip or wrap");
  }
  // A longer reach meets no further sample.
  const std::int64_t order = std::min<std::int64_t>(options.order, x.shape()[axis]);
  return nonzero(graph::prepared(
      is_extremum, Neighbourhood{comparator, axis, order, options.mode == TakeMode::wrap}, x));
}

}  // namespace

std::vector<Array> argrelextrema(const Array& x, Choice<Comparator> comparator,
                                 const ExtremaOptions& options) {
  return find_extrema("argrelextrema", x, comparator, options);
}

std::vector<Array> argrelmax(const Array& x, const ExtremaOptions& options) {
  return find_extrema("argrelmax", x, Comparator::greater, options);
}

std::vector<Array> argrelmin(const Array& x, const ExtremaOptions& options) {
  return find_extrema("argrelmin", x, Comparator::less, options);
}

}  // namespace cisoid
