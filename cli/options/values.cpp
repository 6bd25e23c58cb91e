#include "options/values.hpp"

#include <charconv>
#include <cmath>

#include "failure.hpp"
#include "text.hpp"

namespace cisoid::cli::value {
namespace {

void need(bool is_met, const std::string& what, const std::string& typed) {
  if (!is_met) throw UsageError(fmt::format("needs {}, not '{}'", what, typed));
}

void need_positive(const std::string& typed) {
  const double value = std::strtod(typed.c_str(), nullptr);
  need(value > 0 && std::isfinite(value), "a positive number", typed);
}

struct Unit {
  std::string_view name;
  const char* exponent;
};

// The unit becomes an exponent in the text, so that 2.046M is exactly 2046000. A product need not
// be.
std::optional<double> finite_in(std::initializer_list<Unit> units, const std::string& typed) {
  for (const auto& [name, exponent] : units) {
    if (!typed.ends_with(name)) continue;
    const std::string digits = typed.substr(0, typed.size() - name.size()) + exponent;
    if (digits.empty() || digits.find_first_not_of(" 0123456789+-.eE") != digits.npos) continue;
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (*end == '\0' && std::isfinite(value)) return value;
  }
  return std::nullopt;
}

double decibels(const std::string& typed, int limit) {
  const std::optional<double> value = finite_in({{"", ""}, {"dB", ""}, {"db", ""}}, typed);
  need(value && std::abs(*value) <= limit, fmt::format("decibels from -{0} to {0}", limit), typed);
  return *value;
}

// `others` lists what else the option takes.
io::RawFormat raw_format_or(const std::string& others, const std::string& typed) try {
  return typed;
} catch (const std::invalid_argument&) {
  throw UsageError(
      fmt::format("needs {}a name such as cu8, cs16, ci16_be or rf32, not '{}'", others, typed));
}

}  // namespace

std::int64_t integer(const std::string& typed) {
  const std::string digits = typed.substr(typed.starts_with('-') || typed.starts_with('+') ? 1 : 0);
  need(!digits.empty() && digits.find_first_not_of("0123456789") == digits.npos, "a whole number",
       typed);
  std::int64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (parsed.ec != std::errc()) throw UsageError(typed + " is too large");
  return typed.starts_with('-') ? -value : value;
}

std::int64_t whole(const std::string& typed) {
  const std::int64_t value = integer(typed);
  need(!typed.starts_with('-'), "0 or more", typed);
  return value;
}

std::int64_t count(const std::string& typed) {
  need(integer(typed) > 0, "a positive number", typed);
  return integer(typed);
}

double number(const std::string& typed) {
  std::size_t length = 0;
  const double value = std::stod(typed, &length);
  if (length != typed.size()) throw std::invalid_argument(typed);
  return value;
}

double positive(const std::string& typed) {
  need_positive(typed);
  return number(typed);
}

double hertz(const std::string& typed) {
  const bool names_unit = typed.ends_with("Hz") || typed.ends_with("hz");
  const auto value = finite_in({{"", ""}, {"k", "e3"}, {"K", "e3"}, {"M", "e6"}, {"G", "e9"}},
                               typed.substr(0, typed.size() - (names_unit ? 2 : 0)));
  need(value.has_value(), "a finite number, which may end in k, M or G", typed);
  return *value;
}

double positive_hertz(const std::string& typed) { return positive(fmt::to_string(hertz(typed))); }

double gain(const std::string& typed) { return decibels(typed, 600); }
double level(const std::string& typed) { return decibels(typed, 4000); }

Duration duration(const std::string& typed) {
  need(!typed.starts_with('-'), "0 or more", typed);
  const auto seconds =
      finite_in({{"s", ""}, {"ms", "e-3"}, {"us", "e-6"}, {"µs", "e-6"}, {"ns", "e-9"}}, typed);
  try {
    return {seconds ? 0 : integer(typed), seconds};
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}; a time ends in s, ms or us", error.what()));
  }
}

Duration positive_duration(const std::string& typed) {
  if (!typed.starts_with('-')) need_positive(typed);
  return duration(typed);
}

io::RawFormat raw_format(const std::string& typed) { return raw_format_or("", typed); }

OutputFormat output_format(const std::string& typed) {
  const auto& names = ChoiceNames<io::SampleFormat>::names;
  if (std::ranges::count(names, typed) != 0) return {.samples = typed};
  return {.raw = raw_format_or(fmt::format("{} or ", fmt::join(names, ", ")), typed)};
}

std::string picture_path(const std::string& typed) {
  const std::string extension = extension_of(typed);
  need(extension == ".png" || extension == ".svg", "a name that ends in .png or .svg", typed);
  return typed;
}

}  // namespace cisoid::cli::value
