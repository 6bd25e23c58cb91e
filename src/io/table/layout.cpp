// The rows of numbers decide the separator and the width. The header is the line above them, or the
// two lines if the second holds units, and whatever is above that is a title.
#include "io/table/layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "io/formats.hpp"
#include "io/table/cell.hpp"

namespace cisoid::io::table {
namespace {

constexpr std::size_t max_title_bytes = 1 << 20;
constexpr std::size_t enough_rows = 200;

using Cells = std::vector<std::string_view>;

struct Line {
  Place place;
  std::string text;
  std::optional<int> numbers;  // None for a line of text.
};

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool contains(std::string_view text, std::string_view any_of) {
  return text.find_first_of(any_of) != std::string_view::npos;
}

class Survey {
 public:
  Survey(const InputFile& file, FileType type) : file_(file), type_(type) {
    read_head();
    pick_rows();
  }

  Layout layout() {
    layout_.separator = find_separator();
    if (layout_.separator == ',' && has_one_column_of_decimal_commas()) layout_.separator = '\t';
    const std::size_t first_row = find_first_row();
    if (first_row < head_.size()) layout_.first_row = head_[first_row].place;
    read_header(std::span(head_).first(first_row));
    if (first_row == head_.size()) check_has_no_rows();
    warn_of_odd_names();
    if (layout_.columns - layout_.time.has_value() > max_channels) {
      fail_at(file_, layout_.first_row.line, "there are more columns than the limit of {}",
              max_channels);
    }
    return layout_;
  }

 private:
  template <typename... Values>
  void warn_at(std::int64_t line, fmt::format_string<Values...> text, Values&&... values) {
    layout_.warnings.push_back(
        file_.message("line {}: {}", line, fmt::format(text, std::forward<Values>(values)...)));
  }

  void read_head() {
    LineReader lines(file_);
    std::size_t numeric = 0;
    layout_.first_row.offset = file_.size();
    while (numeric < enough_rows && lines.advance()) {
      if (std::cmp_greater(lines.place().offset, max_title_bytes)) {
        if (numeric > 0) break;
        fail_at(file_, head_.empty() ? 1 : head_.back().place.line,
                "'{}' is not a row of numbers, nor is any line in the first {} bytes",
                excerpt(head_.empty() ? "" : head_.back().text), max_title_bytes);
      }
      const std::string text(lines.text());
      head_.push_back({lines.place(), text, count_numbers(text)});
      numeric += head_.back().numbers.has_value();
    }
    if (head_.empty()) file_.fail("the file holds only empty rows");
  }

  // Above the last line of text, a date is a title, and so is a lone number over wider rows.
  void pick_rows() {
    const auto tail = std::find_if(head_.rbegin(), head_.rend(), [](const Line& line) {
                        return !line.numbers;
                      }).base();
    const auto wide = std::count_if(tail, head_.end(), [](auto& line) { return line.numbers > 1; });
    const int least = wide > 1 ? 2 : 1;
    for (auto line = head_.begin(); line != head_.end(); ++line) {
      if (line >= tail || line->numbers >= least) rows_.push_back(&*line);
    }
    if (!rows_.empty()) return;
    for (const Line& line : head_) rows_.push_back(&line);
  }

  // After the margin.
  [[nodiscard]] Cells cells_of(const Line& line) const {
    Cells cells;
    split(line.text, layout_.separator, cells);
    cells.erase(cells.begin(), cells.begin() + std::min(layout_.margin, std::ssize(cells)));
    return cells;
  }

  [[nodiscard]] char find_separator() const {
    const auto in_most_rows = [&](auto has) {
      const auto count =
          std::ranges::count_if(rows_, [&](const Line* row) { return has(row->text); });
      return 2 * count >= std::ssize(rows_);
    };
    const auto commas_leave_blanks = [](std::string_view text) {
      Cells cells;
      split(text, ',', cells);
      return std::ranges::any_of(cells, [](auto cell) { return contains(cell, " \t"); });
    };
    if (in_most_rows([](auto& text) { return contains(text, ";"); })) return ';';
    const bool has_commas = in_most_rows([](auto& text) { return contains(text, ","); });
    const bool has_spaces = in_most_rows([](auto& text) { return contains(trim(text), " "); });
    // A tab at the edge of a line is an indent, or else stands beside a missing value.
    if (in_most_rows([](auto& text) { return contains(trim(text), "\t"); }) ||
        (!has_spaces && in_most_rows([](auto& text) { return contains(text, "\t"); }))) {
      return has_commas && !in_most_rows(commas_leave_blanks) ? ',' : '\t';
    }
    if (!has_spaces) return ',';
    if (!has_commas) return ' ';
    // "0,5 1,5" has decimal commas. "1 234,5" is left to be refused.
    const bool first_has_comma = std::ranges::any_of(rows_, [](const Line* row) {
      return trim(row->text).find(',') < trim(row->text).find(' ');
    });
    return first_has_comma && in_most_rows(commas_leave_blanks) && !has_points() ? ' ' : ',';
  }

