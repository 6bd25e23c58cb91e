#include "cisoid/peaks.hpp"

#include <algorithm>
#include <cmath>

#include "core/check.hpp"
#include "core/layout.hpp"
#include "signal/peaks/peak_checks.hpp"
#include "signal/peaks/peak_operands.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "find_peaks";

void check_bounds(const Array& x, std::string_view argument,
                  const std::optional<PeakBounds>& bounds) {
  if (!bounds) return;
  for (const std::optional<Operand>& bound : {bounds->min, bounds->max}) {
    if (!bound) continue;
    if (is_complex(ops::own_type(*bound))) {
      core::fail<DTypeError>(function, "{} is complex, but must be real", argument);
    }
    const Array* values = bound->array();
    if (values == nullptr) continue;
    if (values->ndim() != 0 && values->shape() != x.shape()) {
      core::fail(function, "a bound on {} has shape {}, but must be one number or match x's {}",
                 argument, core::format_shape(values->shape()), core::format_shape(x.shape()));
    }
    core::check_same_device(function, x, *values);
  }
}

void check_arguments(const Array& x, const FindPeaksOptions& options) {
  signal::check_peak_search(function, x, options.wlen, options.rel_height);
  if (options.distance && !(*options.distance >= 1)) {
    core::fail(function, "distance is {}, but must be 1 or more", *options.distance);
  }
  check_bounds(x, "height", options.height);
  check_bounds(x, "threshold", options.threshold);
  check_bounds(x, "prominence", options.prominence);
  check_bounds(x, "width", options.width);
  check_bounds(x, "plateau_size", options.plateau_size);
}

math::PeakLimit limit_of(signal::PeakOperands& operands, const std::optional<Operand>& bound) {
  if (!bound) return {};
  const Array* values = bound->array();
  if (values == nullptr) return {true, bound->scalar()->value().real(), nullptr};
  if (values->ndim() == 0) return {true, values->item<double>(), nullptr};
  return {true, 0, operands.read<double>(*values)};
}

math::PeakRange range_of(signal::PeakOperands& operands, const std::optional<PeakBounds>& bounds) {
  if (!bounds) return {};
  return {limit_of(operands, bounds->min), limit_of(operands, bounds->max)};
}

}  // namespace

FoundPeaks find_peaks(const Array& x, const FindPeaksOptions& options) {
  check_arguments(x, options);
  signal::PeakOperands operands(function, x, options.wlen, options.rel_height);
  math::PeakSearch& search = operands.search;
  search.plateau_size = range_of(operands, options.plateau_size);
  search.height = range_of(operands, options.height);
  search.threshold = range_of(operands, options.threshold);
  search.distance = static_cast<math::Int64>(
      std::min(std::ceil(options.distance.value_or(1)), static_cast<double>(x.size())));
  search.prominence = range_of(operands, options.prominence);
  search.width = range_of(operands, options.width);
  search.measures_prominences = options.prominence || options.width;
  search.measures_widths = options.width.has_value();

  FoundPeaks found;
  operands.find([&](std::int64_t count) {
    math::PeakColumns columns{};
    found.peaks = operands.allocate(count, columns.peaks);
    const auto add = [&](bool is_wanted, const char* name, auto*& column) {
      if (is_wanted) found.properties.emplace(name, operands.allocate(count, column));
    };
    add(options.plateau_size.has_value(), "plateau_sizes", columns.plateau_sizes);
    add(options.plateau_size.has_value(), "left_edges", columns.left_edges);
    add(options.plateau_size.has_value(), "right_edges", columns.right_edges);
    add(options.height.has_value(), "peak_heights", columns.peak_heights);
    add(options.threshold.has_value(), "left_thresholds", columns.left_thresholds);
    add(options.threshold.has_value(), "right_thresholds", columns.right_thresholds);
    add(search.measures_prominences, "prominences", columns.prominences);
    add(search.measures_prominences, "left_bases", columns.left_bases);
    add(search.measures_prominences, "right_bases", columns.right_bases);
    add(search.measures_widths, "widths", columns.widths);
    add(search.measures_widths, "width_heights", columns.width_heights);
    add(search.measures_widths, "left_ips", columns.left_ips);
    add(search.measures_widths, "right_ips", columns.right_ips);
    return columns;
  });
  return found;
}

}  // namespace cisoid
