// Functions that are built on a running sum.
#include <cmath>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "cpu/search.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/accumulation.hpp"

namespace cisoid {
namespace {

// Both give the positions of the elements that are not zero, in row-major order.
Array list_on_host(const Array& x) {
  const Array flags = ascontiguousarray(ops::as_type(x, bool_));
  Array positions;
  cpu::list_nonzero({static_cast<const std::uint8_t*>(flags.data<const void>()),
                     static_cast<std::size_t>(x.size())},
                    [&](std::int64_t count) {
                      positions = graph::allocate({count}, int64, x.device());
                      return positions.data<std::int64_t>();
                    });
  return positions;
}

Array list_by_ranks(const Array& x) {
  const auto count =
      graph::formula([&] { return sum(ops::as_type(x, bool_)); }).item<std::int64_t>();
  if (count == 0) return graph::allocate({0}, int64, x.device());
  return graph::formula([&] {
    const Array found = ravel(ops::as_type(x, bool_));
    const Array rank = where(found, graph::scan(found, 0) - 1, -1);
    return graph::scatter(graph::iota({x.size()}, 0, int64, x.device()), rank, count);
  });
}

}  // namespace

Array cumsum(const Array& x, const CumsumOptions& options) {
  const auto body = [](const CumsumOptions& options, const Array& x) {
    const int axis = options.axis ? core::check_axis("cumsum", x, *options.axis) : 0;
    const DType dtype = ops::check_total_type("cumsum", x, options.dtype);
    return ops::as_type(graph::scan(ops::terms(options.axis ? x : ravel(x), dtype), axis), dtype);
  };
  return graph::prepared(body, options, x);
}

Array unwrap(const Array& p, const UnwrapOptions& options) {
  core::check_real("unwrap", p);
  const int axis = core::check_axis("unwrap", p, options.axis);
  if (!(options.period > 0) || std::isinf(options.period)) {
    core::fail("unwrap", "period is {}, but must be positive and finite", options.period);
  }
  if (p.shape()[axis] < 2) return astype(p, core::inexact_type(p.dtype()));

  const auto body = [](const UnwrapOptions& options, const Array& p) {
    const int axis = core::check_axis("unwrap", p, options.axis);
    const DType dtype = core::inexact_type(p.dtype());
    // Steps are judged in p's own precision, so that a step of its pi is exactly half a turn.
    const Array phase = ops::as_type(p, dtype);
    const Array step = slice(phase, {1}, axis) - slice(phase, {0, -1}, axis);
    const Array nearest_turns = sign(step) * ceil(abs(step) / options.period - 0.5);
    const Array jumps =
        where(abs(step) < options.discont.value_or(options.period / 2), 0, nearest_turns);

    // Whole numbers add exactly in floating point, and unlike integers they carry a NaN on.
    Shape before(p.ndim());
    before[axis] = 1;
    const Array turns = graph::scan(graph::pad_zeros(jumps, before, p.shape()), axis, true);
    return ops::as_type(phase - turns * options.period, dtype);
  };
  return graph::prepared(body, options, p);
}

std::vector<Array> nonzero(const Array& x) {
  if (graph::is_tracing()) {
    core::fail<TraceError>("nonzero", "its length depends on the data; call it outside fuse");
  }
  if (x.ndim() == 0) core::fail("nonzero", "a 0-D array has no indices; reshape it to (1,)");
  const Array found = x.device().is_cpu() ? list_on_host(x) : list_by_ranks(x);
  if (x.ndim() == 1) return {found};

  return graph::formulas([&] {
    std::vector<Array> indices(x.ndim());
    Array flat = found;
    for (int axis = x.ndim() - 1; axis > 0; --axis) {
      indices[axis] = flat % x.shape()[axis];
      flat = floor_divide(flat, x.shape()[axis]);
    }
    indices[0] = flat;
    return indices;
  });
}

}  // namespace cisoid
