// The lines that hold only numbers decide the separator and the columns. The block of numbers goes
// up from the first of them while those columns hold data. The header is just above it, and any
// other text, above or beside it, may hold settings.
#include "io/table/layout.hpp"

#include <algorithm>
#include <set>

namespace cisoid::io::table {
namespace {

constexpr std::size_t max_title_bytes = 1 << 20;
constexpr std::size_t enough_rows = 200;
constexpr std::size_t first_columns = 16;  // Those that are searched for times and settings.

using Names = std::vector<std::string>;

struct Line {
  Place place;
  std::string text;
  std::optional<int> numbers;  // None for a line with text.
  Cells cells{};
};

bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }
bool has(std::string_view text, char c) { return text.find(c) != text.npos; }
bool is_rule(const Line& line) {
  return line.text.size() > 2 && trim(line.text, "#%-=*_ \t,;").empty();
}

class Survey {
 public:
  Survey(const InputFile& file, FileType type) : file_(file) {
    read_head();
    pick_samples();
    find_separator();
    if (layout.separator == ',' && has_one_column_of_decimal_commas(type)) layout.separator = '\t';
    for (Line& line : head_) split(line.text, layout.separator, line.cells);
    read_settings();
    find_columns();
    std::size_t first = samples_.empty() ? 1 : samples_[0] - head_.data();
    if (first < head_.size() && cell(first, 0).empty() && !is_row(first)) ++first;
    while (first > 0 && !samples_.empty() && is_row(first - 1)) --first;
    layout.first_row = first < head_.size() ? head_[first].place : Place{file.size()};
    pick_axes(read_header(first), first);
    layout.width = std::max(layout.width, layout.columns.back() + 1);
  }

  Layout layout;

 private:
  void read_head() {
    LineReader lines(file_);
    for (std::size_t numeric = 0; numeric < enough_rows && lines.advance();) {
      if (std::cmp_greater(lines.place().offset, max_title_bytes)) {
        if (numeric > 0) break;
        file_.fail("there is no row of numbers in the first {} bytes", max_title_bytes);
      }
      if (is_empty_row(lines.text())) continue;
      head_.push_back({lines.place(), std::string(lines.text()), count_numbers(lines.text())});
      numeric += head_.back().numbers > 0;
    }
    if (head_.empty()) file_.fail("the file holds only empty rows");
  }

  // Above the last line of text, a date is a title, and so is a lone number over wider rows.
  void pick_samples() {
    auto tail = head_.end();
    while (tail != head_.begin() && tail[-1].numbers) --tail;
    const auto wide = std::count_if(tail, head_.end(), [](auto& line) { return line.numbers > 1; });
    for (auto line = head_.begin(); line != head_.end(); ++line) {
      if (line->numbers >= (line < tail && wide > 1 ? 2 : 1)) samples_.push_back(&*line);
    }
  }

  // The one that leaves least text that is not a number.
  void find_separator() {
    std::size_t least = -1;
    Cells cells;
    for (const char separator : {';', ',', '\t', ' '}) {
      std::size_t text = 0;
      bool is_used = false;
      for (const Line* line : samples_.empty() ? std::vector{&head_.back()} : samples_) {
        is_used |= has(separator == ' ' ? trim(line->text) : line->text, separator);
        split(line->text, separator, cells);
        for (const auto cell : cells) text += cell.empty() || is_number(cell) ? 0 : cell.size() + 1;
      }
      if (is_used && text < least) std::tie(least, layout.separator) = std::pair(text, separator);
    }
  }

  // A line such as "3,25" is two whole numbers or one with a decimal comma.
  [[nodiscard]] bool has_one_column_of_decimal_commas(FileType type) const {
    std::vector<const Line*> pairs;
    bool has_odd_zero = false;          // Whole numbers are not written as -0 or 05.
    bool counts = samples_.size() > 1;  // Decimals do not follow a count,
    std::size_t long_parts = 0;         // nor go on for long with no leading zero,
    std::set<std::size_t> lengths;      // nor keep a last zero if their lengths vary.
    bool keeps_zero = false;
    for (const Line* row : samples_) {
      const std::string_view text = trim(row->text);
      if (!is_number(text) || has(text, '.') || trim(text, ",") != text) return false;
      if (!has(text, ',')) continue;
      const std::string_view part = text.substr(text.find(',') + 1);
      has_odd_zero |= text.starts_with("-0,") || (part.size() > 1 && part[0] == '0');
      long_parts += part.size() > 1;
      keeps_zero |= part.size() > 1 && part.ends_with('0') && !has(part, 'e') && !has(part, 'E');
      lengths.insert(part.size());
      pairs.push_back(row);
      const auto whole = [](const Line* line) { return std::trunc(parse_real(trim(line->text))); };
      const double step = pairs.size() == 1 ? 1 : whole(row) - whole(pairs.end()[-2]);
      counts &= step == 1 || (samples_.size() == 2 && step > 1);
    }
    if (pairs.empty()) return !samples_.empty();
    const std::string above = samples_[0] == head_.data() ? "" : samples_[0][-1].text;
    Cells names;
    split(above, ',', names);
    if (names.size() > 1 && !(has_odd_zero && is_number(names[1]))) {
      // "Voltage, V" may be one name.
      if (!has_odd_zero || above.find(", ") == above.npos) return false;
    } else if (has_odd_zero || type == FileType::tsv || pairs.size() < samples_.size()) {
      return has_odd_zero || type == FileType::tsv || !names.empty();
    } else if (names.size() != 1 &&
               (counts || long_parts >= 50 || (keeps_zero && lengths.size() > 1))) {
      return false;
    }
    fail_at(file_, pairs[0]->place.line,
            "'{}' is ambiguous; if its comma marks decimals, save it with decimal points, and if "
            "not, add a header of two names",
            excerpt(pairs[0]->text));
  }

