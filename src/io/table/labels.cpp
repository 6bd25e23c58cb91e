#include "io/table/labels.hpp"

#include <regex>

namespace cisoid::io::table {
namespace {

// In lower case, with ASCII's brackets. It is cut short, as std::regex recurses on each character.
std::string normalised(std::string_view text) {
  static const std::regex open("\uff08"), close("\uff09");
  return regex_replace(regex_replace(lower_case(text.substr(0, 300)), open, "("), close, ")");
}

// 0 if it is no unit of time. Micro comes as the micro sign, as mu, and as Latin-1's micro sign.
double seconds_in(const std::string& unit) {
  static const std::regex units(
      "(?:(m|milli|\u043c)|(u|micro|\u00b5|\u03bc|\xb5)|(n|nano)|(p|pico))?"
      "(?:s|se[ck]s?|se[ckg][ou]nd[eio]?[sn]?|\u0441|\u79d2)|(min|minutes?)|(hr?|hours?)|(days?)");
  constexpr double sizes[] = {1, 1e-3, 1e-6, 1e-9, 1e-12, 60, 3600, 86400};
  std::smatch match;
  if (!std::regex_match(unit, match, units)) return 0;
  std::size_t group = std::size(sizes) - 1;
  while (!match[group].matched) --group;
  return sizes[group];
}

// The interval that a rate or a time stands for. NaN if the unit is of neither.
double interval_of(double value, const std::string& unit) {
  static const std::regex hertz("([kmg]?)(?:hz|sps|(?:s|sa|samples)/s)");
  if (!std::regex_match(unit, hertz)) return seconds_in(unit) > 0 ? value * seconds_in(unit) : NAN;
  return 1 / (value * std::pow(1000, std::string_view("kmg").find(unit[0]) + 1));
}

}  // namespace

TimeUnit time_unit(std::string_view name) {
  static const std::string time = "(?:time ?stamp|times?|elapsed|zeit|tiempo|tijd)[ _/,]*";
  // A unit may have a factor, as in 100 ms and x10^-3 s. After a short word, as in m/s, it divides.
  static const std::string unit =
      R"((?:in[ _])?x? ?(10\^|1/)?(-?\d[-+\d.,e]*)?[ _]?([^\]\d)( _/]+))";
  static const std::regex bracketed(R"(^[^(\[]*[(\[] ?)" + unit + R"((?:[\])]| since| from|$))");
  static const std::regex last("(?:^(?!time)|" + time + "|(?:[^ _/]{4}(?!_min$)|^[tx])[ _/,]+)" +
                               unit + "$");
  static const std::regex sure("(?:elapsed.?)?" + time +
                               R"((?:in.)?(?:[mun]?s|[(\[].*)?|seconds?)");
  static const std::regex bare("^t$|(?:^|[ _])" + time + "$");
  const std::string text = normalised(name);
  const bool is_bare = std::regex_search(text, bare);
  TimeUnit found{is_bare ? 1.0 : 0.0, is_bare, std::regex_match(text, sure)};
  for (const std::regex* pattern : {&bracketed, &last}) {
    std::smatch match;
    if (found.seconds > 0 || !std::regex_search(text, match, *pattern)) continue;
    double factor = match[2].matched ? parse_real(match.str(2)) : 1;
    if (match[1].matched) factor = match[1] == "1/" ? 1 / factor : std::pow(10, factor);
    if (std::isfinite(factor) && factor > 0) found.seconds = factor * seconds_in(match[3]);
  }
  return found;
}

bool names_channel(std::string_view first, std::string_view second) {
  const auto stem = [](std::string_view name) { return trim(name, "0123456789"); };
  return (!first.empty() && first != second && stem(first) == stem(second)) ||
         first.find(" (real") != first.npos || first.ends_with("_real") ||
         first == "frequency_hz" || first == "cycles_per_sample";
}

std::string part_name(std::string_view name, bool is_real, std::optional<double> frequency) {
  const std::string centre = frequency ? fmt::format(" at {} Hz", *frequency) : "";
  return fmt::format("{} ({}{})", name, is_real ? "real" : "imag", centre);
}

void pair_channels(FileInfo& info) {
  const std::vector<std::string>& names = info.channel_names;
  if (names.empty() || names.size() % 2 != 0 || info.dtype != float64) return;
  const double hertz = parse_real(trim(names[0].substr(names[0].rfind("at ") + 1), "t Hz)"));
  const std::optional<double> centre = std::isfinite(hertz) ? std::optional(hertz) : std::nullopt;
  std::vector<std::string> paired;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (k % 2 == 0) paired.push_back(names[k].substr(0, names[k].rfind(" (real")));
    if (names[k] != part_name(paired.back(), k % 2 == 0, centre)) return;
  }
  std::tie(info.dtype, info.channel_names, info.frequency) = std::tuple(complex128, paired, centre);
}

void Settings::read(std::string_view line, char separator) {
  enum { rate_name = 1, start_name, unit_before, number, rest };
  static const std::regex setting(
      R"((?:(\b(?:sampl\w*|acquisition|scan) ?_?(?:rate|freq\w*|at)|\bfs|^\W*rate))"
      R"(|\b(t0|x0|xorg|^start)|^\W*(?:interval|increment))"
      R"(|\b(?:(?:sampl\w*|time) ?_?(?:interval|period|step)|delta.?[tx]|dt|[tx]incr?|hresolution)))"
      R"((?![a-z])[ _]*(?:in )?[(\[]?([^\])\d\s:=,;"-]*)[\s:=,;"\])]+(?:ch\d[: ]+)?)"
      R"(([-+]?[\d.](?:[-+\d.e]|,\d)*)(.*))");
  static const std::regex axis_unit(R"(\b(?:horizontal|x) ?units?\W+(\w+))");
  static const std::regex frequency(R"(([\d.]+) ?(k?hz))");
  if (line.find("mHz") != line.npos) return;  // In lower case it would be taken for MHz.
  std::string text = normalised(line);
  std::smatch match;
  if (std::regex_search(text, match, axis_unit)) unit = seconds_in(match[1]);
  if (std::regex_search(text, match, frequency)) {
    period = interval_of(parse_real(match.str(1)), match[2]);
  }
  for (; std::regex_search(text, match, setting); text = match.str(rest)) {
    const std::string written = match[number];
    const std::string cell = separator == ',' ? written.substr(0, written.find(',')) : written;
    // 44,100 may be a rate of 44100, but 500,500 is one rate for each of two channels.
    const bool has_odd_mark = written.find(separator == ';' ? '.' : ',') != written.npos;
    if (has_odd_mark && may_be_thousands(written) && written != fmt::format("{0},{0}", cell)) {
      continue;
    }
    const std::string after(trim(match.str(rest), " \t,;\"(["));
    const std::string name = match.length(unit_before) > 0
                                 ? match[unit_before]
                                 : after.substr(0, after.find_first_of(" \t,;.\")]"));
    const double value = parse_real(cell);
    double seconds = interval_of(value, name);
    // A word that is no unit may just be the next cell.
    const bool ends_cell = after.empty() || match.str(rest).find_first_of("\t,;\"") == 0;
    if (std::isnan(seconds) && match.length(unit_before) == 0 && ends_cell) {
      seconds = match[rate_name].matched ? 1 / value : value;
    }
    if (match[start_name].matched && std::isfinite(seconds)) start = seconds;
    if (!match[start_name].matched && std::isnormal(seconds) && seconds > 0) step = seconds;
  }
}

}  // namespace cisoid::io::table
