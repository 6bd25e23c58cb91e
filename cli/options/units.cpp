#include "options/units.hpp"

#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace cisoid::cli {
namespace {

struct Unit {
  std::string_view name;
  const char* exponent;
};

// The unit becomes an exponent in the text, so that 2.046M is exactly 2046000. A product need not
// be.
std::optional<double> parse(const std::string& text, std::initializer_list<Unit> units) {
  for (const auto& [name, exponent] : units) {
    if (!text.ends_with(name)) continue;
    const std::string number = text.substr(0, text.size() - name.size()) + exponent;
    if (number.empty() || number.find_first_not_of(" 0123456789+-.eE") != std::string::npos)
      continue;
    char* end = nullptr;
    const double value = std::strtod(number.c_str(), &end);
    if (*end == '\0' && std::isfinite(value)) return value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_hertz(const std::string& text) {
  const bool names_unit = text.ends_with("Hz") || text.ends_with("hz");
  return parse(text.substr(0, text.size() - (names_unit ? 2 : 0)),
               {{"", ""}, {"k", "e3"}, {"K", "e3"}, {"M", "e6"}, {"G", "e9"}});
}

std::optional<double> parse_seconds(const std::string& text) {
  return parse(text, {{"s", ""}, {"ms", "e-3"}, {"us", "e-6"}, {"µs", "e-6"}, {"ns", "e-9"}});
}

std::optional<double> parse_decibels(const std::string& text) {
  return parse(text, {{"", ""}, {"dB", ""}, {"db", ""}});
}

}  // namespace cisoid::cli
