// Dates with times as RFC 3339 has them: 2024-03-01T12:00:00.25Z.
#pragma once

#include <chrono>
#include <optional>
#include <string>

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

}  // namespace cisoid::io
