#include "io/table/cell.hpp"

#include <algorithm>
#include <charconv>

namespace cisoid::io::table {
namespace {

constexpr std::string_view digits = "0123456789";

// Takes a real number off the front of the text.
std::optional<double> take_real(std::string_view& text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

bool is_imaginary_unit(std::string_view text) { return text == "j" || text == "i"; }

bool needs_apostrophe(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('\''), name.size()));
  return looks_like_data(name) || count_numbers(name) || name.find_first_of("=+-@#% \t\r\n") == 0;
}

}  // namespace

std::optional<Number> parse_number(std::string_view cell) {
  const bool has_point = cell.find('.') != cell.npos;
  const char mark = cell.find(',') != cell.npos ? ',' : has_point ? '.' : '\0';
  if (mark == ',' && has_point) return std::nullopt;
  std::string pointed(mark == ',' ? cell : "");
  std::ranges::replace(pointed, ',', '.');
  if (mark == ',') cell = pointed;
  const bool is_bracketed = cell.starts_with('(') && cell.ends_with(')');
  if (is_bracketed) cell = cell.substr(1, cell.size() - 2);
  const std::optional<double> first = take_real(cell);
  // An accountant's (5) is -5, so only complex numbers may have brackets.
  if (!first || (cell.empty() && is_bracketed)) return std::nullopt;
  if (cell.empty()) return Number{*first, false, mark};
  if (is_imaginary_unit(cell)) return Number{{0, *first}, true, mark};
  const auto second = cell[0] == '+' || cell[0] == '-' ? take_real(cell) : std::nullopt;
  if (!second || !is_imaginary_unit(cell)) return std::nullopt;
  return Number{{*first, *second}, true, mark};
}

double parse_real(std::string_view cell) {
  const std::optional<Number> number = parse_number(cell);
  return number && !number->is_complex ? number->value.real() : NAN;
}

bool may_be_thousands(std::string_view cell) {
  if (cell.find_first_of("+-") == 0) cell.remove_prefix(1);
  const std::size_t mark = cell.find_first_not_of(digits);
  return mark >= 1 && mark <= 3 && cell[0] != '0' && cell.size() == mark + 4 &&
         cell.find_first_not_of(digits, mark + 1) == std::string_view::npos;
}

bool is_missing(std::string_view cell) {
  constexpr std::string_view words[] = {"n/a",     "null",  "none",  "missing", "#n/a",   "#nv",
                                        "#div/0!", "#num!", "#ref!", "#value!", "#name?", "#null!"};
  return trim(cell, cell.size() > 2 ? "-?.#" : "-?.").empty() || cell == "NA" ||
         std::ranges::count(words, lower_case(cell)) > 0;
}

bool looks_like_data(std::string_view cell) {
  return is_missing(cell) || parse_number(cell) ||
         (starts_with_number(cell) && trim(cell, "0123456789+-.,:/eETZ ").empty());
}

// It may come after the bracket of a list, or the typographic minus or space of pasted text.
bool starts_with_number(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.[{\u00a0\u2212\u2013");
  return first <= 4 && digits.find(cell[first]) != digits.npos;
}

std::optional<int> count_numbers(std::string_view line) {
  std::string spaced(line);
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  Cells words;
  split(spaced, ' ', words);
  if (!std::ranges::all_of(words, looks_like_data)) return std::nullopt;
  return std::ranges::count_if(words, [](auto word) { return parse_number(word).has_value(); });
}

bool starts_comment(std::string_view cell) {
  return (cell.starts_with('#') || cell.starts_with('%')) && !is_missing(cell);
}

std::string name_to_cell(std::string_view name) {
  std::string cell = needs_apostrophe(name) ? "'" : "";
  for (const char c : name) cell.append(c == '"' ? 2 : 1, c);
  const bool has_mark = name.find_first_of(",;\t\"\r\n") != name.npos || name.ends_with('\'');
  return has_mark || starts_with_number(cell) ? '"' + cell + '"' : cell;
}

std::string cell_to_name(std::string_view cell) {
  if (cell.starts_with('\'') && needs_apostrophe(cell)) cell.remove_prefix(1);
  std::string name;
  for (std::size_t k = 0; k < cell.size(); k += cell.substr(k).starts_with("\"\"") ? 2 : 1) {
    name += cell[k];
  }
  return name;
}

}  // namespace cisoid::io::table