  // A setting's name is before its value, or above it.
  void read_settings() {
    for (std::size_t k = 0; k < std::min(head_.size(), 2 * enough_rows); ++k) {
      if (head_[k].numbers) continue;
      layout.settings.read(head_[k].text, layout.separator);
      for (std::size_t column = 2; column < first_columns; ++column) {
        if (!is_number(cell(k, column)) || layout.separator == ' ') continue;
        layout.settings.read(fmt::format("{}={}", cell(k - 1, column), cell(k, column)), '\t');
      }
    }
    // The step of a spectrum's axis is no interval.
    if (layout.settings.unit == 0.0) layout.settings.step = 0;
  }

  void find_columns() {
    std::map<std::size_t, std::size_t> filled;
    for (const Line* line : samples_) {
      for (std::size_t k = 0; k < line->cells.size(); ++k) filled[k] += !line->cells[k].empty();
    }
    for (const auto& [k, count] : filled) {
      if (8 * count > samples_.size()) layout.columns.push_back(k);
    }
    if (!layout.columns.empty()) return;
    // Every row may have a setting beside it, or the header may be all that there is.
    const Cells& last = head_.back().cells;
    std::size_t first =
        std::find_if_not(last.rbegin(), last.rend(), is_number).base() - last.begin();
    if (first > 1 && first + 1 < last.size() && last[first - 1].empty()) {
      samples_.push_back(&head_.back());
    } else if (first = 0;
               head_.size() > 1 || last.empty() || std::ranges::any_of(last, is_number)) {
      fail_at(file_, head_.back().place.line,
              "'{}' is not a row of numbers, nor is any line above it; remove any column of text",
              excerpt(head_.back().text));
    }
    while (first < last.size()) layout.columns.push_back(first++);
  }

  [[nodiscard]] std::string_view cell(std::size_t k, std::size_t column) const {
    return k < head_.size() && column < head_[k].cells.size() ? head_[k].cells[column] : "";
  }

  // Rows with a fault count as rows, so that none is lost unseen.
  [[nodiscard]] bool is_row(std::size_t k) const {
    const Cells& cells = head_[k].cells;
    const std::size_t margin = layout.columns[0];
    const std::string_view first = cell(k, margin);
    const bool is_under_names = k > 0 && !head_[k - 1].text.starts_with('#') &&
                                head_[k - 1].cells.size() == cells.size() &&
                                std::ranges::none_of(head_[k - 1].cells, is_number);
    if (is_rule(head_[k])) return first.starts_with("###") && is_under_names;
    const bool has_number = is_number(first) || is_number(cell(k, margin + 1));
    const bool may_have_side = margin > 1 && layout.columns.size() > 1;
    if (margin > 0 && !cell(k, 0).empty()) return may_have_side && has_number;
    const bool is_odd = !first.empty() && cells.size() != layout.columns.back() + 1;
    // Between spaces, the words of a title are cells too.
    if (is_odd && layout.separator == ' ') return head_[k].numbers.has_value();
    if (is_odd || starts_comment(first) || std::ranges::none_of(cells, is_number)) {
      return !first.empty() && looks_like_data(first);
    }
    // pandas writes ",0,1" for columns with no names.
    if (first.empty()) return cell(k, 1) != "0" || cell(k + 1, 0) != "0";
    if (looks_like_data(first) || first.find_first_of("0123456789") < 4) return true;
    const bool is_under_time =
        time_unit(cell(k - 1, margin)).is_sure && !starts_with_number(cell(k - 1, margin + 1));
    return is_under_names && (is_under_time || !layout.settings.step) && !time_unit(first).seconds;
  }

  // Between spaces, a unit in brackets stays with its name.
  [[nodiscard]] Names names_in(const Line& line) const {
    Names names;
    const bool is_spaced = layout.separator == ' ';
    for (std::string_view cell : line.cells) {
      if (names.empty() && starts_comment(cell)) cell = trim(cell, "#% ");
      if (is_spaced && cell.find_first_of("([") == 0 && !names.empty() &&
          line.cells.size() > layout.columns.size()) {
        (names.back() += ' ') += cell;
      } else if (!is_spaced || !cell.empty()) {
        names.push_back(cell_to_name(cell));
      }
    }
    return names;
  }

