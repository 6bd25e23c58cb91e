#include "cisoid/peaks.hpp"

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"
#include "signal/peaks/peak_checks.hpp"
#include "signal/peaks/peak_sweeps.hpp"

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

Array at(const Array& values, const Array& positions) {
  return take(values, positions, {.axis = 0, .mode = TakeMode::clip});
}

Array sample_at(const Array& x, const Array& positions) {
  return graph::formula([&] { return ops::as_type(at(x, positions), float64); });
}

void keep(FoundPeaks& found, const Array& mask) {
  const Array kept = nonzero(mask).front();
  found.peaks = at(found.peaks, kept);
  for (auto& [name, values] : found.properties) values = at(values, kept);
}

// Keeps the peaks at which all the named properties are within the bounds.
void keep_within(FoundPeaks& found, const PeakBounds& bounds,
                 std::initializer_list<const char*> names) {
  if (!bounds.min && !bounds.max) return;
  const auto at_peaks = [&](const Operand& bound) -> Operand {
    if (bound.array() == nullptr) return bound.scalar()->value().real();
    return bound.array()->ndim() == 0 ? *bound.array() : at(*bound.array(), found.peaks);
  };
  const Array mask = graph::formula([&] {
    Array within = ones_like(found.peaks, {.dtype = bool_});
    for (const char* name : names) {
      const Array values = ops::as_type(found.properties.at(name), float64);
      if (bounds.min) within = within && greater_equal(values, at_peaks(*bounds.min));
      if (bounds.max) within = within && less_equal(values, at_peaks(*bounds.max));
    }
    return within;
  });
  keep(found, mask);
}

// A peak is a rise whose next change is a fall.
FoundPeaks local_maxima(const Array& x, bool with_plateaus) {
  const Array before = x[Slice{0, -1}];
  const Array after = x[Slice{1}];
  const Array changes = nonzero(before != after).front();
  const Array first = changes[Slice{0, -1}];
  const Array next = changes[Slice{1}];
  const Array tops = nonzero(graph::formula([&] {
                       return at(before < after, first) && at(before > after, next);
                     })).front();
  const std::vector<Array> results = graph::formulas([&] {
    const Array left = at(first, tops) + 1;
    const Array right = at(next, tops);
    const Array middle = right_shift(left + right, 1);
    return with_plateaus ? std::vector{middle, left, right, right - left + 1} : std::vector{middle};
  });
  if (!with_plateaus) return {results[0], {}};
  return {results[0],
          {{"left_edges", results[1]}, {"right_edges", results[2]}, {"plateau_sizes", results[3]}}};
}

void add_prominences(FoundPeaks& found, signal::Samples samples, std::optional<double> wlen) {
  const auto [heights, left, right] =
      signal::measure_prominences(samples, found.peaks.to_vector<std::int64_t>(), wlen);
  const ArrayOptions beside{.device = found.peaks.device()};
  found.properties.insert({{"prominences", array(heights, beside)},
                           {"left_bases", array(left, beside)},
                           {"right_bases", array(right, beside)}});
}

void add_widths(FoundPeaks& found, signal::Samples samples, double rel_height) {
  const signal::Prominences prominences{
      found.properties.at("prominences").to_vector<double>(),
      found.properties.at("left_bases").to_vector<std::int64_t>(),
      found.properties.at("right_bases").to_vector<std::int64_t>()};
  const auto [widths, levels, left, right] = signal::measure_widths(
      samples, found.peaks.to_vector<std::int64_t>(), prominences, rel_height);
  const ArrayOptions beside{.device = found.peaks.device()};
  found.properties.insert({{"widths", array(widths, beside)},
                           {"width_heights", array(levels, beside)},
                           {"left_ips", array(left, beside)},
                           {"right_ips", array(right, beside)}});
}

}  // namespace

FoundPeaks find_peaks(const Array& x, const FindPeaksOptions& options) {
  check_arguments(x, options);
  FoundPeaks found = local_maxima(x, options.plateau_size.has_value());
  if (options.plateau_size) keep_within(found, *options.plateau_size, {"plateau_sizes"});
  if (options.height) {
    found.properties["peak_heights"] = sample_at(x, found.peaks);
    keep_within(found, *options.height, {"peak_heights"});
  }
  if (options.threshold) {
    const auto drop = [&](int step) {
      return graph::formula(
          [&] { return sample_at(x, found.peaks) - sample_at(x, found.peaks + step); });
    };
    found.properties.insert({{"left_thresholds", drop(-1)}, {"right_thresholds", drop(1)}});
    keep_within(found, *options.threshold, {"left_thresholds", "right_thresholds"});
  }
  if (options.distance) {
    const std::vector<bool> apart =
        signal::keep_apart(found.peaks.to_vector<std::int64_t>(),
                           sample_at(x, found.peaks).to_vector<double>(), *options.distance);
    keep(found, array(apart, {.device = x.device()}));
  }
  if (!options.prominence && !options.width) return found;

  const std::vector<double> samples = x.to_vector<double>();
  add_prominences(found, samples, options.wlen);
  if (options.prominence) keep_within(found, *options.prominence, {"prominences"});
  if (options.width) {
    add_widths(found, samples, options.rel_height);
    keep_within(found, *options.width, {"widths"});
  }
  return found;
}

}  // namespace cisoid
