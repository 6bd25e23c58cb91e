#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cisoid/warning.hpp"

namespace cisoid::test {

// Takes this thread's warnings while it lives.
class CaughtWarnings {
 public:
  CaughtWarnings()
      : earlier_(set_warning_handler(
            [this](const Warning& warning) { messages.push_back(warning.message); })) {}
  CaughtWarnings(const CaughtWarnings&) = delete;
  CaughtWarnings& operator=(const CaughtWarnings&) = delete;
  ~CaughtWarnings() { set_warning_handler(std::move(earlier_)); }

  std::vector<std::string> messages;

 private:
  WarningHandler earlier_;
};

}  // namespace cisoid::test
