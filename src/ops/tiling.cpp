#include "cisoid/tiling.hpp"

#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

const Shape& check_counts(std::string_view function, const Lengths& counts) {
  if (!counts.has_value()) core::fail(function, "give a count");
  for (const std::int64_t count : counts.value()) {
    if (count < 0 || count > core::max_elements) {
      core::fail(function, "a count is {}, but must be from 0 to 2^58", count);
    }
  }
  return counts.value();
}

struct Copies {
  Shape counts;    // One for each axis.
  bool are_whole;  // Of the whole axis, and not of each element in turn.
};

// Each axis gets a broadcast one beside it, and the two are merged.
Array replicated(const Copies& copies, const Array& x) {
  const std::string_view function = copies.are_whole ? "tile" : "repeat";
  Shape source;
  Shape stretched;
  Shape shape;
  const auto add_axis = [&](std::int64_t from, std::int64_t to) {
    if (to == 1) return;  // Leaving these out keeps the axes within their limit.
    source.push_back(from);
    stretched.push_back(to);
  };
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const std::int64_t n = x.shape()[axis];
    const std::int64_t count = copies.counts[axis];
    core::check_shape(function, {n, count});
    shape.push_back(n * count);
    if (copies.are_whole) add_axis(1, count);
    add_axis(n, n);
    if (!copies.are_whole) add_axis(1, count);
  }
  core::check_shape(function, shape);
  if (core::element_count(shape) == 0) return graph::constant(0, x.dtype(), shape, x.device());
  return reshape(copy(broadcast_to(reshape(x, source), stretched)), shape);
}

}  // namespace

Array tile(const Array& x, const Lengths& reps) {
  Shape counts = check_counts("tile", reps);
  Shape shape = x.shape();
  const std::size_t ndim = std::max(counts.size(), shape.size());
  counts.insert(counts.begin(), ndim - counts.size(), 1);
  shape.insert(shape.begin(), ndim - shape.size(), 1);
  core::check_shape("tile", shape);
  return graph::prepared(replicated, Copies{counts, true}, reshape(x, shape));
}

Array repeat(const Array& x, const Lengths& repeats, const RepeatOptions& options) {
  if (!options.axis || x.ndim() == 0) {
    return repeat(ravel(x), repeats, {.axis = options.axis.value_or(0)});
  }
  const int axis = core::check_axis("repeat", x, *options.axis);
  const Shape& counts = check_counts("repeat", repeats);
  if (counts.size() == 1) {
    Copies copies{Shape(x.ndim(), 1), false};
    copies.counts[axis] = counts.front();
    return graph::prepared(replicated, copies, x);
  }
  if (std::ssize(counts) != x.shape()[axis]) {
    core::fail("repeat", "{} counts do not suit {} elements; give one for each, or one for all",
               counts.size(), x.shape()[axis]);
  }
  Shape shape = x.shape();
  shape[axis] = 0;
  for (const std::int64_t count : counts) {
    shape[axis] = std::min(shape[axis] + count, core::max_elements + 1);
  }
  core::check_shape("repeat", shape);
  if (core::element_count(shape) == 0) return graph::constant(0, x.dtype(), shape, x.device());
  std::vector<std::int64_t> sources(shape[axis]);
  auto next = sources.begin();
  for (std::int64_t k = 0; k < std::ssize(counts); ++k) next = std::fill_n(next, counts[k], k);
  return ops::select(x, array(sources, {.device = x.device()}), axis);
}

Array outer(const Array& a, const Array& b, const OutOptions& options) {
  core::check_same_device("outer", a, b);
  core::check_shape("outer", {a.size(), b.size()});
  const DType dtype = ops::value_preserving_type(a.dtype(), b.dtype());
  return ops::deliver("outer", options, [&] {
    // A real operand stays real, which halves the work of a complex product.
    const auto widened = [&](const Array& x) {
      return is_inexact(x.dtype()) ? x : ops::as_type(x, core::real_type(dtype));
    };
    return reshape(widened(a), {a.size(), 1}) * ravel(widened(b));
  });
}

}  // namespace cisoid