  [[nodiscard]] bool has_points() const {
    return std::ranges::any_of(rows_, [](const Line* row) { return contains(row->text, "."); });
  }

  // A line such as "3,25" is two whole numbers or one with a decimal comma.
  [[nodiscard]] bool has_one_column_of_decimal_commas() {
    const Line* example = nullptr;
    bool has_odd_zero = false;  // Whole numbers are not written as -0 or 05.
    bool has_bare_number = false;
    for (const Line* row : rows_) {
      const std::string_view text = trim(row->text);
      const std::size_t comma = text.find(',');
      if (!parse_number(text) || contains(text, ".")) return false;
      has_bare_number |= comma == std::string_view::npos;
      if (comma == std::string_view::npos) continue;
      if (comma == 0 || !is_digits(text.substr(comma + 1, 1))) return false;
      has_odd_zero |= text.starts_with("-0,") ||
                      (text[comma + 1] == '0' && is_digits(text.substr(comma + 2, 1)));
      if (example == nullptr) example = row;
    }
    const Line* above = rows_[0] == head_.data() ? nullptr : rows_[0] - 1;
    const std::size_t names = above == nullptr ? 0 : cells_of(*above).size();
    if (names >= 2) {
      // "Voltage, V" may be one name.
      if (!has_odd_zero || above->text.find(", ") == std::string::npos) return false;
    } else if (example == nullptr || has_odd_zero || type_ == FileType::tsv) {
      return true;
    } else if (names == 0 || has_bare_number) {
      if (names == 0 && !has_bare_number) {
        warn_at(example->place.line,
                "'{}' is read as two whole numbers; if its comma marks decimals, save it with "
                "decimal points, and if not, add a header",
                excerpt(example->text));
      }
      return names == 1;
    }
    fail_at(file_, example->place.line,
            "'{}' is ambiguous: two whole numbers, or one with a decimal comma; save it with "
            "semicolons or with decimal points",
            excerpt(example->text));
  }

  // Also finds the margin and the width. Rows with a fault count as rows, so none is lost unseen.
  std::size_t find_first_row() {
    std::int64_t margin = std::ssize(cells_of(*rows_[0]));
    for (const Line* row : rows_) {
      const Cells cells = cells_of(*row);
      margin = std::min<std::int64_t>(
          margin, std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin());
    }
    const bool has_line_above = rows_[0]->numbers && rows_[0] != head_.data();
    if (has_line_above) {
      const Cells above = cells_of(*(rows_[0] - 1));
      const auto indent = std::ranges::find_if_not(above, &std::string_view::empty) - above.begin();
      if (std::ssize(above) > 1) margin = std::min<std::int64_t>(margin, indent);
    }
    layout_.margin = margin;

    std::map<std::size_t, int> widths;
    for (const Line* row : rows_) ++widths[cells_of(*row).size()];
    const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
    layout_.columns =
        std::max<std::int64_t>(std::max_element(widths.rbegin(), widths.rend(), rarer)->first, 1);

    auto first = rows_[0]->numbers ? head_.begin() + (rows_[0] - head_.data()) : head_.end();
    while (first != head_.begin() && is_row(cells_of(*std::prev(first)))) --first;
    return first - head_.begin();
  }

  [[nodiscard]] bool is_row(const Cells& cells) const {
    if (cells.empty() || starts_comment(cells[0]) || names_time(cells[0])) return false;
    const auto numbers = std::ranges::count_if(cells, [](auto c) { return !!parse_number(c); });
    // Between spaces, the words of a title are cells too.
    if (layout_.separator == ' ' && std::ssize(cells) != layout_.columns) {
      return std::ranges::all_of(cells, looks_like_data);
    }
    return (!cells[0].empty() && looks_like_data(cells[0])) ||
           (numbers > 0 && (cells[0].empty() || std::ssize(cells) == layout_.columns));
  }

  // Between spaces, a unit in brackets stays with its name.
  [[nodiscard]] std::vector<std::string> names_in(const Line& line) const {
    Cells cells = cells_of(line);
    if (!cells.empty() && starts_comment(cells[0])) {
      cells[0] = trim(cells[0], "#% ");
      if (cells[0].empty() && layout_.separator == ' ') cells.erase(cells.begin());
    }
    std::vector<std::string> names;
    for (const std::string_view cell : cells) {
      if (layout_.separator == ' ' && cell.find_first_of("([") == 0 && !names.empty() &&
          std::ssize(cells) > layout_.columns) {
        (names.back() += ' ') += cell;
      } else {
        names.push_back(cell_to_name(cell));
      }
    }
    return names;
  }

