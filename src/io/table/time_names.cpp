// Whether a column's name says that it holds times, and in what unit.
#include <algorithm>

#include "io/table/lines.hpp"
#include "io/table/times.hpp"

namespace cisoid::io::table {
namespace {

struct Unit {
  std::string_view name;
  double seconds;
};

// Micro comes as the micro sign, as mu, and as the micro sign of Latin-1.
constexpr Unit units[] = {{"s", 1},
                          {"sec", 1},
                          {"second", 1},
                          {"sek", 1},
                          {"ms", 1e-3},
                          {"msec", 1e-3},
                          {"milli", 1e-3},
                          {"millisecond", 1e-3},
                          {"us", 1e-6},
                          {"usec", 1e-6},
                          {"micro", 1e-6},
                          {"microsecond", 1e-6},
                          {"\xc2\xb5s", 1e-6},
                          {"\xce\xbcs", 1e-6},
                          {"\xb5s", 1e-6},
                          {"\xc2\xb5sec", 1e-6},
                          {"\xce\xbcsec", 1e-6},
                          {"\xb5sec", 1e-6},
                          {"ns", 1e-9},
                          {"nsec", 1e-9},
                          {"nanosecond", 1e-9},
                          {"ps", 1e-12},
                          {"picosecond", 1e-12},
                          {"min", 60},
                          {"minute", 60},
                          {"h", 3600},
                          {"hr", 3600},
                          {"hour", 3600},
                          {"day", 86400}};

// Arduino's clocks, which loggers name their first column after.
constexpr std::string_view clock_names[] = {"millis", "micros"};

constexpr std::string_view time_words[] = {"time", "times",  "timestamp", "elapsed",
                                           "zeit", "tiempo", "tijd"};

using Words = std::vector<std::string>;

// Runs of letters in lower case. A capital after two small letters starts one too, as in timeMs.
Words words_of(std::string_view text) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  Words words(1);
  for (const char c : text) {
    const bool is_letter = is_small(c) || is_capital(c) || (c & 0x80) != 0;
    const std::string& word = words.back();
    const bool is_hump = is_capital(c) && word.size() > 2 && is_small(word.back());
    if ((!is_letter || is_hump) && !word.empty()) words.emplace_back();
    if (is_letter) words.back() += c;
  }
  for (std::string& word : words) word = lower_case(word);
  std::erase_if(words,
                [](const auto& word) { return word.empty() || word == "in" || word == "stamp"; });
  return words;
}

std::optional<double> seconds_in(std::string_view word) {
  if (word.size() > 3 && word.ends_with('s')) word.remove_suffix(1);
  const auto* unit = std::ranges::find(units, word, &Unit::name);
  return unit == std::end(units) ? std::nullopt : std::optional(unit->seconds);
}

bool is_time_word(const std::string& word) { return std::ranges::count(time_words, word) > 0; }

}  // namespace

bool names_time(std::string_view name) {
  const Words words = words_of(name);
  if (std::ranges::any_of(words, is_time_word)) return true;
  // Alone, s and h are as likely to name a signal, and t1 does.
  if (words.size() == 1) {
    return lower_case(trim(name, " '")) == "t" || std::ranges::count(clock_names, words[0]) > 0 ||
           (words[0].find("sec") != std::string::npos && seconds_in(words[0]));
  }
  // These may be a temperature or a distance, so they need a unit of time.
  if (words.empty() || !seconds_in(words.back())) return false;
  const Words rest(words.begin(), words.end() - 1);
  return rest == Words{"t"} || rest == Words{"temps"} || rest == Words{"tempo"} ||
         rest == Words{"x"} || rest == Words{"x", "axis"};
}

bool surely_names_time(std::string_view name) {
  const Words words = words_of(name);
  return std::ranges::any_of(words, is_time_word) && std::ranges::all_of(words, [](auto& word) {
           return is_time_word(word) || seconds_in(word);
         });
}

bool is_row_of_units(std::string_view name, std::string_view cell_below) {
  const Words below = words_of(cell_below);
  if (below.size() == 1 && seconds_in(below[0])) return true;
  const Words words = words_of(name);
  const bool is_bracketed = cell_below.find_first_of("([") == 0;
  return !words.empty() && is_time_word(words.back()) && (cell_below.empty() || is_bracketed);
}

std::optional<TimeScale> time_scale(const File& file, std::int64_t line, std::string_view name) {
  if (!names_time(name)) return std::nullopt;
  const Words words = words_of(name);
  // From the left, so that "time (ms) (s)" and "milliSeconds" are what they say first.
  for (const std::string& word : words) {
    if (const auto seconds = seconds_in(word)) return TimeScale{.seconds = *seconds};
  }
  const std::size_t bracket = std::min(name.find_first_of("([/"), name.size());
  const Words bracketed = words_of(name.substr(bracket));
  const bool has_other_unit = !std::ranges::all_of(bracketed, is_time_word) ||
                              (words.size() == 2 && !is_time_word(words[1]));
  if (has_other_unit) {
    fail_at(file, line,
            "'{}' names no known unit of time; use s, ms, us, ns, ps, min or h, or rename the "
            "column if it is a channel",
            excerpt(name));
  }
  return TimeScale{.is_assumed = true};
}

}  // namespace cisoid::io::table
