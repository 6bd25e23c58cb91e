// Reads CSV, TSV and text. Opening checks every row, since the axis, the rate and the dtype depend
// on them all; reading then parses the rows that are asked for.
#include <algorithm>

#include "io/formats.hpp"
#include "io/table/layout.hpp"

namespace cisoid::io {
namespace table {
namespace {

constexpr std::int64_t rows_per_bookmark = 1 << 12;

std::string_view mark_name(char mark) { return mark == ',' ? "comma" : "point"; }

class TableSource : public Source {
 public:
  TableSource(const std::string& path, FileType type, bool even) : file_(path), lines_(file_) {
    file_.check_not_empty();
    layout_ = find_layout(file_, type);
    info.type = type;
    check_rows();
    choose_channels(even);
  }

  Array read(std::int64_t first, std::int64_t count) override {
    const Array block = new_block(count);
    auto* numbers = static_cast<double*>(block.data<void>());
    if (count > 0 && first != std::exchange(next_frame_, -1)) go_before(first);
    for (std::int64_t frame = first; frame < first + count; ++frame) {
      const double place = frame * scale();
      while (after_.place < place && next_row_ < rows_) load_row();
      const double weight = (place - before_.place) / (after_.place - before_.place);
      for (std::size_t k = 0; const double value : after_.values) {
        *numbers++ = weight < 1 ? std::lerp(before_.values[k++], value, weight) : value;
      }
    }
    if (count > 0) next_frame_ = first + count;
    return block;
  }

 private:
  // A row's place is its index, or its offset along the axis if that is interpolated.
  struct Row {
    double place = -INFINITY;
    std::vector<double> values{};
  };

  // Rows with no values are left out before and after the data, and refused among them.
  void check_rows() {
    is_copy_.assign(width(), true);
    std::pair<std::int64_t, bool> gap{};  // Its line, and whether that has a time.
    for (lines_.go_to(layout_.first_row); next_row();) {
      const bool has_no_values = width() > 1 && cells_.size() <= layout_.columns[1];
      if (cells_.empty() || (has_no_values && parse_number(cell(0)))) {
        if (first_blank_ == 0 && !cells_.empty()) first_blank_ = line();
        if (gap.first == 0 && rows_ > 0) gap = {line(), !cells_.empty()};
        continue;
      }
      if (gap.first > 0) fail_missing(gap.first, gap.second);
      if (rows_++ % rows_per_bookmark == 0) bookmarks_.push_back(lines_.place());
      for (std::size_t k = 0; k < width(); ++k) check_cell(k);
      for (Axis& axis : layout_.axes) axis.add(line(), time_on(axis));
    }
    if (marked_.mark == 0 || marked_.is_sure) return;
    fail_at(file_, marked_.line,
            "'{}' is ambiguous: its {} may mark decimals or thousands, and no other number shows "
            "which; save it with decimal {}s and no thousands",
            marked_.cell, mark_name(marked_.mark), mark_name(marked_.mark == ',' ? '.' : ','));
  }

  // A file has one decimal mark. If that is not the usual one for its separator, some number must
  // show that it is not a mark between thousands.
  void check_cell(std::size_t column) {
    const auto axis = std::ranges::find(layout_.axes, column, &Axis::column);
    if (axis != layout_.axes.end() && axis->unit.is_clock) return;
    const std::string_view text = cell(column);
    const Number number = number_in(column);
    is_copy_[column] = is_copy_[column] && text == cell(0);
    has_complex_cells_ |= number.is_complex;
    if (std::isnan(number.value.real()) && warnings.empty()) {
      warnings.push_back(file_.message("line {}: {} is NaN, which may stand for a missing value",
                                       line(), column_name(column)));
    }
    if (number.mark == 0) return;
    if (marked_.mark == 0) marked_ = {number.mark, line(), excerpt(text)};
    if (number.mark != marked_.mark) {
      fail_at(file_, line(), "'{}' is ambiguous: it has a {}, and '{}' on line {} has a {}",
              excerpt(text), mark_name(number.mark), marked_.cell, marked_.line,
              mark_name(marked_.mark));
    }
    const char usual = layout_.separator == ';' ? ',' : '.';
    marked_.is_sure = marked_.is_sure || number.mark == usual || !may_be_thousands(text);
  }

  void choose_channels(bool even) {
    const Settings& settings = layout_.settings;
    grid_.count = rows_;
    if (settings.step > 0) grid_ = {rows_, rate_of(settings.step), settings.start};
    for (const Axis& axis : layout_.axes) {
      const auto grid = axis_ != nullptr ? std::nullopt : axis.grid(file_, settings, even);
      if (grid) std::tie(axis_, grid_) = std::pair(&axis, *grid);
    }
    if (first_blank_ > 0 && (axis_ == nullptr || rows_ == 0)) fail_missing(first_blank_, 1);
    if (!std::isnormal(grid_.rate.value_or(1)) || !std::isfinite(grid_.start_time.value_or(0))) {
      file_.fail("the times are out of range");
    }
    info.frames = grid_.count;
    info.rate = grid_.rate;
    info.start_time = grid_.start_time;

    const std::vector<std::string>& names = layout_.names;
    for (std::size_t k = 0; k < width(); ++k) {
      const bool is_index =
          k == 0 && width() > 2 && axis_ != nullptr && layout_.axes.back().is_index();
      // Some instruments give each channel its own copy of the times.
      const bool is_repeat = k > 1 && is_copy_[k] && (names.empty() || names[k] == names[0]);
      const bool is_spare = k + 1 < width() && (is_index || is_repeat);
      if (axis_ != nullptr && (k == axis_->column || is_spare)) continue;
      channels_.push_back(k);
      if (!names.empty()) info.channel_names.push_back(names[k]);
    }
    if (channels_.size() > max_channels) file_.fail("the limit is {} channels", max_channels);
    info.dtype = has_complex_cells_ ? complex128 : float64;
    pair_channels(info);
    set_channels(names.empty() ? channels_.size() : info.channel_names.size());
  }

