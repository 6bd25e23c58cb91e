#include "io/table/axis.hpp"

#include <algorithm>

namespace cisoid::io::table {
namespace {

constexpr double epsilon = 4 * std::numeric_limits<double>::epsilon();
constexpr double max_assumed_seconds = 1e11;  // Unix time has been past this in ms since 1973.
constexpr std::int64_t telling_rows = 8;      // Fewer may rise by chance.
constexpr double max_growth = 100;            // Frames for each row that is interpolated.

double rounded(double x, int digits) { return parse_real(fmt::format("{:.{}e}", x, digits - 1)); }

}  // namespace

// Dividing by 1e-5 falls just short of 1e5.
double rate_of(double step) {
  const double tidy = rounded(1 / step, 12);
  return std::abs(tidy * step - 1) <= epsilon ? tidy : 1 / step;
}

void Axis::add(std::int64_t line, std::string_view cell) {
  if (count_ == 0) first_ = parse_real(cell);
  const double row = count_++;
  const double offset = offset_of(cell);
  const double step = offset - std::exchange(span_, offset);
  if (!(step >= 0 && std::abs(first_) + span_ < 1e100) && fall_line_ == 0) fall_line_ = line;
  if (fall_line_ > 0) return;
  if (row > 0) least_ = std::min(least_, step);
  if (step > greatest_) std::tie(greatest_, greatest_line_) = std::pair(step, line);
  step > 0 ? ++steps_[std::exp2(std::round(std::log2(step) * 256) / 256)] : repeats_ += row > 0;
  for (const int side : {0, 1}) {
    auto& hull = hulls_[side];
    const auto slope = [&](auto from) {
      return (offset - from.second) / (row - from.first) * (1 - 2 * side);
    };
    while (hull.size() > 1 && slope(hull.back()) >= slope(hull.end()[-2])) hull.pop_back();
    hull.emplace_back(row, offset);
  }

  const std::string_view mantissa = cell.substr(0, cell.find_first_of("eE"));
  const std::string_view significant =
      mantissa.substr(std::min(mantissa.find_first_of("123456789"), mantissa.size()));
  if (significant.empty()) return;
  const int count = std::ranges::count_if(significant, [](char c) { return c >= '0'; });
  most_digits_ = std::max(most_digits_, count);
  finest_place_ = std::min<double>(
      finest_place_, std::floor(std::log10(std::abs(parse_real(cell))) + 1e-13) + 1 - count);
}

double Axis::spread(double step) const {
  double high = -INFINITY;
  double low = INFINITY;
  for (const auto& [row, offset] : hulls_[0]) high = std::max(high, offset - row * step);
  for (const auto& [row, offset] : hulls_[1]) low = std::min(low, offset - row * step);
  return high - low;
}

std::int64_t Axis::steps_over(double size) const {
  std::int64_t count = 0;
  for (auto bin = steps_.upper_bound(size); bin != steps_.end(); ++bin) count += bin->second;
  return count;
}

std::optional<Grid> Axis::grid(const File& file, const Settings& settings, bool even) const {
  double median = 0;
  std::int64_t left = (steps_over(0) + 1) / 2;
  for (auto bin = steps_.begin(); left > 0; left -= bin++->second) median = bin->first;
  const std::int64_t usual_steps = steps_over(median / 2) - steps_over(1.5 * median);
  const bool is_time = unit_.is_sure || (unit_.seconds && usual_steps >= telling_rows);
  Grid grid{.count = count_};
  if (fall_line_ > 0 || span_ == 0) {
    if (!is_time) return std::nullopt;
    if (fall_line_ > 0) fail_at(file, fall_line_, "this is no time, or comes before the last one");
    if (count_ > 1) file.fail("the times are all {}", first_);
    if (count_ == 1) set_rate(grid, settings, 0);
    return grid;
  }

  grid.step = 0;  // The spread is convex in the step, so a search by thirds finds its least.
  for (double range = 2 * span_ / (count_ - 1); range > grid.step * epsilon / 8 && range > 1e-300;
       range *= 2.0 / 3) {
    if (spread(grid.step + range / 3) >= spread(grid.step + 2 * range / 3)) grid.step += range / 3;
  }
  const double width = spread(grid.step);
  // Times have either a fixed number of decimals or a fixed number of digits, and may drop zeros.
  const double size = std::max(std::abs(first_), std::abs(first_ + span_));
  const double digit = std::pow(10, std::max<double>(finest_place_, std::floor(std::log10(size)) +
                                                                        1 - most_digits_)) +
                       size * epsilon;
  const double stated = settings.step.value_or(0);
  const bool is_stated = spread(stated) < 0.999 * digit && stated * count_ > digit / 2;
  // A row that is lost or doubled can lie within half a step too. Rounding recurs, and they do not.
  const std::int64_t gaps = steps_over(1.95 * median);
  const bool is_whole = (gaps == 0 || (width <= digit && gaps > 2)) && repeats_ != 1;
  const bool is_even = is_stated || (is_whole && width <= std::max(grid.step, 2 * digit));

  // With no name to go by, a column must show that it is not a signal which happens to rise.
  const bool is_long = count_ >= telling_rows;
  const bool is_coarse = digit < 1 && width <= digit && (is_stated || span_ >= 8 * digit);
  const bool is_exact = width < grid.step / 100 && (count_ > 2 || (stated > 0 && counts_rows()));
  const bool is_axis =
      is_even && (is_long || is_stated || is_exact) && (repeats_ == 0 || is_coarse);
  const bool is_flawed_axis = is_long && (4 * usual_steps >= 3 * count_ - 3 || width < span_ / 50);
  if (!is_time && !unit_.seconds && !is_axis && !is_flawed_axis && !even) return std::nullopt;

  // Equal steps are more likely exact than rounded: 0, 0.3, 0.6 is not 3 Hz.
  double slack = width <= size * epsilon && !is_stated
                     ? std::min(digit, 1e-4 * span_)
                     : std::max(digit, std::min(2 * width, grid.step));
  if (even && !(is_even && width <= digit)) {
    const double steps = std::max<double>(std::round(span_ / median), count_ - 1);
    if (steps > max_growth * count_)
      file.fail("an even grid would need over {} frames for each row", max_growth);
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
  if (!std::isnormal(grid.rate.value_or(1)) || !std::isfinite(grid.start_time.value_or(0)))
    file.fail("the times, from {} on, are out of range", first_);
  return grid;
}

// The slack is how far a rounder rate may put the grid from the times.
void Axis::set_rate(Grid& grid, const Settings& settings, double slack) const {
  const auto miss = [&](double step) {
    return grid.interpolates ? std::abs(step - grid.step) * grid.count : spread(step);
  };
  const double stated = settings.step.value_or(NAN);
  double seconds = unit_.is_assumed && first_ > max_assumed_seconds ? 0 : unit_.seconds.value_or(0);
  double origin = 0;
  if (seconds == 0 || unit_.is_assumed) {
    for (const double size : {1e-9, 1e-6, 1e-3, 1.0}) {
      if (std::abs(stated / size / grid.step - 1) < 0.01 ||
          (settings.step && miss(stated / size) <= slack))
        seconds = size;
    }
    if (settings.unit) seconds = settings.unit->seconds.value_or(0);
    if (settings.step && grid.step > 0.999 && least_ == 1)
      std::tie(seconds, origin) = std::pair(stated, settings.start.value_or(0));
  }
  if (seconds > 0) grid.start_time = origin + first_ * seconds;
  if (seconds == 0 || grid.count < 2) return;

  // The stated rate if it fits, or else the roundest rate or step: 360 Hz, and not 359.999993.
  double step = miss(span_ / (grid.count - 1)) <= slack ? span_ / (grid.count - 1) : grid.step;
  for (int digits = 12; digits > 0; --digits) {
    const double by_rate = 1 / (rounded(1 / (grid.step * seconds), digits) * seconds);
    const double by_step = rounded(grid.step, digits);
    const double nearer = miss(by_rate) <= miss(by_step) ? by_rate : by_step;
    if (miss(nearer) <= slack && std::isfinite(nearer)) step = nearer;
  }
  grid.step = settings.step && miss(stated / seconds) <= slack ? stated / seconds : step;
  grid.rate = rate_of(grid.step * seconds);
}

}  // namespace cisoid::io::table
