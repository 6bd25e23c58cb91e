#include "io/table/axis.hpp"

#include <algorithm>
#include <bit>

namespace cisoid::io::table {
namespace {

constexpr double epsilon = 4 * std::numeric_limits<double>::epsilon();
constexpr double max_assumed_seconds = 1e11;  // Unix time has been past this in ms since 1973.
constexpr std::int64_t telling_rows = 8;      // Fewer may rise by chance.
constexpr double growth = 100;                // The most frames for each interpolated row.

double last_place(double x, int digits) { return std::floor(std::log10(x) + 1e-13) + 1 - digits; }
double rounded(double x, int digits) { return parse_real(fmt::format("{:.{}e}", x, digits - 1)); }

}  // namespace

// Dividing by 1e-5 falls just short of 1e5.
double rate_of(double step) {
  const double tidy = rounded(1 / step, 12);
  return std::abs(tidy * step - 1) <= epsilon ? tidy : 1 / step;
}

void Axis::add(std::int64_t line, std::string_view cell) {
  const double time = parse_real(cell);
  if (count_ == 0) first_ = time;
  const double row = count_++;
  const double offset = offset_of(time);
  const double step = offset - std::exchange(span_, offset);
  if (!(step >= 0 && std::abs(first_) + span_ < 1e100) && fall_line_ == 0) fall_line_ = line;
  if (fall_line_ > 0) return;
  if (row > 0) least_ = std::min(least_, step);
  if (step > greatest_) std::tie(greatest_, greatest_line_) = std::pair(step, line);
  Tally& tally = steps_[std::bit_cast<double>(std::bit_cast<std::uint64_t>(step) >> 44 << 44)];
  if (row > 0) tally = {tally.first + 1, tally.second + step};
  for (const int side : {0, 1}) {
    auto& hull = hulls_[side];
    const auto slope = [&](auto from) {
      return (offset - from.second) / (row - from.first) * (1 - 2 * side);
    };
    while (hull.size() > 1 && slope(hull.back()) >= slope(hull.end()[-2])) hull.pop_back();
    hull.emplace_back(row, offset);
  }

  int digits = 0;
  for (std::size_t k = 0; k < cell.size() && (cell[k] | 0x20) != 'e'; ++k) {
    digits += cell[k] > '0' || (cell[k] == '0' && digits > 0);
  }
  if (digits == 0) return;
  most_digits_ = std::max(most_digits_, digits);
  finest_place_ = std::min(finest_place_, last_place(std::abs(time), digits));
}

double Axis::spread(double step) const {
  double high = -INFINITY;
  double low = INFINITY;
  for (const auto& [row, offset] : hulls_[0]) high = std::max(high, offset - row * step);
  for (const auto& [row, offset] : hulls_[1]) low = std::min(low, offset - row * step);
  return high - low;
}

Axis::Tally Axis::steps_between(double low, double high) const {
  Tally all;
  for (const auto& [size, tally] : steps_) {
    if (size > low && size <= high) all = {all.first + tally.first, all.second + tally.second};
  }
  return all;
}

std::optional<Grid> Axis::grid(const File& file, const Settings& settings, bool even) const {
  double median = 0;
  std::int64_t left = (steps_between(0, INFINITY).first + 1) / 2;
  for (auto bin = steps_.upper_bound(0); left > 0; left -= bin++->second.first) median = bin->first;
  const auto [usual_steps, usual_span] = steps_between(median / 2, 1.6 * median);
  const std::int64_t repeats = steps_between(-1, 0).first;
  const bool is_time = unit.is_sure || (unit.seconds > 0 && usual_steps >= telling_rows);
  Grid grid{.count = count_};
  if (fall_line_ > 0 || span_ == 0) {
    if (!is_time) return std::nullopt;
    if (fall_line_ > 0) fail_at(file, fall_line_, "this is no time, or comes before the last one");
    if (count_ > 1) file.fail("the times are all {}", first_);
    if (count_ == 1) set_rate(grid, settings, 0);
    return grid;
  }

  grid.step = 0;  // The spread is convex in the step, so a search by thirds finds its least.
  for (int round = 0; round < 100; ++round) {
    const double third = span_ / (count_ - 1) * std::pow(2.0 / 3, round + 1);
    if (spread(grid.step + third) >= spread(grid.step + 2 * third)) grid.step += third;
  }
  const double width = spread(grid.step);
  // Times have either a fixed number of decimals or a fixed number of digits, and may drop zeros.
  const double size = std::max(std::abs(first_), std::abs(first_ + span_));
  const double noise = size * epsilon;
  const double digit =
      std::pow(10, std::max(finest_place_, last_place(size, most_digits_))) + noise;
  const bool is_stated =
      spread(settings.step) < 0.999 * digit && settings.step * count_ > digit / 2;
  // A row that is lost or doubled can lie within half a step too. Rounding recurs, and they do not.
  const std::int64_t gaps = steps_between(1.95 * median, INFINITY).first;
  const bool is_whole = (gaps == 0 || (width <= digit && gaps > 2)) && repeats != 1;
  const bool is_even = is_stated || (is_whole && width <= std::max(grid.step, 2 * digit));

  // With no name to go by, a column must show that it is not a signal which happens to rise.
  const bool is_long = count_ >= telling_rows;
  const bool is_coarse = digit < 1 && width <= digit && (is_stated || span_ >= 8 * digit);
  const bool is_exact =
      width < grid.step / 100 && (count_ > 2 || (settings.step > 0 && is_index()));
  const bool is_axis = is_even && (is_long || is_stated || is_exact) && (repeats == 0 || is_coarse);
  const bool is_flawed_axis = is_long && 2 * repeats < count_ &&  // Not a grid's slow coordinate.
                              (4 * usual_steps >= 3 * count_ - 3 || width < span_ / 50);
  if (!is_time && unit.seconds == 0 && !is_axis && !is_flawed_axis && !even) return std::nullopt;

  // Equal steps are more likely exact than rounded: 0, 0.3, 0.6 is not 3 Hz.
  double slack = std::max(digit, std::min(2 * width, grid.step));
  if (width <= noise && !is_stated) slack = std::min(digit, 1e-4 * span_);
  if (even && !(is_even && width <= digit)) {
    const double steps = std::max<double>(std::round(span_ / usual_span * usual_steps), count_ - 1);
    if (!(steps <= growth * count_)) file.fail("the times need over {} frames a row", growth);
    grid = {.count = std::llround(steps) + 1, .step = span_ / steps, .interpolates = true};
    slack = std::min(digit, grid.step / 100);
  } else if (!is_even) {
    fail_at(file, greatest_line_,
            "the times are uneven: steps run from {:.6g} to the {:.6g} here; give --even (even in "
            "the library) to interpolate{}",
            least_, greatest_,
            is_time ? "" : ", or name the columns ch0, ch1 ... if all are channels");
  }
  set_rate(grid, settings, slack);
  return grid;
}

// The slack is how far a rounder rate may put the grid from the times.
void Axis::set_rate(Grid& grid, const Settings& settings, double slack) const {
  const auto miss = [&](double step) {
    return grid.interpolates ? std::abs(step - grid.step) * grid.count : spread(step);
  };
  const auto fits = [&](double step) { return std::isfinite(step) && miss(step) <= slack; };
  const auto is_near = [&](double step) { return std::abs(step / grid.step - 1) < 0.01; };
  const double stated = settings.step > 0 ? settings.step : NAN;
  double seconds = unit.is_assumed && first_ > max_assumed_seconds ? 0 : unit.seconds;
  bool is_count = false;
  if (seconds == 0 || unit.is_assumed) {
    for (const double size : {1e-9, 1e-6, 1e-3, 1.0}) {
      if (is_near(stated / size) || fits(stated / size)) seconds = size;
    }
    if (is_near(settings.period) && least_ != 1) seconds = 1;
    seconds = settings.unit.value_or(seconds);
    is_count = stated > 0 && least_ == 1;
    if (is_count) seconds = stated;
  }
  if (seconds > 0) grid.start_time = first_ * seconds + (is_count ? settings.start.value_or(0) : 0);
  if (seconds == 0 || grid.count < 2) return;

  // The stated rate if it fits, or else the roundest rate or step: 360 Hz, and not 359.999993.
  double step = fits(span_ / (grid.count - 1)) ? span_ / (grid.count - 1) : grid.step;
  for (int digits = 12; digits > 0; --digits) {
    const double by_rate = 1 / (rounded(1 / (grid.step * seconds), digits) * seconds);
    const double by_step = rounded(grid.step, digits);
    const double nearer = miss(by_rate) <= miss(by_step) ? by_rate : by_step;
    if (fits(nearer)) step = nearer;
  }
  grid.step = fits(stated / seconds) ? stated / seconds : step;
  grid.rate = rate_of(grid.step * seconds);
}

}  // namespace cisoid::io::table