  void read_header(std::span<const Line> above) {
    const auto is_remark = [&](const Line& line) {
      const Cells cells = cells_of(line);
      return cells.empty() ||
             (starts_comment(cells[0]) && std::ssize(names_in(line)) != layout_.columns);
    };
    while (!above.empty() && is_remark(above.back())) above = above.first(above.size() - 1);
    if (above.empty()) return;
    std::vector<std::string> names = names_in(above.back());
    std::int64_t line = above.back().place.line;
    std::string time_name = names[0];

    if (above.size() > 1) {
      const Line& upper = above[above.size() - 2];
      std::vector<std::string> upper_names = names_in(upper);
      if (read_sequence_header(upper_names, names, line)) return;
      if (upper_names.size() > 1 && std::ssize(upper_names) == layout_.columns &&
          is_row_of_units(upper_names[0], names[0])) {
        if (!names_time(names[0])) time_name = upper_names[0] + " (" + names[0] + ")";
        names = std::move(upper_names);
        line = upper.place.line;
      }
    }
    if (!names_time(time_name)) check_no_times_are_named(above);
    if (std::ssize(names) != layout_.columns) {
      const bool is_title =
          names.size() == 1 || (layout_.separator == ' ' && !names_time(names[0]));
      if (is_title) return;
    }
    layout_.time = time_scale(file_, line, time_name);
    // A row of another width is an error, which names its line.
    layout_.columns = std::ssize(names);
    layout_.header_line = line;
    layout_.names = std::move(names);
    if (layout_.time && layout_.columns == 1) {
      fail_at(file_, line, "the only column, '{}', holds times, so there is no channel",
              excerpt(time_name));
    }
  }

  // Lines under a header that are not known as units would make it a title, and its times a
  // channel.
  void check_no_times_are_named(std::span<const Line> above) const {
    constexpr std::size_t max_lines_between = 2;
    for (std::size_t k = 1; k <= max_lines_between && k < above.size(); ++k) {
      const Line& header = above[above.size() - 1 - k];
      const std::vector<std::string> names = names_in(header);
      // "Time,12:00 PM" is a setting.
      if (names.size() > 1 && std::ssize(names) == layout_.columns && surely_names_time(names[0]) &&
          !starts_with_number(names[1])) {
        fail_at(file_, above.back().place.line,
                "'{}' lies under the header on line {}, but is neither numbers nor a line of "
                "units with one of time; remove it",
                excerpt(above.back().text), header.place.line);
      }
    }
  }

  void warn_of_odd_names() {
    const std::vector<std::string>& names = layout_.names;
    if (names.empty()) return;
    const Line& header = *std::ranges::find(head_, layout_.header_line,
                                            [](const Line& line) { return line.place.line; });
    if (!header.text.starts_with('"') &&
        std::ranges::all_of(cells_of(header), starts_with_number)) {
      warn_at(layout_.header_line, "'{}' is read as the header, not as numbers",
              excerpt(header.text));
    }
    const auto times = std::find_if(names.begin() + 1, names.end(), surely_names_time);
    if (times != names.end()) {
      warn_at(layout_.header_line, "'{}' is read as a channel; only the first column gives times",
              excerpt(*times));
    }
  }

  // Rigol's oscilloscopes number the rows, and give the times in the header:
  // "X,CH1,Start,Increment" and then "Sequence,Volt,-6e-3,1e-5".
  bool read_sequence_header(const std::vector<std::string>& names,
                            const std::vector<std::string>& units, std::int64_t line) {
    const std::size_t count = names.size();
    if (count < 4 || units.size() != count || lower_case(names[count - 2]) != "start" ||
        lower_case(names[count - 1]) != "increment" || lower_case(units[0]) != "sequence") {
      return false;
    }
    const std::optional<Number> start = parse_number(units[count - 2]);
    const std::optional<Number> step = parse_number(units[count - 1]);
    if (!start || !step || !(step->value.real() > 0)) {
      fail_at(file_, line, "Start and Increment must be numbers, and Increment above 0");
    }
    layout_.time = TimeScale{.seconds = step->value.real(), .origin = start->value.real()};
    layout_.names.assign(names.begin(), names.end() - 2);
    layout_.columns = std::ssize(layout_.names);
    layout_.header_line = line;
    return true;
  }

  // A header alone is a table with no rows. Any more text is more likely rows that we cannot read.
  void check_has_no_rows() const {
    if (head_.size() == 1 && layout_.header_line > 0) return;
    fail_at(file_, head_.back().place.line,
            "'{}' is not a row of numbers, nor is any line above it", excerpt(head_.back().text));
  }

  const InputFile& file_;
  FileType type_;
  std::vector<Line> head_;
  std::vector<const Line*> rows_;  // Those of the head that show how the numbers are written.
  Layout layout_;
};

}  // namespace

Layout find_layout(const InputFile& file, FileType type) { return Survey(file, type).layout(); }

}  // namespace cisoid::io::table
