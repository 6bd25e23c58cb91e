#include "cisoid/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "cpu/search.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/trace.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

// A step's position is needed both by its gather and after it, so the planner's count of nodes
// doubles with each step. Equal passes also share one kernel.
constexpr int steps_per_pass = 3;

// x as a flat array of a type, which many steps may read without computing it again.
Array in_memory(const Array& x, DType dtype) {
  const Array flat = ravel(ops::as_type(x, dtype));
  return graph::is_computed(flat) ? graph::stored(flat) : flat;
}

Array at(const Array& table, const Array& positions) { return ops::select(table, positions, 0); }

// For each of `count` values, the last of the table's first n positions whose element `precedes`
// it, or 0 if none does. Every value takes the same steps.
Array bisect(const Array& table, std::int64_t n, std::int64_t count,
             const std::function<Array(const Array&)>& precedes) {
  const DType kept = std::in_range<std::int32_t>(n) ? int32 : int64;
  Array found = graph::constant(0, int64, {count}, table.device());
  for (int step = 1; n > 1; n -= n / 2, ++step) {
    const Array probe = found + n / 2;
    found = where(precedes(at(table, probe)), probe, found);
    if (step % steps_per_pass == 0)
      found = ops::as_type(graph::stored(ops::as_type(found, kept)), int64);
  }
  return found;
}

void check_1d(std::string_view function, std::string_view argument, const Array& x) {
  if (x.ndim() == 1) return;
  core::fail(function, "{} has shape {}, but must be a 1-D array", argument,
             core::format_shape(x.shape()));
}

Array in_order(const Array& a, const Array& sorter) {
  core::check_same_device("searchsorted", a, sorter);
  if (!is_integer(sorter.dtype())) {
    core::fail<DTypeError>("searchsorted", "sorter is {}, but must hold integers",
                           name(sorter.dtype()));
  }
  if (sorter.shape() != a.shape()) {
    core::fail("searchsorted", "sorter has shape {}, but must match a's {}",
               core::format_shape(sorter.shape()), core::format_shape(a.shape()));
  }
  return graph::formula([&] {
    graph::require(all(sorter >= 0 && sorter < a.size()),
                   std::make_exception_ptr(std::invalid_argument(fmt::format(
                       "searchsorted: sorter must hold positions from 0 to {}", a.size() - 1))));
    return at(a, sorter);
  });
}

Array insertion_points(const SearchSide& side, const Array& a, const Array& v) {
  if (a.size() == 0 || v.size() == 0) return graph::constant(0, int64, v.shape(), v.device());
  const DType dtype = ops::value_preserving_type(a.dtype(), v.dtype());
  const Array table = in_memory(a, dtype);
  const Array values = in_memory(v, dtype);
  const bool is_left = side == SearchSide::left;
  const auto precedes = [&](const Array& element) {
    if (!is_inexact(dtype)) return is_left ? element < values : element <= values;
    // A NaN follows every number, and equals another NaN.
    return is_left ? !(element >= values || isnan(element)) : element <= values || isnan(values);
  };
  const Array last = bisect(table, a.size(), v.size(), precedes);
  return reshape(last + precedes(at(table, last)), v.shape());
}

// The line through (x0, y0) and (x1, y1), at x. Where one end is infinite, the other may still give
// a value.
Array on_line(const Array& x, const Array& x0, const Array& x1, const Array& y0, const Array& y1) {
  const Array slope = (y1 - y0) / (x1 - x0);
  const Array from_start = slope * (x - x0) + y0;
  const Array from_end = where(y0 == y1, y0, slope * (x - x1) + y1);
  return where(x == x0, y0, where(isnan(from_start), from_end, from_start));
}

// The host can follow ascending points from knot to knot, where a formula must search for each.
template <typename Height>
Array interpolated_on_host(const InterpOptions& options, const Array& x, const Array& xp,
                           const Array& fp) {
  const auto dense = [](const Array& values, DType dtype) {
    const Array typed = ascontiguousarray(ops::as_type(values, dtype));
    const bool is_aligned =
        reinterpret_cast<std::uintptr_t>(core::address_of(typed)) % alignof(double) == 0;
    return is_aligned ? typed : copy(typed);
  };
  const auto span_of = [](const Array& values) {
    return std::span(values.data<const double>(), values.size());
  };
  const Array points = dense(x, float64);
  const Array knots = dense(xp, float64);
  const Array table = dense(fp, dtype_of<Height>);
  const auto* const heights = table.data<const Height>();
  const auto end = [](const std::optional<Scalar>& given, Height otherwise) -> Height {
    if constexpr (std::is_same_v<Height, double>) {
      return given ? given->value().real() : otherwise;
    } else {
      return given ? given->value() : otherwise;
    }
  };
  const Array y = graph::allocate(x.shape(), dtype_of<Height>, x.device());
  cpu::interpolate({span_of(knots), heights, end(options.left, heights[0]),
                    end(options.right, heights[fp.size() - 1])},
                   span_of(points), y.data<Height>());
  return y;
}