  bool next_row() {
    const std::string_view blanks = layout_.separator == '\t' && width() > 1 ? " " : " \t";
    do {
      if (!lines_.advance()) return false;
      split(is_empty_row(lines_.text()) ? "" : lines_.text(), layout_.separator, cells_);
    } while (cells_.empty() ? trim(lines_.text(), blanks).empty() : starts_comment(cells_[0]));
    // Beside the numbers there may be settings: a name, and then its value.
    const auto is_beside = [&](std::size_t k) {
      return !cells_[k].empty() && !std::ranges::binary_search(layout_.columns, k);
    };
    for (std::size_t k = 0; k < cells_.size(); ++k) {
      if (is_beside(k) &&
          (k >= layout_.width || (parse_number(cells_[k]) && (k == 0 || !is_beside(k - 1))))) {
        fail_at(file_, line(), "there are {} values, and the table has {}", cells_.size(), width());
      }
    }
    return true;
  }

  void load_row() {
    if (!next_row()) file_.fail("the file has changed since it was opened");
    std::swap(before_, after_);
    after_.place = grid_.interpolates ? axis_->offset_of(parse_real(time_on(*axis_))) : next_row_;
    after_.values.clear();
    for (const std::size_t column : channels_) {
      const std::complex<double> value = number_in(column).value;
      after_.values.push_back(value.real());
      if (has_complex_cells_) after_.values.push_back(value.imag());
    }
    ++next_row_;
  }

  // Goes to the last bookmark that lies before the frame, or to the first.
  void go_before(std::int64_t frame) {
    const auto visit = [&](const Place& bookmark) {
      lines_.go_to(bookmark);
      next_row_ = (&bookmark - bookmarks_.data()) * rows_per_bookmark;
      after_ = {};
      load_row();
      return after_.place < frame * scale();
    };
    visit(std::partition_point(bookmarks_.begin() + 1, bookmarks_.end(), visit)[-1]);
  }

  // A date may have a column of its own, before the time of day.
  [[nodiscard]] std::string time_on(const Axis& axis) const {
    if (!axis.unit.is_clock) return std::string(cell(axis.column));
    const bool has_date = axis.column == 1 && layout_.axes.back().unit.is_clock;
    return clock_seconds(cell(has_date ? 0 : axis.column), has_date ? cell(1) : "");
  }

  [[nodiscard]] double scale() const { return grid_.interpolates ? grid_.step : 1; }
  [[nodiscard]] std::size_t width() const { return layout_.columns.size(); }
  [[nodiscard]] std::int64_t line() const { return lines_.place().line; }

  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return layout_.columns[column] < cells_.size() ? cells_[layout_.columns[column]] : "";
  }

  [[nodiscard]] std::string column_name(std::size_t column) const {
    const std::string number = fmt::format("column {}", layout_.columns[column] + 1);
    return layout_.names.empty() ? number : number + " (" + excerpt(layout_.names[column]) + ")";
  }

  [[noreturn]] void fail_missing(std::int64_t at, std::size_t column) const {
    fail_at(file_, at, "a value is missing in {}", column_name(column));
  }

  [[nodiscard]] Number number_in(std::size_t column) const {
    const std::string_view text = cell(column);
    if (const std::optional<Number> number = parse_number(text)) return *number;
    if (is_missing(text)) fail_missing(line(), column);
    const bool is_grouped = trim(text, "0123456789+-.,").empty() &&
                            text.find_last_of(".,") - text.find_first_of(".,") > 3;
    fail_at(file_, line(), "'{}' in {} is {}", excerpt(text), column_name(column),
            is_grouped              ? "ambiguous; save it with no marks between thousands"
            : looks_like_data(text) ? "no float64, nor an axis's time such as 2024-01-31 12:00:00"
                                    : "not a number");
  }

  InputFile file_;
  LineReader lines_;
  Layout layout_;
  Cells cells_;
  std::vector<Place> bookmarks_;
  std::vector<bool> is_copy_;     // Of the first column.
  std::int64_t first_blank_ = 0;  // The first line with a time and no values.
  bool has_complex_cells_ = false;
  struct {
    char mark = 0;
    std::int64_t line = 0;
    std::string cell;
    bool is_sure = false;
  } marked_;  // The first number with a decimal mark.

  const Axis* axis_ = nullptr;
  Grid grid_;
  std::vector<std::size_t> channels_;
  Row before_, after_;  // Around the frame that was read last.
  std::int64_t rows_ = 0, next_row_ = 0, next_frame_ = -1;
};

}  // namespace
}  // namespace table

std::unique_ptr<Source> open_table(const std::string& path, FileType type,
                                   const ReadOptions& options) {
  return std::make_unique<table::TableSource>(path, type, options.even);
}

}  // namespace cisoid::io
