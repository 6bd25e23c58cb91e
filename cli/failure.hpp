#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace cisoid::cli {

// The command line is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> text, Values&&... values) {
  throw std::runtime_error(fmt::format(text, std::forward<Values>(values)...));
}

// A library error about an argument starts with a function's name, which the tool's user never
// typed.
inline std::string_view cause_of(const std::exception& error) {
  const std::string_view text = error.what();
  const std::size_t colon = text.find(": ");
  const bool names_function = dynamic_cast<const std::invalid_argument*>(&error) != nullptr &&
                              colon != std::string_view::npos && text.find(' ') == colon + 1;
  return names_function ? text.substr(colon + 2) : text;
}

// Calls the library on the samples of some files, so that an error names them.
auto naming(const std::string& paths, const auto& work) try {
  return work();
} catch (const std::exception& error) {
  fail("{}: {}", paths, cause_of(error));
}

}  // namespace cisoid::cli
