// A text file as lines, and a line as cells.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.hpp"

namespace cisoid::io::table {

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

  // Goes on to the next line that holds more than separators. False at the end of the file.
  bool advance();
  // Valid until the next advance.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Place place() const { return place_; }

  // The next advance gives the line at this place.
  void go_to(Place place);

 private:
  bool take_line();
  // Returns false if there is no more.
  bool read_more();

  const InputFile& file_;
  std::string buffer_;
  std::size_t used_ = 0;  // The buffer from here on is the file from next_.
  Place next_;
  Place place_;
  std::string_view text_;
};

// The cells without the blanks and quotes around them, and without the empty ones at the end. A
// space as the separator stands for any run of blanks.
void split(std::string_view line, char separator, std::vector<std::string_view>& cells);

std::string_view trim(std::string_view text, std::string_view blanks = " \t");

}  // namespace cisoid::io::table
