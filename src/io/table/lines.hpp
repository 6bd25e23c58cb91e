// A text file as lines, and a line as cells.
#pragma once

#include <vector>

#include "io/file.hpp"

namespace cisoid::io::table {

using Cells = std::vector<std::string_view>;

struct Place {
  std::int64_t offset = 0;
  std::int64_t line = 1;
};

template <typename... Values>
[[noreturn]] void fail_at(const File& file, std::int64_t line, fmt::format_string<Values...> text,
                          Values&&... values) {
  file.fail("line {}: {}", line, fmt::format(text, std::forward<Values>(values)...));
}

// A line ends at LF, CRLF or CR, unless that is inside a quoted cell.
class LineReader {
 public:
  explicit LineReader(const InputFile& file);

  bool advance();  // False at the end of the file.
  // Valid until the next advance.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Place place() const { return place_; }

  // The next advance gives the line at this place.
  void go_to(Place place);

 private:
  bool read_more();  // False if there is no more.

  const InputFile& file_;
  std::string buffer_;
  std::size_t used_ = 0;  // The buffer from here on is the file from next_.
  Place next_;
  Place place_;
  std::string_view text_;
};

// The cells without the blanks and quotes around them, and without the empty ones at the end. A
// space as the separator stands for any run of blanks.
void split(std::string_view line, char separator, Cells& cells);

std::string_view trim(std::string_view text, std::string_view blanks = " \t");
inline bool is_empty_row(std::string_view line) { return trim(line, " \t,;\"").empty(); }

}  // namespace cisoid::io::table
