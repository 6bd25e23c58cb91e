// Reads CSV, TSV and text. Opening checks every row, since the rate and the dtype depend on them
// all; reading then parses the rows that are asked for.
#include <algorithm>
#include <cmath>

#include "io/formats.hpp"
#include "io/table/cell.hpp"
#include "io/table/layout.hpp"

namespace cisoid::io {
namespace table {
namespace {

constexpr std::int64_t rows_per_bookmark = 1 << 12;

std::string_view mark_name(char mark) { return mark == ',' ? "comma" : "point"; }

// A file has one decimal mark. If that is not the usual one for its separator, some number must
// show that it is not a mark between thousands.
class MarkCheck {
 public:
  MarkCheck(const File& file, char separator) : file_(file), usual_(separator == ';' ? ',' : '.') {}

  void add(std::int64_t line, std::string_view cell, char mark) {
    if (mark == 0) return;
    if (first_.mark == 0) first_ = {mark, line, excerpt(cell)};
    if (mark != first_.mark) {
      fail_at(file_, line, "'{}' is ambiguous: it has a {}, and '{}' on line {} has a {}",
              excerpt(cell), mark_name(mark), first_.text, first_.line, mark_name(first_.mark));
    }
    is_sure_ = is_sure_ || mark == usual_ || !may_be_thousands(cell);
  }

  void finish() const {
    if (first_.mark == 0 || is_sure_) return;
    fail_at(file_, first_.line,
            "'{}' is ambiguous: its {} may mark decimals or thousands, and no other number shows "
            "which; save it with decimal {}s and no thousands",
            first_.text, mark_name(first_.mark), mark_name(usual_));
  }

 private:
  struct Example {
    char mark = 0;
    std::int64_t line = 0;
    std::string text;
  };

  const File& file_;
  char usual_;
  Example first_;
  bool is_sure_ = false;
};

class TableSource : public Source {
 public:
  TableSource(const std::string& path, FileType type) : file_(path), lines_(file_) {
    file_.check_not_empty();
    layout_ = find_layout(file_, type);
    first_channel_ = layout_.time ? 1 : 0;
    info.type = type;
    warnings = layout_.warnings;
    set_channels(layout_.columns - first_channel_);
    if (!layout_.names.empty()) {
      info.channel_names.assign(layout_.names.begin() + first_channel_, layout_.names.end());
    }
    check_rows();
  }

  Array read(std::int64_t first, std::int64_t count) override {
    const Array block = new_block(count);
    if (count == 0) return block;
    go_to(first);
    next_ = -1;
    auto* numbers = static_cast<double*>(block.data<void>());
    for (std::int64_t row = 0; row < count; ++row) {
      expect_row();
      for (std::int64_t column = first_channel_; column < layout_.columns; ++column) {
        const std::complex<double> value = number_in(column).value;
        *numbers++ = value.real();
        if (info.dtype == complex128) *numbers++ = value.imag();
      }
    }
    next_ = first + count;
    return block;
  }

 private:
  void check_rows() {
    Clock clock(file_, layout_.time.value_or(TimeScale{}));
    MarkCheck marks(file_, layout_.separator);
    std::int64_t rows = 0;
    bool has_nan = false;
    info.dtype = float64;
    for (lines_.go_to(layout_.first_row); next_row(); ++rows) {
      if (rows % rows_per_bookmark == 0) bookmarks_.push_back(lines_.place());
      for (std::int64_t column = 0; column < layout_.columns; ++column) {
        const Number number = number_in(column);
        marks.add(line(), cell(column), number.mark);
        if (column < first_channel_) {
          clock.add(line(), cell(column), number.is_complex ? NAN : number.value.real());
        } else if (number.is_complex) {
          info.dtype = complex128;
        }
        if (std::isnan(number.value.real()) && !std::exchange(has_nan, true)) {
          warnings.push_back(
              file_.message("line {}: {} is NaN, which may stand for a missing value", line(),
                            column_name(column)));
        }
      }
    }
    marks.finish();
    clock.finish(info);
    info.frames = rows;
  }

  bool next_row() {
    do {
      if (!lines_.advance()) return false;
      split(lines_.text(), layout_.separator, cells_);
    } while (!cells_.empty() && starts_comment(cells_[0]));
    const std::int64_t width = std::ssize(cells_) - layout_.margin;
    if (width > layout_.columns) {
      fail_at(file_, line(), "there are {} values, and {} has {}{}", width,
              layout_.header_line > 0 ? fmt::format("the header on line {}", layout_.header_line)
                                      : "the table",
              layout_.columns,
              layout_.separator == ',' ? "; a comma inside a number is ambiguous here" : "");
    }
    for (std::int64_t k = 0; k < std::min(layout_.margin, std::ssize(cells_)); ++k) {
      if (!cells_[k].empty()) {
        fail_at(file_, line(), "'{}' lies to the left of the table", excerpt(cells_[k]));
      }
    }
    return true;
  }

  void expect_row() {
    if (!next_row()) file_.fail("the file has changed since it was opened");
  }

  void go_to(std::int64_t row) {
    const std::int64_t bookmark = row / rows_per_bookmark;
    std::int64_t at = std::exchange(next_, -1);
    if (at > row || at < bookmark * rows_per_bookmark) {
      lines_.go_to(bookmarks_[bookmark]);
      at = bookmark * rows_per_bookmark;
    }
    for (; at < row; ++at) expect_row();
  }

  [[nodiscard]] std::int64_t line() const { return lines_.place().line; }

  [[nodiscard]] std::string_view cell(std::int64_t column) const {
    return layout_.margin + column < std::ssize(cells_) ? cells_[layout_.margin + column] : "";
  }

  [[nodiscard]] std::string column_name(std::int64_t column) const {
    const std::string place = fmt::format("column {}", layout_.margin + column + 1);
    return layout_.names.empty() ? place
                                 : fmt::format("{} ({})", place, excerpt(layout_.names[column]));
  }

  [[nodiscard]] Number number_in(std::int64_t column) const {
    const std::string_view text = cell(column);
    if (const std::optional<Number> number = parse_number(text)) return *number;
    if (is_missing(text)) fail_at(file_, line(), "a value is missing in {}", column_name(column));
    const auto marks = std::ranges::count(text, ',') + std::ranges::count(text, '.');
    const bool is_grouped = marks > 1 && text.find_first_not_of("0123456789+-.,") == text.npos;
    const bool may_be_out_of_range = text.find_first_not_of("0123456789+-.,eE") == text.npos;
    fail_at(file_, line(), "'{}' in {} is {}", excerpt(text), column_name(column),
            is_grouped            ? "ambiguous; save it with no marks between thousands"
            : may_be_out_of_range ? "not a number that float64 holds"
                                  : "not a number");
  }

  InputFile file_;
  LineReader lines_;
  Layout layout_;
  std::int64_t first_channel_ = 0;
  std::vector<std::string_view> cells_;
  std::vector<Place> bookmarks_;
  std::int64_t next_ = -1;  // The row that lines_ gives next, if that is known.
};

}  // namespace
}  // namespace table

std::unique_ptr<Source> open_table(const std::string& path, FileType type,
                                   const ReadOptions& /*options*/) {
  return std::make_unique<table::TableSource>(path, type);
}

}  // namespace cisoid::io
