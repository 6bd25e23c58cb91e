#pragma once

#include <cctype>
#include <string>

namespace cisoid::cli {

// The path from its last dot, in lower case.
inline std::string extension_of(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  std::string extension = dot == std::string::npos ? "" : path.substr(dot);
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace cisoid::cli
