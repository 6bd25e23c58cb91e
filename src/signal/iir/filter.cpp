#include "signal/iir/filter.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

using graph::Numbers;
using graph::TableRequest;

// The coefficients go undivided to the recurrence, which rounds nothing before it must.
Numbers whole_sections(const TableRequest& request, const std::vector<Numbers>& coefficients) {
  if (coefficients.size() == 1) {
    const Numbers& sos = coefficients[0];
    for (std::size_t k = 3; k < sos.size(); k += 6) {
      if (sos[k] == 1.0) continue;
      core::fail(request.function,
                 "sos[:, 3] should be all ones, but that of section {} is not; divide each row by "
                 "its a0{}",
                 k / 6, sos.size() == 12 ? ba_advice : "");
    }
    return sos;
  }
  sections_of(request, coefficients);
  const std::int64_t length = request.shape.back();
  Numbers section(2 * length);
  std::ranges::copy(coefficients[0], section.begin());
  std::ranges::copy(coefficients[1], section.begin() + length);
  return section;
}

Numbers poles_alone(const TableRequest& request, const std::vector<Numbers>& coefficients) {
  return whole_sections(request, {{coefficients[1].front()}, coefficients[1]});
}

Numbers zeros_alone(const TableRequest& request, const std::vector<Numbers>& coefficients) {
  const std::vector<Wide> b = sections_of(request, coefficients).front().b;
  Numbers taps(b.size());
  std::ranges::transform(b, taps.begin(), [](Wide tap) { return std::complex<double>(tap); });
  return taps;
}

Filtered recur(const Array& sections, const Array& x, int axis, std::optional<Array> state) {
  if (state) state = moveaxis(swapaxes(*state, 0, axis + 1), 0, -1);
  const auto [y, last] = graph::recurrence(x, sections, axis, state);
  return {y, swapaxes(moveaxis(last, -1, 0), 0, axis + 1)};
}

// The state adds to the first outputs, and the next state is what lies beyond the last.
Filtered convolve_from(const Filter& filter, const Array& x, int axis,
                       const std::optional<Array>& state) {
  // Direct sums keep a NaN from reaching backwards, which a recursive filter promises.
  constexpr std::int64_t most_direct_taps = 512;
  const Array& taps = *filter.taps;
  const Method method =
      filter.sections || taps.size() <= most_direct_taps ? Method::direct : Method::automatic;
  const auto outputs = [&](std::int64_t start, std::int64_t length) {
    const std::vector<Span> span = {{axis, start, length}};
    const Array y =
        convolve_spans(filter.function, x, ops::along(taps, axis, x.ndim()), span, method);
    return state ? y + excerpt(ops::as_type((*state)[0], y.dtype()), span) : y;
  };
  const std::int64_t n = x.shape()[axis];
  if (!state) return {outputs(0, n), {}};
  return {outputs(0, n), expand_dims(ops::as_type(outputs(n, taps.size() - 1), state->dtype()), 0)};
}

std::vector<Array> pass_formula(const Filter& filter, const Pass& pass, const Array& x,
                                const std::optional<Array>& state) {
  const Array samples = ops::as_type(x, pass.dtype);
  if (!state) return {run_filter(filter, samples, pass.axis, {}).y};
  const Array wide = ops::as_type(state->to(x.device()), backend::wide_type(pass.dtype));
  const auto [y, zf] = run_filter(filter, samples, pass.axis, wide);
  return {y, graph::cast(zf, pass.state_dtype)};
}

}  // namespace

Filter make_filter(const Coefficients& coefficients, DType dtype, Device device) {
  const std::int64_t length = coefficients.order() + 1;
  const std::int64_t poles = coefficients.a().size() - 1;
  const auto taps = [&](DType precision) {
    return coefficients.table(zeros_alone, {length}, precision, device);
  };
  const auto sections = [&](graph::TableMaker make, std::int64_t section_length) {
    return coefficients.table(make, {coefficients.sections(), 2, section_length}, float64,
                              Device::cpu());
  };
  if (poles == 0) return {coefficients.function(), taps(dtype), {}};
  // A recurrence's cost may grow as the square of its order, so many more zeros than poles are
  // applied apart. That is in double precision, as the poles amplify the rounding between the two.
  constexpr std::int64_t most_zeros = 8;
  if (coefficients.order() > std::max(most_zeros, 2 * poles)) {
    return {coefficients.function(), taps(float64), sections(poles_alone, poles + 1)};
  }
  return {coefficients.function(), {}, sections(whole_sections, length)};
}

