#include "cisoid/peaks.hpp"

#include <algorithm>

#include "binding/binding.hpp"
#include "cisoid/extrema.hpp"
#include "cisoid/peak_properties.hpp"
#include "cisoid/peaks_cwt.hpp"

namespace cisoid::python {

// As in SciPy, anything of length 2 is both bounds, and anything else the lower.
template <>
PeakBounds Parser<PeakBounds>::parse(Call& call, const Argument& argument) {
  if (!is_sequence(argument.object) || nb::len(argument.object) != 2) {
    return Parser<Operand>::parse(call, argument);
  }
  using Bound = std::optional<Operand>;
  const auto [least, most] = Parser<std::pair<Bound, Bound>>::parse(call, argument);
  return {least, most};
}

template <>
PeakProminences Parser<PeakProminences>::parse(Call& call, const Argument& argument) {
  const nb::tuple items = is_sequence(argument.object) ? nb::tuple(argument.object) : nb::tuple();
  if (items.size() != 3) refuse(call, argument, "the three arrays that peak_prominences gives");
  const auto item = [&](int k) { return call.unmoved_input({items_of(items)[k], argument.name}); };
  return {item(0), item(1), item(2)};
}

// Python calls the user's function, and passes each width with its wavelet.
template <>
Wavelet Parser<Wavelet>::parse(Call& call, const Argument& argument) {
  if (argument.object.is_none()) return {};
  using Table = std::vector<std::pair<double, Array>>;
  return [table = Parser<Table>::parse(call, argument)](double /*points*/, double width) {
    return std::ranges::find(table, width, &Table::value_type::first)->second;
  };
}

namespace {

// It becomes a dict, with its entries in this order.
struct Properties : std::vector<std::pair<std::string, Array>> {
  using mapped_type = Array;
};

std::pair<Array, Properties> find_peaks_in_order(const Array& x, const FindPeaksOptions& options) {
  const FoundPeaks found = find_peaks(x, options);
  Properties ordered;
  for (const char* name : {"plateau_sizes", "left_edges", "right_edges", "peak_heights",
                           "left_thresholds", "right_thresholds", "prominences", "left_bases",
                           "right_bases", "widths", "width_heights", "left_ips", "right_ips"}) {
    const auto entry = found.properties.find(name);
    if (entry != found.properties.end()) ordered.emplace_back(*entry);
  }
  return {found.peaks, ordered};
}

}  // namespace

CISOID_BIND(signal) {
  def(module, "find_peaks", "x", find_peaks_in_order);
  def(module, "find_peaks_cwt", "vector widths", find_peaks_cwt);
  def(module, "peak_prominences", "x peaks", peak_prominences, {.unmoved = "peaks"});
  def(module, "peak_widths", "x peaks", peak_widths, {.unmoved = "peaks"});
  def(module, "argrelextrema", "data comparator", argrelextrema, {.whole = "order"});
  def(module, "argrelmax", "data", argrelmax, {.whole = "order"});
  def(module, "argrelmin", "data", argrelmin, {.whole = "order"});
}

}  // namespace cisoid::python
