// Dates and times of day. Standard C++ has no lenient parser for them, and none for zones.
#pragma once

#include <cstdint>
#include <ctime>

namespace cisoid::platform {

class TimeParser {
 public:
  explicit TimeParser(const char* text) : rest(text) {
    fields_.tm_year = 70;
    fields_.tm_mday = 1;
  }

  // Reads on if the text fits a format of strptime. If not, nothing changes.
  bool take(const char* format) {
    std::tm taken = fields_;
    const char* end = strptime(rest, format, &taken);
    if (end == nullptr) return false;
    fields_ = taken;
    rest = end;
    return true;
  }

  // Since 1970 began in UTC, which also gives the fields that were not read.
  [[nodiscard]] std::int64_t seconds() const {
    std::tm fields = fields_;
    return timegm(&fields) - fields_.tm_gmtoff;
  }

  const char* rest;

 private:
  std::tm fields_{};
};

}  // namespace cisoid::platform
