#include "signal/iir/zero_phase.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

using graph::Numbers;

struct BothWays {
  int axis;
  DType dtype;
  PadType padtype;
  std::int64_t padlen;
};

// Three times the length of b and a, if the sections were multiplied out.
std::int64_t default_padlen(const Numbers& sos) {
  std::int64_t zeros = 0;
  std::int64_t poles = 0;
  for (std::size_t k = 0; k < sos.size(); k += 6) {
    zeros += sos[k + 2] == 0.0 ? 1 : 2;
    poles += sos[k + 5] == 0.0 ? 1 : 2;
  }
  return 3 * (std::max(zeros, poles) + 1);
}

Numbers steady_state_for_padlen(const graph::TableRequest& request,
                                const std::vector<Numbers>& coefficients) {
  if (default_padlen(coefficients[0]) != request.parameters[0]) {
    core::fail(request.function,
               "the filter's order has changed since this call was prepared, and with it the "
               "default padlen; give padlen, or prepare the call again");
  }
  return steady_state(request, coefficients);
}

Array first_sample(const Array& x, int axis) { return slice(x, {0, 1}, axis); }

// The samples that go before x.
Array lead_in(const BothWays& ways, const Array& x) {
  const Array mirrored = slice(x, {ways.padlen, 0, -1}, ways.axis);
  const Array end = first_sample(x, ways.axis);
  if (ways.padtype == PadType::even) return mirrored;
  return ways.padtype == PadType::odd ? 2 * end - mirrored : broadcast_to(end, mirrored.shape());
}

std::vector<Array> both_ways_formula(const Filter& filter, const BothWays& ways, const Array& input,
                                     const std::optional<Array>& steady) {
  const int axis = ways.axis;
  const Array x = ops::as_type(input, ways.dtype);
  const std::int64_t n = x.shape()[axis];
  const auto reversed = [&](const Array& samples) { return flip(samples, axis); };
  const auto run = [&](const Array& samples, const Array& state) {
    return run_filter(filter, samples, axis, state);
  };
  const auto settled_on = [&](const Array& samples) {
    Shape shape(x.ndim() + 1, 1);
    shape[0] = steady->shape()[0];
    shape[axis + 1] = steady->shape()[1];
    return reshape(*steady, shape) * first_sample(samples, axis);
  };
  const auto there_and_back = [&](const Array& samples, const Array& state) {
    // Stored once and whole, or the pass would store its last sample apart as well.
    const Array back = reversed(graph::stored(run(samples, state).y));
    return reversed(run(back, settled_on(back)).y);
  };
  if (ways.padlen == 0) return {there_and_back(x, settled_on(x))};

  const std::int64_t pad = ways.padlen;
  const Array before = lead_in(ways, x);
  const Array after = reversed(lead_in(ways, reversed(x)));
  // Samples load fastest with nothing around them, so the pads are filtered apart unless three more
  // steps would cost more. On two CPU cores they take 7 us, and save 1 to 3 ns a sample.
  constexpr std::int64_t many_samples = 4096;
  if (filter.taps || x.size() < many_samples) {
    const auto placed = [&](const Array& piece, std::int64_t start) {
      return excerpt(piece, {{axis, -start, n + 2 * pad}});
    };
    const Array whole = placed(before, 0) + placed(x, pad) + placed(after, pad + n);
    return {slice(there_and_back(whole, settled_on(before)), {pad, pad + n}, axis)};
  }
  const Filtered forwards = run(x, run(before, settled_on(before)).zf);
  const Array turn = reversed(graph::stored(run(after, forwards.zf).y));
  const Array back = reversed(graph::stored(forwards.y));
  return {reversed(run(back, run(turn, settled_on(turn)).zf).y)};
}

}  // namespace

Array filter_both_ways(const Coefficients& coefficients, const Array& x,
                       const SosfiltfiltOptions& options) {
  const std::string_view function = coefficients.function();
  const int axis = check_signal(coefficients, x, options.axis);
  const DType dtype = coefficients.result_type({x}, options.dtype);
  const Filter filter = make_filter(coefficients, dtype, x.device());

  std::int64_t padlen =
      options.padtype ? options.padlen.value_or(3 * (coefficients.order() + 1)) : 0;
  Array steady;
  if (coefficients.are_sections() && options.padtype && !options.padlen) {
    padlen = default_padlen(graph::current_values(coefficients.b()));
    steady = coefficients.table(steady_state_for_padlen, {coefficients.sections(), 2}, float64,
                                x.device(), {padlen});
  } else {
    steady = coefficients.steady_state(x.device());
  }
  if (padlen < 0) core::fail(function, "padlen is {}, but must not be negative", padlen);
  if (x.shape()[axis] <= padlen) {
    core::fail(function,
               "x has {} samples along axis {}, but must be longer than padlen, which is {}; use a "
               "longer x, a lower order or a smaller padlen",
               x.shape()[axis], axis, padlen);
  }
  const BothWays ways{axis, dtype, options.padtype.value_or(PadType::odd), padlen};
  return prepared_filter(both_ways_formula, filter, ways, x, steady).front();
}

}  // namespace cisoid::signal
