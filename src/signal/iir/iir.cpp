#include "cisoid/iir.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/filter_forms.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"
#include "signal/common/operands.hpp"
#include "signal/iir/zero_phase.hpp"

namespace cisoid {
namespace {

using signal::Coefficients;

// The numerator of 1 / divisor. As a table, it checks a divisor that is traced too.
graph::Numbers inverse_numerator(const graph::TableRequest& request,
                                 const std::vector<graph::Numbers>& divisor) {
  if (divisor[0][0] == 0.0) {
    core::fail(request.function, "divisor[0] is 0; remove the divisor's leading zeros");
  }
  return {1};
}

Array steady_state(const Coefficients& coefficients, const StateOptions& options) {
  const DType dtype = coefficients.result_type({}, options.dtype);
  const Array states = coefficients.steady_state(coefficients.device());
  return astype(coefficients.are_sections() ? states : states[0], dtype);
}

// b and a after their first terms, which weigh the earlier inputs and outputs.
graph::Numbers past_weights(const graph::TableRequest& request,
                            const std::vector<graph::Numbers>& coefficients) {
  const auto [b, a] = signal::sections_of(request, coefficients).front();
  graph::Numbers weights;
  for (std::size_t k = 1; k < b.size(); ++k) weights.emplace_back(b[k]);
  for (std::size_t k = 1; k < a.size(); ++k) weights.emplace_back(a[k]);
  return weights;
}

}  // namespace

Array sosfilt(const Array& sos, const Array& x, const FilterOptions& options) {
  return signal::filter_forwards({"sosfilt", sos}, x, {}, options).y;
}

Filtered sosfilt(const Array& sos, const Array& x, const Array& zi, const FilterOptions& options) {
  return signal::filter_forwards({"sosfilt", sos}, x, zi, options);
}

Array lfilter(const Array& b, const Array& a, const Array& x, const FilterOptions& options) {
  return signal::filter_forwards({"lfilter", b, a}, x, {}, options).y;
}

Filtered lfilter(const Array& b, const Array& a, const Array& x, const Array& zi,
                 const FilterOptions& options) {
  return signal::filter_forwards({"lfilter", b, a}, x, zi, options);
}

Array sosfilt_zi(const Array& sos, const StateOptions& options) {
  return steady_state({"sosfilt_zi", sos}, options);
}

Array lfilter_zi(const Array& b, const Array& a, const StateOptions& options) {
  return steady_state({"lfilter_zi", b, a}, options);
}

Array lfiltic(const Array& b, const Array& a, const Array& y, const LfilticOptions& options) {
  constexpr std::string_view function = "lfiltic";
  const Coefficients coefficients(function, b, a);
  const Array x = options.x.value_or(y);
  if (y.ndim() != 1 || x.ndim() != 1) {
    core::fail(function, "{} has shape {}, but must be 1-D", y.ndim() != 1 ? "y" : "x",
               core::format_shape((y.ndim() != 1 ? y : x).shape()));
  }
  core::check_can_join(function, y, x);
  coefficients.check_can_join(y);
  const DType dtype = coefficients.result_type({y, x}, options.dtype);
  const std::int64_t order = coefficients.order();
  const Array weights = coefficients.table(past_weights, {2, order}, float64, y.device());

  return graph::formula([&] {
    const auto lagged_sums = [&](const Array& taps, const Array& past) {
      const Array latest = past[Slice{0, order}].to(y.device());
      return signal::convolve_spans(function, taps, flip(latest), {{0, latest.size() - 1, order}},
                                    Method::direct);
    };
    const Array fed_back = lagged_sums(weights[1], y);
    return astype(options.x ? lagged_sums(weights[0], x) - fed_back : 0 - fed_back, dtype);
  });
}

Array sosfiltfilt(const Array& sos, const Array& x, const SosfiltfiltOptions& options) {
  return signal::filter_both_ways({"sosfiltfilt", sos}, x, options);
}

Array filtfilt(const Array& b, const Array& a, const Array& x, const FiltfiltOptions& options) {
  const Coefficients coefficients("filtfilt", b, a);
  if (options.method == EdgeMethod::gust) {
    return signal::filter_by_gustafsson(coefficients, x, options);
  }
  return signal::filter_both_ways(coefficients, x,
                                  {options.axis, options.padtype, options.padlen, options.dtype});
}

Deconvolved deconvolve(const Array& signal, const Array& divisor,
                       const DeconvolveOptions& options) {
  constexpr std::string_view function = "deconvolve";
  for (const auto& [argument, x] : {std::pair("signal", signal), std::pair("divisor", divisor)}) {
    if (x.ndim() <= 1 && x.size() != 0) continue;
    core::fail(function, "{} has shape {}, but must be 1-D and not empty", argument,
               core::format_shape(x.shape()));
  }
  const Array x = ravel(signal);
  const Array one = graph::host_table([](const auto&, const auto&) { return graph::Numbers{1}; },
                                      {{}, {1}, float64}, {}, Device::cpu());
  const Coefficients inverse(function, one, divisor);
  inverse.check_can_join(x);
  const DType dtype = inverse.result_type({x}, options.dtype);
  const std::int64_t terms = x.size() - divisor.size() + 1;
  if (terms < 1)
    return {astype(x[Slice{0, 0}], dtype), astype(x, options.dtype ? dtype : x.dtype())};

  const std::vector<Array> results = graph::formulas([&] {
    // Terms of the divisor past the quotient's length never reach it.
    const Array a = ravel(inverse.a())[Slice{0, terms}];
    const Array b = graph::host_table(inverse_numerator, {std::string(function), {1}, float64}, {a},
                                      Device::cpu());
    const Coefficients reaching(function, b, a);
    const Array quotient =
        signal::filter_forwards(reaching, x[Slice{0, terms}], {}, {.dtype = dtype}).y;
    const Array taps = signal::at_precision(ravel(divisor).to(x.device()), dtype);
    const std::vector<signal::Span> all = {{0, 0, x.size()}};
    const Method method = signal::resolve_auto(Method::automatic, quotient, taps, all);
    return std::vector{
        quotient, astype(x, dtype) - signal::convolve_spans(function, quotient, taps, all, method)};
  });
  return {results[0], results[1]};
}

Array lfilter(const Ba& filter, const Array& x, const FilterOptions& options) {
  return lfilter(filter.b, filter.a, x, options);
}

Filtered lfilter(const Ba& filter, const Array& x, const Array& zi, const FilterOptions& options) {
  return lfilter(filter.b, filter.a, x, zi, options);
}

Array lfilter_zi(const Ba& filter, const StateOptions& options) {
  return lfilter_zi(filter.b, filter.a, options);
}

Array filtfilt(const Ba& filter, const Array& x, const FiltfiltOptions& options) {
  return filtfilt(filter.b, filter.a, x, options);
}

Array sosfilt(const Zpk& filter, const Array& x, const FilterOptions& options) {
  return sosfilt(zpk2sos(filter), x, options);
}

Array sosfiltfilt(const Zpk& filter, const Array& x, const SosfiltfiltOptions& options) {
  return sosfiltfilt(zpk2sos(filter), x, options);
}

}  // namespace cisoid
