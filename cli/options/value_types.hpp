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

#include "arguments.hpp"
#include "options/units.hpp"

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
        option,
        fmt::format("needs {}a name such as cu8, cs16, ci16_be or rf32, not '{}'", others, text));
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

// A finite number, which may end in k, M or G, and in Hz.
inline CLI::Validator hertz() {
  const auto expand = [](std::string& text) -> std::string {
    const std::optional<double> value = parse_hertz(text);
    if (!value) return "needs a finite number, which may end in k, M or G, not '" + text + "'";
    text = fmt::to_string(*value);
    return "";
  };
  return {expand, ""};
}

// A number no further from 0 than the limit. It may end in dB.
inline CLI::Validator decibels(int limit) {
  const auto expand = [limit](std::string& text) -> std::string {
    const std::optional<double> value = parse_decibels(text);
    if (!value || std::abs(*value) > limit) {
      return fmt::format("needs decibels from -{0} to {0}, not '{1}'", limit, text);
    }
    text = fmt::to_string(*value);
    return "";
  };
  return {expand, ""};
}

inline CLI::Option* add_frequency(CLI::App& app, const std::string& name,
                                  std::optional<double>& value, const std::string& help) {
  return app.add_option(name, value, help)->type_name("HZ")->transform(hertz());
}

inline CLI::Option* add_rate(CLI::App& app, const std::string& name, std::optional<double>& value,
                             const std::string& help) {
  return add_frequency(app, name, value, help)->check(check_positive);
}

template <typename T>
CLI::Option* add_duration(CLI::App& app, const std::string& name, T& value,
                          const std::string& help) {
  const auto set = [name, &value](std::string text) {
    if (const std::optional<double> seconds = parse_seconds(text)) {
      value = Duration{.seconds = seconds};
      return;
    }
    if (const std::string fault = decimal()(text); !fault.empty()) {
      throw CLI::ValidationError(name, fault + "; a time ends in s, ms or us");
    }
    value = Duration{.samples = std::stoll(text)};
  };
  return app.add_option_function<std::string>(name, set, help)
      ->type_name("N|TIME")
      ->check(check_not_negative);
}

inline CLI::Option* add_range(CLI::App& app, const std::string& name, const std::string& unit,
                              std::optional<Range>& value, const std::string& help) {
  const auto set = [name, &value](const std::vector<double>& ends) {
    if (ends[0] >= ends[1]) throw CLI::ValidationError(name, "needs the lower end first");
    value = Range{ends[0], ends[1]};
  };
  return app.add_option_function<std::vector<double>>(name, set, help)
      ->type_name(unit)
      ->delimiter(',')
      ->expected(2)
      ->allow_extra_args(false);
}

}  // namespace cisoid::cli