int check_signal(const Coefficients& coefficients, const Array& x, int axis) {
  const std::string_view function = coefficients.function();
  coefficients.check_can_join(x);
  if (x.ndim() == 0 || x.ndim() == max_ndim) {  // A state has one axis more.
    core::fail(function, "x has {} axes, but must have from 1 to {}", x.ndim(), max_ndim - 1);
  }
  return core::check_axis(function, x, axis);
}

Shape state_shape(const Coefficients& coefficients, const Array& x, int axis) {
  Shape shape = x.shape();
  shape[axis] = coefficients.order();
  shape.insert(shape.begin(), coefficients.sections());
  return shape;
}

Array checked_state(const Coefficients& coefficients, const Array& zi, const Array& x, int axis,
                    bool stretches) {
  core::check_can_join(coefficients.function(), x, zi);
  const Shape shape = state_shape(coefficients, x, axis);
  const int hidden = coefficients.are_sections() ? 0 : 1;  // lfilter's has no axis of sections.
  bool fits = zi.ndim() + hidden == std::ssize(shape);
  for (int k = hidden; fits && k < std::ssize(shape); ++k) {
    const std::int64_t length = zi.shape()[k - hidden];
    fits = length == shape[k] || (stretches && length == 1 && k != 0 && k != axis + 1);
  }
  if (!fits) {
    core::fail(coefficients.function(),
               "Invalid zi shape {}; for x of shape {} along axis {}, this filter's state has "
               "shape {}",
               core::format_shape(zi.shape()), core::format_shape(x.shape()), axis,
               core::format_shape(std::span(shape).subspan(hidden)));
  }
  return broadcast_to(zi, shape);
}

Filtered run_filter(const Filter& filter, const Array& x, int axis,
                    const std::optional<Array>& state) {
  if (x.size() == 0) return {copy(x), state.value_or(Array())};
  if (!filter.taps) return recur(*filter.sections, x, axis, state);
  if (!filter.sections) return convolve_from(filter, x, axis, state);

  const Array wide = ops::as_type(x, backend::wide_type(x.dtype()));
  const Filtered zeros = convolve_from(filter, wide, axis, state);
  const Filtered poles = recur(*filter.sections, zeros.y, axis, {});
  const Array y = ops::as_type(poles.y, x.dtype());
  if (!state) return {y, {}};
  return {y, zeros.zf + excerpt(poles.zf, {{axis + 1, 0, filter.taps->size() - 1}})};
}

Filtered filter_once(const Filter& filter, const Pass& pass, const Array& x,
                     const std::optional<Array>& state) {
  const std::vector<Array> results = prepared_filter(pass_formula, filter, pass, x, state);
  return {results.front(), results.back()};
}

Filtered filter_forwards(const Coefficients& coefficients, const Array& x,
                         const std::optional<Array>& zi, const FilterOptions& options) {
  const int axis = check_signal(coefficients, x, options.axis);
  const std::vector<Array> signals = {x, zi.value_or(x)};
  const DType dtype = coefficients.result_type(signals, options.dtype);
  const Filter filter = make_filter(coefficients, dtype, x.device());
  if (!zi) return filter_once(filter, {axis, dtype, dtype}, x, {});

  const Array state = checked_state(coefficients, *zi, x, axis, !coefficients.are_sections());
  const DType state_dtype = result_type(dtype, coefficients.result_type(signals));
  const auto [y, zf] = filter_once(filter, {axis, dtype, state_dtype}, x, state);
  return {y, coefficients.are_sections() ? zf : zf[0]};
}

}  // namespace cisoid::signal
