// What one cell of a table holds.
#pragma once

#include <complex>

#include "io/date_time.hpp"
#include "io/table/lines.hpp"

namespace cisoid::io::table {

struct Number {
  std::complex<double> value;
  bool is_complex = false;
  char mark = 0;  // The decimal point or comma, if it has one.
};

// Such as 12, -1,5e-3, inf, 3-2j and (3-2j).
std::optional<Number> parse_number(std::string_view cell);
// NaN if it is not a real number.
double parse_real(std::string_view cell);
// Whether its mark could as well be one between thousands, as in 1,234.
bool may_be_thousands(std::string_view cell);
// Empty, or a stand-in such as N/A or a spreadsheet's #DIV/0! and ####.
bool is_missing(std::string_view cell);
// A number, a date, or a botched or missing number: at any rate, not a column's name.
bool looks_like_data(std::string_view cell);
// Such as 0.25f or 3.3V, which may be a name or a botched number.
bool starts_with_number(std::string_view cell);
// How many numbers a line holds, whatever its separator. None if some of it is not data.
std::optional<int> count_numbers(std::string_view line);
// Whether a line that starts with this cell is a comment.
bool starts_comment(std::string_view cell);

// A name as a header's cell, and back. An apostrophe before it, as in spreadsheets, keeps it from
// being taken for a formula, a number or a comment.
std::string name_to_cell(std::string_view name);
std::string cell_to_name(std::string_view cell);

}  // namespace cisoid::io::table
