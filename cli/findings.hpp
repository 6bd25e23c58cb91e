#pragma once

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
    warnings.insert(warnings.end(), more.begin(), more.end());
  }
};

}  // namespace cisoid::cli
