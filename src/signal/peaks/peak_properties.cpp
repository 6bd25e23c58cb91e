#include "cisoid/peak_properties.hpp"

#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/warning.hpp"
#include "signal/peaks/peak_checks.hpp"
#include "signal/peaks/peak_sweeps.hpp"

namespace cisoid {
namespace {

using signal::Positions;

Positions read_positions(std::string_view function, std::string_view argument, const Array& values,
                         const Array& x) {
  signal::check_real_line(function, argument, values);
  if (is_inexact(values.dtype()) && values.size() != 0) {
    core::fail<DTypeError>(function, "{} is {}, but must hold integers", argument,
                           name(values.dtype()));
  }
  Positions positions = values.to_vector<std::int64_t>();
  const std::int64_t n = x.size();
  for (const std::int64_t position : positions) {
    if (position >= 0 && position < n) continue;
    core::fail(function, "{} holds {}, which is not a valid index for x's {} samples", argument,
               position, n);
  }
  return positions;
}

signal::Prominences read_prominences(const PeakProminences& given, const Positions& peaks,
                                     const Array& x) {
  constexpr std::string_view function = "peak_widths";
  signal::check_real_line(function, "prominences", given.prominences);
  signal::Prominences data{given.prominences.to_vector<double>(),
                           read_positions(function, "left_bases", given.left_bases, x),
                           read_positions(function, "right_bases", given.right_bases, x)};
  for (const std::size_t size : {data.heights.size(), data.left.size(), data.right.size()}) {
    if (size == peaks.size()) continue;
    core::fail(function, "an array of prominence_data has {} values, but there are {} peaks", size,
               peaks.size());
  }
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    if (data.left[k] <= peaks[k] && peaks[k] <= data.right[k]) continue;
    core::fail(function, "the peak at {} must lie between its bases, {} and {}", peaks[k],
               data.left[k], data.right[k]);
  }
  return data;
}

void warn_of_zeros(std::string_view function, std::string_view measure, signal::Samples values) {
  if (std::ranges::find(values, 0.0) == values.end()) return;
  warn({fmt::format("{}: some peaks have a {} of 0", function, measure), Warning::Subject::result});
}

}  // namespace

PeakProminences peak_prominences(const Array& x, const Array& peaks,
                                 const PeakProminencesOptions& options) {
  constexpr std::string_view function = "peak_prominences";
  signal::check_peak_search(function, x, options.wlen);
  const Positions positions = read_positions(function, "peaks", peaks, x);
  const auto [heights, left, right] =
      signal::measure_prominences(x.to_vector<double>(), positions, options.wlen);
  warn_of_zeros(function, "prominence", heights);
  const ArrayOptions beside_x{.device = x.device()};
  return {array(heights, beside_x), array(left, beside_x), array(right, beside_x)};
}

PeakWidths peak_widths(const Array& x, const Array& peaks, const PeakWidthsOptions& options) {
  constexpr std::string_view function = "peak_widths";
  const std::optional<PeakProminences>& given = options.prominence_data;
  signal::check_peak_search(function, x, given ? std::nullopt : options.wlen, options.rel_height);
  const Positions positions = read_positions(function, "peaks", peaks, x);
  const std::vector<double> samples = x.to_vector<double>();
  const signal::Prominences prominences =
      given ? read_prominences(*given, positions, x)
            : signal::measure_prominences(samples, positions, options.wlen);
  const auto [widths, levels, left, right] =
      signal::measure_widths(samples, positions, prominences, options.rel_height);
  warn_of_zeros(function, "width", widths);
  const ArrayOptions beside_x{.device = x.device()};
  return {array(widths, beside_x), array(levels, beside_x), array(left, beside_x),
          array(right, beside_x)};
}

}  // namespace cisoid
