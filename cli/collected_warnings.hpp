#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cisoid/warning.hpp"

namespace cisoid::cli {

// Takes the library's warnings from now on. A file that is opened twice warns once.
class CollectedWarnings {
 public:
  CollectedWarnings() {
    // The handler shares the list, since a reading thread may outlive a failed command.
    set_warning_handler([list = list_](const Warning& warning) {
      const std::lock_guard lock(list->mutex);
      if (std::ranges::count(list->messages, warning.message) == 0) {
        list->messages.push_back(warning.message);
      }
    });
  }

  void put_before(std::vector<std::string>& others) const {
    const std::lock_guard lock(list_->mutex);
    others.insert(others.begin(), list_->messages.begin(), list_->messages.end());
  }

 private:
  struct List {
    std::mutex mutex;
    std::vector<std::string> messages;
  };
  std::shared_ptr<List> list_ = std::make_shared<List>();
};

}  // namespace cisoid::cli
