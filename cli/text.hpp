// Small changes to text, for messages and paths.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string>

namespace cisoid::cli {

// One line that cannot steer a terminal, whatever a file's name or its header holds.
inline std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text;
}

// With so many decimals, and never as minus zero.
inline std::string fixed(double value, int decimals) {
  const std::string text = fmt::format("{:.{}f}", value, decimals);
  const bool is_zero = text.find_first_not_of("-0.") == std::string::npos;
  return is_zero && text.starts_with('-') ? text.substr(1) : text;
}

// The path from its last dot, in lower case.
inline std::string extension_of(const std::string& path) {
  std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace cisoid::cli
