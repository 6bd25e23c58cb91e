// One pass of a filter along an axis, from a state to a state.
//
// A state here is sosfilt's: the sections on a new first axis, and the order in place of time. It
// is in double precision, since rounding it to single would ruin a filter with slow poles.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cisoid/iir.hpp"
#include "graph/run/prepared.hpp"
#include "signal/iir/coefficients.hpp"

namespace cisoid::signal {

// A convolution, a recurrence, or the one and then the other.
struct Filter {
  std::string_view function;
  std::optional<Array> taps;      // On the signal's device.
  std::optional<Array> sections;  // As graph::recurrence takes them.
};

// For signals of a floating-point type on a device. It checks the coefficients' values.
Filter make_filter(const Coefficients& coefficients, DType dtype, Device device);

// Returns the axis counted from the front.
int check_signal(const Coefficients& coefficients, const Array& x, int axis);

Shape state_shape(const Coefficients& coefficients, const Array& x, int axis);

// A caller's zi, checked, as a state for x; its type and device are still its own. If `stretches`,
// it may have one element for all the channels along an axis.
Array checked_state(const Coefficients& coefficients, const Array& zi, const Array& x, int axis,
                    bool stretches);

// Inside a formula. x is of the filter's type. zf is set only if there is an initial state.
Filtered run_filter(const Filter& filter, const Array& x, int axis,
                    const std::optional<Array>& state);

struct Pass {
  int axis;
  DType dtype;
  DType state_dtype;
};

// The same, anywhere, for an x and a state of any type.
Filtered filter_once(const Filter& filter, const Pass& pass, const Array& x,
                     const std::optional<Array>& state);

// lfilter or sosfilt, whose states have SciPy's shapes.
Filtered filter_forwards(const Coefficients& coefficients, const Array& x,
                         const std::optional<Array>& zi, const FilterOptions& options);

template <typename Parameters>
using FilterFormula = std::vector<Array> (*)(const Filter& filter, const Parameters& parameters,
                                             const Array& x, const std::optional<Array>& state);

// graph::prepared, for a formula some of whose arrays may be absent.
template <typename Parameters>
std::vector<Array> prepared_filter(FilterFormula<Parameters> body, const Filter& filter,
                                   const Parameters& parameters, const Array& x,
                                   const std::optional<Array>& state) {
  core::Key key(reinterpret_cast<std::uintptr_t>(body), parameters);
  std::vector<Array> inputs = {x};
  for (const std::optional<Array>* part : {&filter.taps, &filter.sections, &state}) {
    key.add(part->has_value());
    if (*part) inputs.push_back(**part);
  }
  return graph::run_prepared(std::move(key), inputs, [&](graph::Inputs traced) {
    auto next = traced.begin() + 1;
    const auto like = [&](const std::optional<Array>& part) {
      return part ? std::optional(*next++) : std::nullopt;
    };
    const Filter traced_filter{filter.function, like(filter.taps), like(filter.sections)};
    return body(traced_filter, parameters, traced.front(), like(state));
  });
}

}  // namespace cisoid::signal