  // The header is the line above the numbers, or the line above their units. Returns each column's
  // name with its unit.
  Names read_header(std::size_t end) {
    std::vector<std::size_t>& columns = layout.columns;
    std::size_t width = columns.back() + 1;
    const auto is_time = [&](const Names& names) { return time_unit(names[columns[0]]).is_sure; };
    const auto step_up = [&] {
      while (end > 0) {
        Names names = names_in(head_[--end]);
        const bool is_remark = starts_comment(cell(end, 0)) && names.size() != width;
        if (!is_remark && !is_rule(head_[end])) return names;
      }
      return Names{};
    };
    Names names = step_up();
    Names units;
    header_ = end;
    if (Names upper = step_up(); width > 1 && upper.size() >= width && names.size() > columns[0]) {
      const std::string& first = names[columns[0]];
      const bool are_units = first.find_first_of("([") == 0 ||
                             time_unit('(' + first + ')').seconds > 0 ||
                             (names.size() > width && is_number(names.back())) || is_time(upper);
      const bool is_setting = starts_with_number(upper[width - 1]) && upper[width - 1].size() > 2;
      if (are_units && !is_setting) std::tie(units, names, header_) = std::tuple(names, upper, end);
    }
    // The header's width holds. A named column with no numbers has lost them, or is for comments.
    if (names.size() > columns[0] + 1 && layout.separator != ' ' && layout.settings.step == 0) {
      const std::size_t count = names.size() - (names.back() == "Comment");
      std::erase_if(columns, [&](std::size_t k) { return k >= names.size(); });
      for (std::size_t k = width; k < count; ++k) columns.push_back(k);
      width = columns.back() + 1;
    }
    // Between spaces, names of several words cannot be told apart, but the first may be of time.
    if (layout.separator == ' ' && names.size() > width) return {is_time(names) ? names[0] : ""};
    if (names.size() < width) return {};
    const bool may_be_setting = (header_ > 0 || layout.settings.step > 0) && units.empty();
    if (may_be_setting && looks_like_data(names.back()) && !is_time(names)) return {};
    if (width == 1 && starts_with_number(head_[header_].text)) {
      fail_at(file_, head_[header_].place.line,
              "'{}' is not a number; if it is a name, put it in quotes", excerpt(names[0]));
    }
    layout.width = names.size();
    Names labels;
    for (const std::size_t k : columns) {
      layout.names.push_back(names[k]);
      const std::string unit(k < units.size() ? trim(units[k], "()[]") : "");
      labels.push_back(unit.empty() ? names[k] : names[k] + " (" + unit + ")");
    }
    return labels;
  }

  // Times may come first, or after an index, or in a later column under their name.
  void pick_axes(Names labels, std::size_t row) {
    labels.resize(std::min(layout.columns.size(), first_columns));
    const auto unit_of = [&](std::size_t k) {
      const bool is_clock = !clock_seconds(cell(row, layout.columns[k])).empty();
      return is_clock ? TimeUnit{1, false, true, true} : time_unit(labels[k]);
    };
    const TimeUnit first = unit_of(0);
    if (labels.size() == 1 && first.is_sure) file_.fail("the only column holds times");
    if (labels.size() == 1) return;
    const std::string_view name = layout.names.empty() ? "?" : cell(header_, layout.columns[0]);
    const auto is_quoted = [&](std::string_view cell) { return cell.data()[cell.size()] == '"'; };
    const bool is_channel =
        names_channel(labels[0], labels[1]) || (is_quoted(name) && !is_quoted(cell(header_, 1)));
    if (is_channel && first.seconds == 0) return;
    std::vector<Axis>& axes = layout.axes;
    axes.emplace_back(0, first).unit.is_sure |= name.empty();  // pandas' index has no name.
    for (std::size_t k = 1; k < labels.size() && axes.size() == 1; ++k) {
      const auto [seconds, is_assumed, is_sure, is_clock] = unit_of(k);
      const bool may_follow =
          k == 1 && labels.size() > 2 &&
          (seconds > 0 || (name.empty() && !names_channel(labels[1], labels[2])));
      if (first.is_sure ? may_follow && is_clock : may_follow || is_sure) {
        axes.insert(axes.begin(), {k, {seconds, is_assumed, is_clock, is_clock}});
      }
    }
  }

  const InputFile& file_;
  std::vector<Line> head_;
  std::size_t header_ = 0;
  std::vector<Line*> samples_;  // Those of the head that show how the numbers are written.
};

}  // namespace

Layout find_layout(const InputFile& file, FileType type) { return Survey(file, type).layout; }

}  // namespace cisoid::io::table
