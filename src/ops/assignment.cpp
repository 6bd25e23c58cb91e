// Each picked element gets a position in the run of memory that x spans, so any view is written in
// place, and in a time that depends only on how many are picked.
#include "cisoid/assignment.hpp"

#include <algorithm>
#include <exception>
#include <limits>
#include <stdexcept>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/sorting.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "graph/trace/scatter.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "assign_at";

// An offset that stays outside any array when the other axes' are added to it.
constexpr std::int64_t nowhere = std::numeric_limits<std::int64_t>::min() / 2;

Shape check_indices(const Array& x, const std::vector<Array>& indices, int axis) {
  if (indices.empty() || axis + std::ssize(indices) > x.ndim()) {
    core::fail<std::out_of_range>(function,
                                  "{} arrays of indices from axis {} do not suit shape {}",
                                  indices.size(), axis, core::format_shape(x.shape()));
  }
  Shape picks;
  for (const Array& index : indices) {
    core::check_same_device(function, x, index);
    if (!is_integer(index.dtype())) {
      core::fail<DTypeError>(function, "the indices are {}, but must be integers",
                             name(index.dtype()));
    }
    picks = core::check_broadcast(function, picks, index.shape());
  }
  return picks;
}

// The values in x's type, and not yet broadcast. As a copy, they cannot overlap x.
Array checked_values(const Array& x, const Operand& source, int ndim) {
  if (const Scalar* number = source.scalar()) {
    ops::check_scalar(function, *number, x.dtype());
    return graph::constant(*number, x.dtype(), {}, x.device());
  }
  Array values = *source.array();
  core::check_same_device(function, x, values);
  ops::check_cast(function, values.dtype(), x.dtype());
  while (values.ndim() > ndim && values.shape().front() == 1) values = values[0];
  return graph::cast(values, x.dtype());
}

// How far each pick moves from x's first element, as a 1-D array.
Array offsets_of(const Array& x, const std::vector<Array>& indices, int axis, const Shape& picks) {
  Array offsets = graph::constant(0, int64, picks, x.device());
  for (const Array& index : indices) {
    const std::int64_t n = x.shape()[axis];
    if (offsets.size() != 0) {
      graph::require(
          all(index >= -n && index < n),
          std::make_exception_ptr(std::out_of_range(fmt::format(
              "{}: an index is out of bounds for axis {} of length {}", function, axis, n))));
    }
    const Array k = ops::as_type(index, int64);
    offsets = offsets + where(k < 0, k + n, k) * x.strides()[axis++];
  }
  return ravel(offsets);
}

// Puts the picks in the order of their offsets, and sends nowhere each that a later one repeats.
void drop_repeats(Array& offsets, Array& values, int axis) {
  const Array order = argsort(offsets);
  const Array sorted = graph::stored(ops::select(offsets, order, 0));
  const Array is_repeated = ops::extend(sorted[Slice{0, -1}] == sorted[Slice{1}], 0, sorted.size());
  offsets = where(is_repeated, nowhere, sorted);
  values = ops::select(values, order, axis);
}

// The run of memory from x's lowest element to its highest, and the place in it of x's first.
std::pair<Array, std::int64_t> span_of(const Array& x) {
  std::int64_t below = 0;
  std::int64_t above = 0;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const std::int64_t reach = (x.shape()[axis] - 1) * x.strides()[axis];
    below -= std::min<std::int64_t>(reach, 0);
    above += std::max<std::int64_t>(reach, 0);
  }
  return {core::with_layout(x, {{below + 1 + above}, {1}, core::layout_of(x).offset - below}),
          below};
}

// A shape or strides, with `in` for `count` of its entries.
Shape spliced(Shape all, int first, std::int64_t count, const Shape& in) {
  all.insert(all.erase(all.begin() + first, all.begin() + first + count), in.begin(), in.end());
  return all;
}

}  // namespace

void assign_at(const Array& x, const std::vector<Array>& indices, const Operand& values,
               const AssignAtOptions& options) {
  core::check_writable(function, x);
  const int axis = core::check_axis(function, x, options.axis);
  const Shape picks = check_indices(x, indices, axis);
  const Shape picked = spliced(x.shape(), axis, std::ssize(indices), picks);
  core::check_shape(function, picked);
  // From here on, the picks lie along one axis.
  const std::int64_t count = core::element_count(picks);
  const Shape shape = spliced(x.shape(), axis, std::ssize(indices), {count});
  const Strides strides = spliced(x.strides(), axis, std::ssize(indices), {0});

  const std::vector<Array> operands = graph::formulas([&] {
    const Array source = checked_values(x, values, static_cast<int>(picked.size()));
    const Array offsets = offsets_of(x, indices, axis, picks);
    return std::vector{source, offsets, all(offsets[Slice{0, -1}] < offsets[Slice{1}])};
  });
  const Array stretched = ops::stretch(function, operands[0], picked);
  if (stretched.size() == 0 || x.size() == 0) return;
  const bool may_repeat = count > 1 && (graph::is_tracing() || !operands[2].item<bool>());

  const std::pair<Array, std::int64_t> span = span_of(x);
  graph::scatter_into(function, span.first, [&] {
    Array source = reshape(stretched, shape);
    Array offsets = operands[1];
    if (may_repeat) drop_repeats(offsets, source, axis);
    Array positions = ops::along(offsets + span.second, axis, source.ndim());
    for (int other = 0; other < source.ndim(); ++other) {
      if (other == axis) continue;
      positions = positions + graph::iota(shape, other, int64, x.device()) * strides[other];
    }
    return std::vector{source, positions};
  });
}

}  // namespace cisoid
