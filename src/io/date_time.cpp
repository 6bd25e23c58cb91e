#include "io/date_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "platform/calendar.hpp"

namespace cisoid::io {

using namespace std::chrono;

std::optional<DateTime> DateTime::parse(const std::string& text) {
  constexpr std::string_view pattern = "0000-00-00T00:00:00";
  const auto fits = [](char wanted, char c) {
    if (wanted == '0') return c >= '0' && c <= '9';
    return c == wanted || (wanted == 'T' && (c == 't' || c == ' '));
  };
  if (!std::ranges::equal(pattern, text.substr(0, pattern.size()), fits)) return std::nullopt;
  const auto field = [&](int offset, int digits = 2) {
    return std::stoi(text.substr(offset, digits));
  };
  const year_month_day date = year(field(0, 4)) / field(5) / field(8);
  if (!date.ok() || field(11) > 23 || field(14) > 59 || field(17) > 60) return std::nullopt;

  std::size_t end = pattern.size();
  std::string fraction;
  if (text[end] == '.') {
    end = std::min(text.find_first_not_of("0123456789", end + 1), text.size());
    fraction = text.substr(pattern.size() + 1, end - pattern.size() - 1);
  }
  fraction.resize(9, '0');
  return DateTime{date,
                  hh_mm_ss(hours(field(11)) + minutes(field(14)) + seconds(field(17)) +
                           nanoseconds(std::stoi(fraction))),
                  text.substr(end)};
}

std::string DateTime::text() const {
  std::string fraction = fmt::format(".{:09}", time.subseconds().count());
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count(), fraction,
                     zone);
}

std::optional<std::string> later_date_time(const std::string& text, double seconds) {
  constexpr double max_seconds = 9e9;  // As nanoseconds, they fit 64 bits.
  std::optional<DateTime> moment = DateTime::parse(text);
  if (!moment || !(std::abs(seconds) < max_seconds)) return std::nullopt;
  if (seconds == 0) return text;
  const nanoseconds time = moment->time.to_duration() + nanoseconds(std::llround(seconds * 1e9));
  const days whole = floor<days>(time);
  moment->date = sys_days(moment->date) + whole;
  moment->time = hh_mm_ss(time - whole);
  if (moment->date.year() < year(0) || moment->date.year() > year(9999)) return std::nullopt;
  return moment->text();
}

std::string clock_seconds(std::string_view first_part, std::string_view second_part) {
  const std::string text = fmt::format("{} {}", first_part, second_part);
  platform::TimeParser parser(text.c_str());
  const bool has_date =
      text.find_first_of("-/") == 4 && (parser.take("%Y-%m-%d") || parser.take("%Y/%m/%d"));
  if (has_date) parser.take("T");
  const bool has_seconds = parser.take("%T") || (!has_date && parser.take("%M:%S."));
  if (!has_date && !has_seconds) return "";
  if (!has_seconds) parser.take("%R");
  const bool has_point =
      has_seconds && (parser.rest[-1] == '.' || parser.take(".") || parser.take(","));
  const std::string fraction(parser.rest, has_point ? std::strspn(parser.rest, "0123456789") : 0);
  parser.rest += fraction.size();
  if (!parser.take("%z")) parser.take(" UTC");
  parser.take(" ");
  if (*parser.rest != '\0') return "";
  const double seconds =
      parser.seconds() +
      std::strtod(fmt::format("0{}e-{}", fraction, fraction.size()).c_str(), nullptr);
  return fmt::format("{:.{}f}", seconds, std::min<int>(fraction.size(), 9));
}

}  // namespace cisoid::io
