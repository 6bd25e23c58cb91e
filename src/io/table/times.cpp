#include "io/table/times.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/table/lines.hpp"

namespace cisoid::io::table {
namespace {

constexpr std::size_t batch_ticks = 1 << 12;
constexpr double max_assumed_seconds = 1e11;  // Unix time has been past this in ms since 1973.
constexpr int max_digits = std::numeric_limits<double>::max_digits10;
constexpr double double_error = 2 * std::numeric_limits<double>::epsilon();
constexpr double single_error = std::numeric_limits<float>::epsilon();

double round_to_digits(double value, int digits) {
  const std::string text = fmt::format("{:.{}e}", value, digits - 1);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

void Clock::Steps::narrow(double span, double error, std::int64_t count) {
  low = std::max(low, (span - error) / count);
  high = std::min(high, (span + error) / count);
}

void Clock::add(std::int64_t line, std::string_view cell, double time) {
  if (!std::isfinite(time)) fail_at(file_, line, "'{}' is not a time", excerpt(cell));
  if (scale_.is_assumed && time > max_assumed_seconds) {
    fail_at(file_, line,
            "'{}' is ambiguous: it is too large for seconds; name the unit in the header, as in "
            "time_ms",
            excerpt(cell));
  }
  if (time != 0) note_digits(cell);
  waiting_.push_back({line, time});
  if (waiting_.size() == batch_ticks) check_waiting();
}

void Clock::note_digits(std::string_view cell) {
  int digits = 0;
  int decimals = 0;
  bool is_past_mark = false;
  std::size_t at = 0;
  for (; at < cell.size() && cell[at] != 'e' && cell[at] != 'E'; ++at) {
    const bool is_digit = cell[at] >= '0' && cell[at] <= '9';
    digits += is_digit && (digits > 0 || cell[at] != '0');
    decimals += is_digit && is_past_mark;
    is_past_mark |= cell[at] == '.' || cell[at] == ',';
  }
  const std::string_view power = trim(cell.substr(at), "eE+");
  std::int16_t exponent = 0;
  std::from_chars(power.data(), power.data() + power.size(), exponent);
  finest_place_ = std::min(finest_place_, exponent - decimals);
  most_digits_ = std::max(most_digits_, digits);
}

// Times have either a fixed number of decimals or a fixed number of digits, and may drop zeros.
double Clock::rounding_of(double time) const {
  const double last_place = std::floor(std::log10(std::abs(time))) + 1 - most_digits_;
  return std::pow(10.0, std::max<double>(finest_place_, last_place)) / 2;
}

void Clock::check_waiting() {
  for (const Tick tick : waiting_) check(tick);
  waiting_.clear();
}

void Clock::check(Tick tick) {
  const std::int64_t index = count_++;
  const double before = std::exchange(last_, tick.time);
  if (index == 0) {
    first_ = tick.time;
    return;
  }
  const double step = tick.time - before;
  if (!(step > 0)) {
    fail_at(file_, tick.line, "the times are uneven: {} does not come after {}", tick.time, before);
  }
  least_step_ = std::min(least_step_, step);
  greatest_step_ = std::max(greatest_step_, step);

  // However few the digits, a time may not be half a step out, nor a row be missing.
  const double span = tick.time - first_;
  const double most = span / index / 2;
  const double rounding = rounding_of(first_) + rounding_of(tick.time);
  const double size = std::abs(first_) + std::abs(tick.time);
  exact_.narrow(span, std::min(rounding + size * double_error, most), index);
  // Times so large that single precision cannot tell them apart, as Unix times are, were not in it.
  const bool may_be_single = size * single_error < 2 * span / index;
  const double error = may_be_single ? single_error : double_error;
  single_.narrow(span, std::min(rounding + size * error, most), index);
  if (single_.is_empty() || greatest_step_ > 1.51 * least_step_) {
    fail_at(file_, tick.line,
            "the times are uneven: {} comes {:.6g} after the one before, and the step was {:.6g}",
            tick.time, step, (before - first_) / std::max<std::int64_t>(index - 1, 1));
  }
}

// The roundest rate or step that fits, so that times to six decimals give 360 Hz, not 359.999993.
double Clock::rate() const {
  Steps steps = exact_.is_empty() ? single_ : exact_;
  double step = (last_ - first_) / (count_ - 1);
  if (step < steps.low || step > steps.high) step = (steps.low + steps.high) / 2;
  // Equal steps are more likely exact than rounded: 0, 0.3, 0.6 is not 3 Hz.
  if (greatest_step_ - least_step_ <= (std::abs(first_) + std::abs(last_)) * double_error) {
    steps.narrow(step, 1e-4 * step, 1);
  }
  const double rate = 1 / (step * scale_.seconds);
  const auto miss = [&](double other_step) {
    const bool fits = other_step >= steps.low && other_step <= steps.high;
    return fits ? std::abs(other_step - step) : std::numeric_limits<double>::infinity();
  };
  for (int digits = 1; digits < max_digits; ++digits) {
    const double round_rate = round_to_digits(rate, digits);
    const double round_step = round_to_digits(step, digits);
    const double rate_miss = miss(1 / (round_rate * scale_.seconds));
    if (std::isfinite(rate_miss) && rate_miss <= miss(round_step)) return round_rate;
    if (std::isfinite(miss(round_step))) {
      // Dividing by 1e-5 falls just short of 1e5.
      const double inverse = 1 / (round_step * scale_.seconds);
      const double tidy = round_to_digits(inverse, 12);
      return std::abs(tidy - inverse) <= inverse * double_error ? tidy : inverse;
    }
  }
  return rate;
}

void Clock::finish(FileInfo& info) {
  check_waiting();
  if (count_ > 0) info.start_time = scale_.origin + first_ * scale_.seconds;
  if (count_ > 1) info.rate = rate();
  if (!std::isfinite(info.start_time.value_or(0)) || !std::isnormal(info.rate.value_or(1))) {
    file_.fail("the times, from {} to {}, are out of range", first_, last_);
  }
}

}  // namespace cisoid::io::table
