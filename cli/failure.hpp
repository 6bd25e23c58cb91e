#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace cisoid::cli {

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> text, Values&&... values) {
  throw std::runtime_error(fmt::format(text, std::forward<Values>(values)...));
}

// Calls the library on the samples of some files, so that an error names them.
template <typename Work>
auto naming(const std::string& paths, const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    fail("{}: {}", paths, error.what());
  }
}

}  // namespace cisoid::cli
