// The kinds of value that options take.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "cisoid/io.hpp"

namespace cisoid::cli {

// CLI11's own check lets NaN pass, and answers with a range of 309 digits.
inline std::string check_positive(const std::string& text) {
  const double value = std::strtod(text.c_str(), nullptr);
  return value > 0 && std::isfinite(value) ? "" : "needs a positive number, not '" + text + "'";
}

// CLI11 would read 010 as octal and 0x10 as hexadecimal.
inline CLI::Validator decimal() {
  const auto strip_zeros = [](std::string& text) -> std::string {
    const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    if (text.size() == first || text.find_first_not_of("0123456789", first) != std::string::npos) {
      return "needs a whole number, not '" + text + "'";
    }
    text.erase(first, std::min(text.find_first_not_of('0', first), text.size() - 1) - first);
    // CLI11 would take a number that is too large as the largest.
    std::int64_t value = 0;
    const auto parsed = std::from_chars(text.data() + first, text.data() + text.size(), value);
    return parsed.ec == std::errc() ? "" : text + " is too large";
  };
  return {strip_zeros, ""};
}

template <typename Enum>
auto one_of() {
  const auto& names = ChoiceNames<Enum>::names;
  return CLI::IsMember(std::vector<std::string>(std::begin(names), std::end(names)));
}

inline std::string check_not_negative(const std::string& text) {
  return text.starts_with('-') ? "needs 0 or more, not '" + text + "'" : "";
}

// `others` lists what else the option takes.
inline io::RawFormat raw_format(const std::string& option, const std::string& others,
                                const std::string& text) {
  try {
    return text;
  } catch (const std::invalid_argument&) {
    throw CLI::ValidationError(
        option, fmt::format("needs {}one of SigMF's names, such as cu8, ci16_le or rf32, not '{}'",
                            others, text));
  }
}

template <typename T>
CLI::Option* add_positive(CLI::App& app, const std::string& name, const std::string& unit, T& value,
                          const std::string& help) {
  return app.add_option(name, value, help)->type_name(unit)->check(check_positive);
}

template <typename T>
CLI::Option* add_count(CLI::App& app, const std::string& name, const std::string& unit, T& value,
                       const std::string& help) {
  return add_positive(app, name, unit, value, help)->transform(decimal());
}

template <typename T>
CLI::Option* add_whole(CLI::App& app, const std::string& name, const std::string& unit, T& value,
                       const std::string& help) {
  return app.add_option(name, value, help)
      ->type_name(unit)
      ->transform(decimal())
      ->check(check_not_negative);
}

// Values between commas. They take one word, so that a file's name can follow.
template <typename T>
CLI::Option* add_list(CLI::App& app, const std::string& name, const std::string& unit,
                      std::vector<T>& values, const std::string& help) {
  return app.add_option(name, values, help)
      ->type_name(unit)
      ->delimiter(',')
      ->allow_extra_args(false);
}

inline CLI::Option* add_finite(CLI::App& app, const std::string& name, std::optional<double>& hertz,
                               const std::string& help) {
  return app.add_option(name, hertz, help)->type_name("HZ")->check([](const std::string& text) {
    const bool is_finite = !text.empty() && std::isfinite(std::strtod(text.c_str(), nullptr));
    return is_finite ? std::string() : "needs a finite number, not '" + text + "'";
  });
}

}  // namespace cisoid::cli
