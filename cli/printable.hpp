#pragma once

#include <algorithm>
#include <string>

namespace cisoid::cli {

// One line that cannot steer a terminal, whatever a file's name or its header holds.
inline std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text;
}

}  // namespace cisoid::cli