Array interpolated(const InterpOptions& options, const Array& x, const Array& xp, const Array& fp) {
  const DType dtype = is_complex(fp.dtype()) ? complex128 : float64;
  if (x.size() == 0) return graph::constant(0, dtype, x.shape(), x.device());
  const Array t = in_memory(x, float64);
  const Array knots = in_memory(xp, float64);
  const Array heights = in_memory(fp, dtype);

  Array y = heights[-1];
  if (xp.size() > 1) {
    const Array start = in_memory(
        bisect(knots, xp.size() - 1, x.size(), [&](const Array& knot) { return knot <= t; }),
        int64);
    const Array x0 = at(knots, start);
    const Array x1 = at(knots, start + 1);
    const Array y0 = at(heights, start);
    const Array y1 = at(heights, start + 1);
    const Array between = dtype == float64 ? on_line(t, x0, x1, y0, y1)
                                           : make_complex(on_line(t, x0, x1, real(y0), real(y1)),
                                                          on_line(t, x0, x1, imag(y0), imag(y1)));
    y = where(t >= knots[-1], y, where(isnan(t), t, between));
  }
  y = where(t < knots[0], options.left ? Operand(*options.left) : Operand(heights[0]), y);
  if (options.right) y = where(t > knots[-1], *options.right, y);
  return reshape(y, x.shape());
}

Array interpolated_around(double period, const Array& x, const Array& xp, const Array& fp) {
  if (core::is_traced(xp)) {
    core::fail<TraceError>("interp",
                           "with a period, xp is sorted on the host; let the fused "
                           "function capture it, and not take or compute it");
  }
  std::vector<double> phases;
  {
    const graph::Untraced eager;
    phases = (ops::as_type(xp, float64) % period).to_vector<double>();
  }
  std::vector<std::int64_t> order(phases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](std::int64_t k) { return std::isnan(phases[k]) ? 2 * period : phases[k]; });
  // One point of the period before, and one of the period after.
  const std::int64_t first = order.front();
  const std::int64_t last = order.back();
  order.insert(order.begin(), last);
  order.push_back(first);
  std::vector<double> knots(order.size());
  std::ranges::transform(order, knots.begin(), [&](std::int64_t k) { return phases[k]; });
  knots.front() -= period;
  knots.back() += period;
  const ArrayOptions beside_x{.device = x.device()};
  return graph::formula([&] {
    return interpolated({}, ops::as_type(x, float64) % period, array(knots, beside_x),
                        at(fp, array(order, beside_x)));
  });
}

}  // namespace

Array searchsorted(const Array& a, const Array& v, const SearchsortedOptions& options) {
  check_1d("searchsorted", "a", a);
  core::check_same_device("searchsorted", a, v);
  const SearchSide side = options.side;
  return graph::prepared(insertion_points, side, options.sorter ? in_order(a, *options.sorter) : a,
                         v);
}

Array interp(const Array& x, const Array& xp, const Array& fp, const InterpOptions& options) {
  core::check_real("interp", x);
  core::check_real("interp", xp);
  check_1d("interp", "xp", xp);
  check_1d("interp", "fp", fp);
  core::check_same_device("interp", x, xp);
  core::check_same_device("interp", x, fp);
  if (xp.size() != fp.size()) {
    core::fail("interp", "xp has {} values and fp has {}, but they must be of one length",
               xp.size(), fp.size());
  }
  if (xp.size() == 0 && x.size() != 0) core::fail("interp", "xp is empty; give at least one point");
  if (options.period == 0.0) core::fail("interp", "period is 0; give another, or leave it out");
  if (options.period && x.size() != 0) {
    return interpolated_around(std::abs(*options.period), x, xp, fp);
  }
  for (const std::optional<Scalar>& end : {options.left, options.right}) {
    if (end) ops::check_scalar("interp", *end, core::inexact_type(fp.dtype()));
  }
  if (x.device().is_cpu() && !graph::is_tracing() && x.size() != 0) {
    return (is_complex(fp.dtype()) ? interpolated_on_host<std::complex<double>>
                                   : interpolated_on_host<double>)(options, x, xp, fp);
  }
  return graph::prepared(interpolated, options, x, xp, fp);
}

}  // namespace cisoid
