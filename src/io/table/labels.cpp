#include "io/table/labels.hpp"

#include <regex>

namespace cisoid::io::table {
namespace {

// In lower case, with ASCII's brackets. It is cut short, as std::regex recurses on each character.
std::string plain(std::string_view text) {
  static const std::regex open("\uff08"), close("\uff09");
  const std::string lower = lower_case(text.substr(0, 300));
  return std::regex_replace(std::regex_replace(lower, open, "("), close, ")");
}

// Micro comes as the micro sign, as mu, and as the micro sign of Latin-1.
std::optional<double> seconds_in(const std::string& unit) {
  static const std::regex units(
      "(?:(m|milli|\u043c)|(u|micro|\u00b5|\u03bc|\xb5)|(n|nano)|(p|pico))?"
      "(?:s|se[ck]s?|seconds?|\u0441|\u79d2)|(min|minutes?)|(hr?|hours?)|(days?)");
  constexpr double sizes[] = {1, 1e-3, 1e-6, 1e-9, 1e-12, 60, 3600, 86400};
  std::smatch match;
  if (!std::regex_match(unit, match, units)) return std::nullopt;
  std::size_t group = std::size(sizes) - 1;
  while (!match[group].matched) --group;
  return sizes[group];
}

}  // namespace

TimeUnit time_unit(std::string_view name) {
  // A unit may have a factor, as in 100 ms and x10^-3 s. After a short word, as in m/s, it divides.
  static const std::string time = "(?:time ?stamp|times?|elapsed|zeit|tiempo|tijd)";
  static const std::string unit =
      "(?:in[ _])?(?:x|\u00d7)? ?(10\\^|1/)?(-?\\d[-+\\d.,e]*)?[ _]?([^\\]\\d)( _/]+)";
  static const std::regex bracketed("^[^(\\[]*[(\\[] ?" + unit + "(?:[\\])]| since| from|$)");
  static const std::regex last("(?:^(?!time)|" + time +
                               "[ _/,]*|(?:[^ _/]{4}(?!_min$)|^[tx])[ _/,]+)" + unit + "$");
  static const std::regex sure("^(?:(?:elapsed.?)?" + time +
                               "[ _/,]*(?:in.)?[^ _]{0,3}(?: ?[(\\[].*)?|seconds?)$");
  static const std::regex bare("^t$|(?:^|[ _])" + time + "$");
  const std::string text = plain(name);
  TimeUnit found{.is_sure = std::regex_search(text, sure)};
  found.is_assumed = std::regex_search(text, bare);
  if (found.is_assumed) found.seconds = 1;
  for (const std::regex* pattern : {&bracketed, &last}) {
    for (std::sregex_iterator match(text.begin(), text.end(), *pattern);
         !found.seconds && match != std::sregex_iterator(); ++match) {
      double factor = (*match)[2].matched ? parse_real(match->str(2)) : 1;
      if ((*match)[1].matched) factor = (*match)[1] == "1/" ? 1 / factor : std::pow(10, factor);
      if (const auto seconds = seconds_in(match->str(3)); seconds && factor > 0)
        found.seconds = *seconds * factor;
    }
  }
  return found;
}

bool names_channel(std::string_view first, std::string_view second) {
  const auto stem = [](std::string_view name) { return trim(name, "0123456789"); };
  return (!first.empty() && first != second && stem(first) == stem(second)) ||
         first.find(" (real") != first.npos || first == "frequency_hz" ||
         first == "cycles_per_sample";
}

std::string part_name(std::string_view name, bool is_real, std::optional<double> frequency) {
  const std::string centre = frequency ? fmt::format(" at {} Hz", *frequency) : "";
  return fmt::format("{} ({}{})", name, is_real ? "real" : "imag", centre);
}

void pair_channels(FileInfo& info) {
  const std::vector<std::string>& names = info.channel_names;
  if (names.empty() || names.size() % 2 != 0 || info.dtype != float64) return;
  const double hertz = parse_real(
      trim(names[0].substr(std::min(names[0].rfind(" at "), names[0].size())), " atHz)"));
  const std::optional<double> centre = std::isfinite(hertz) ? std::optional(hertz) : std::nullopt;
  std::vector<std::string> paired;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (k % 2 == 0) paired.push_back(names[k].substr(0, names[k].rfind(" (real")));
    if (names[k] != part_name(paired.back(), k % 2 == 0, centre)) return;
  }
  std::tie(info.dtype, info.channel_names, info.frequency) = std::tuple(complex128, paired, centre);
}

void Settings::read(std::string_view line, char separator) {
  static const std::regex axis_unit("\\b(?:horizontal|x) ?units?\\W+(\\w+)");
  static const std::regex setting(
      "(?:\\b((?:sampl\\w*|acquisition|scan) "
      "?_?(?:rate|freq\\w*|at)|fs)|^\\W*(rate)|\\b(t0|x0|xorg|^start)|"
      "\\b(?:(?:sampl\\w*|time) "
      "?_?(?:interval|period|step)|delta.?[tx]|dt|[tx]incr?|hresolution)|^\\W*(?:interval|"
      "increment))"
      "(?![a-z])[ _]*(?:in )?[(\\[]?([^\\]\\d\\s:=,;\"-]*)[\\s:=,;\"\\]]+(?:ch\\d[: "
      "]+)?([-+]?[\\d.][-+\\d.,e]*)(.*)");
  static const std::regex hertz("(?:(k)|(m)|(g))?(?:hz|sps|(?:s|sa|samples)/s)");
  const std::string text = plain(line);
  std::smatch match;
  if (std::regex_search(text, match, axis_unit)) unit = TimeUnit{seconds_in(match[1])};
  for (std::string rest = text; std::regex_search(rest, match, setting); rest = match.str(6)) {
    const std::string written(trim(match.str(5), ","));
    const std::string cell = separator == ',' ? written.substr(0, written.find(',')) : written;
    // 44,100 may be a rate of 44100, but 500,500 is one rate for each of two channels.
    if (may_be_thousands(written) && written.find(separator == ';' ? '.' : ',') != written.npos &&
        written != cell + ',' + cell)
      continue;
    const std::string after(trim(match.str(6), " \t,;\"(["));
    const std::string name(
        trim(match.length(4) > 0 ? match.str(4) : after.substr(0, after.find_first_of(" \t,;.\"")),
             ")]"));
    const bool is_rate = match[1].matched || match[2].matched;
    const double value = parse_real(cell);
    double seconds = is_rate ? 1 / value : value;
    if (std::smatch prefix; std::regex_match(name, prefix, hertz)) {
      seconds = 1 / (value * (prefix[1].matched   ? 1e3
                              : prefix[2].matched ? 1e6
                              : prefix[3].matched ? 1e9
                                                  : 1));
    } else if (const auto size = seconds_in(name)) {
      seconds = value * *size;
    } else if (!name.empty() && (match.length(4) > 0 || !match.str(5).ends_with(',')) &&
               match.str(6).find_first_of("\t;\"") != 0) {
      continue;  // Its unit is unknown, and is not just the next cell.
    }
    if (match[3].matched && std::isfinite(seconds)) start = seconds;
    if (!match[3].matched && std::isnormal(seconds) && seconds > 0) step = seconds;
  }
}

}  // namespace cisoid::io::table
