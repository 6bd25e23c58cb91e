#include "cisoid/peak_properties.hpp"

#include "cisoid/warning.hpp"
#include "signal/peaks/peak_checks.hpp"
#include "signal/peaks/peak_operands.hpp"

namespace cisoid {
namespace {

using Positions = std::vector<std::int64_t>;

void check_positions(std::string_view function, std::string_view argument, const Array& values) {
  signal::check_real_line(function, argument, values);
  if (is_inexact(values.dtype()) && values.size() != 0) {
    core::fail<DTypeError>(function, "{} is {}, but must hold integers", argument,
                           name(values.dtype()));
  }
}

void check_prominence_data(std::string_view function, const PeakProminences& data,
                           const Array& peaks) {
  signal::check_real_line(function, "prominences", data.prominences);
  check_positions(function, "left_bases", data.left_bases);
  check_positions(function, "right_bases", data.right_bases);
  for (const Array& values : {data.prominences, data.left_bases, data.right_bases}) {
    if (values.size() == peaks.size()) continue;
    core::fail(function, "an array of prominence_data has {} values, but there are {} peaks",
               values.size(), peaks.size());
  }
}

Positions read_positions(std::string_view function, std::string_view argument, const Array& values,
                         const Array& x) {
  Positions positions = values.to_vector<std::int64_t>();
  for (const std::int64_t position : positions) {
    if (position >= 0 && position < x.size()) continue;
    core::fail(function, "{} holds {}, which is not a valid index for x's {} samples", argument,
               position, x.size());
  }
  return positions;
}

// The device says only that some position is wrong, so the host finds which.
void report(std::string_view function, std::string_view measure, const math::PeakFaults& faults,
            const Array& x, const Array& peaks, const std::optional<PeakProminences>& data) {
  if (faults.is_out_of_place) {
    const Positions tops = read_positions(function, "peaks", peaks, x);
    const Positions left =
        data ? read_positions(function, "left_bases", data->left_bases, x) : tops;
    const Positions right =
        data ? read_positions(function, "right_bases", data->right_bases, x) : tops;
    for (std::size_t k = 0; k < tops.size(); ++k) {
      if (left[k] <= tops[k] && tops[k] <= right[k]) continue;
      core::fail(function, "the peak at {} must lie between its bases, {} and {}", tops[k], left[k],
                 right[k]);
    }
  }
  if (!faults.has_zero) return;
  warn({fmt::format("{}: some peaks have a {} of 0", function, measure), Warning::Subject::result});
}

}  // namespace

PeakProminences peak_prominences(const Array& x, const Array& peaks,
                                 const PeakProminencesOptions& options) {
  constexpr std::string_view function = "peak_prominences";
  signal::check_peak_search(function, x, options.wlen);
  check_positions(function, "peaks", peaks);
  signal::PeakOperands operands(function, x, options.wlen, 0);
  operands.search.measures_prominences = true;
  const std::int64_t count = peaks.size();
  const math::GivenPeaks given = {count, operands.read<std::int64_t>(peaks), nullptr, nullptr,
                                  nullptr};
  math::PeakColumns columns{};
  PeakProminences result = {operands.allocate(count, columns.prominences),
                            operands.allocate(count, columns.left_bases),
                            operands.allocate(count, columns.right_bases)};
  report(function, "prominence", operands.measure(given, columns), x, peaks, std::nullopt);
  return result;
}

PeakWidths peak_widths(const Array& x, const Array& peaks, const PeakWidthsOptions& options) {
  constexpr std::string_view function = "peak_widths";
  const std::optional<PeakProminences>& data = options.prominence_data;
  const std::optional<double> wlen = data ? std::nullopt : options.wlen;
  signal::check_peak_search(function, x, wlen, options.rel_height);
  check_positions(function, "peaks", peaks);
  if (data) check_prominence_data(function, *data, peaks);
  signal::PeakOperands operands(function, x, wlen, options.rel_height);
  operands.search.measures_prominences = !data;
  operands.search.measures_widths = true;
  const std::int64_t count = peaks.size();
  math::GivenPeaks given = {count, operands.read<std::int64_t>(peaks), nullptr, nullptr, nullptr};
  if (data) {
    given.prominences = operands.read<double>(data->prominences);
    given.left_bases = operands.read<std::int64_t>(data->left_bases);
    given.right_bases = operands.read<std::int64_t>(data->right_bases);
  }
  math::PeakColumns columns{};
  PeakWidths result = {
      operands.allocate(count, columns.widths), operands.allocate(count, columns.width_heights),
      operands.allocate(count, columns.left_ips), operands.allocate(count, columns.right_ips)};
  report(function, "width", operands.measure(given, columns), x, peaks, data);
  return result;
}

}  // namespace cisoid
