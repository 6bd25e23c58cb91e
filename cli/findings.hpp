#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

namespace cisoid::cli {

using Json = nlohmann::ordered_json;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// What a command has found so far, in both of the forms that may be asked for.
struct Findings {
  std::string text;
  Json json;
  std::vector<std::string> warnings;

  void warn(const std::vector<std::string>& more) {
    for (const std::string& warning : more) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
  }
};

}  // namespace cisoid::cli
