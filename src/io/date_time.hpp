// Dates with times as RFC 3339 has them: 2024-03-01T12:00:00.25Z.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace cisoid::io {

struct DateTime {
  // The zone may be left out.
  static std::optional<DateTime> parse(const std::string& text);

  [[nodiscard]] std::string text() const;

  std::chrono::year_month_day date;
  std::chrono::hh_mm_ss<std::chrono::nanoseconds> time;
  std::string zone{};  // As it was written.
};

// None if the text is no date and time, or the result would lie outside the years 0 to 9999.
std::optional<std::string> later_date_time(const std::string& text, double seconds);

// A logger's time as a number of seconds, with as many decimals: from 1970 for a date with the year
// first and any time and zone after it, and from midnight for 12:00:01.25 or 0:01.25. Empty for
// other text, and so for 01/02/2024 and 12:01, which can be read in two ways. The date and the time
// may come apart.
std::string clock_seconds(std::string_view first_part, std::string_view second_part = {});

}  // namespace cisoid::io
