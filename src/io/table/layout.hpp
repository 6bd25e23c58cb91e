// How a table is laid out, as far as its first lines show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/table/lines.hpp"
#include "io/table/times.hpp"

namespace cisoid::io::table {

struct Layout {
  char separator = ',';
  Place first_row{};
  std::int64_t margin = 0;              // Empty columns to the left of the table.
  std::int64_t columns = 1;             // After the margin, and with the times.
  std::int64_t header_line = 0;         // 0 if there is no header.
  std::vector<std::string> names{};     // One for each column, if there is a header.
  std::optional<TimeScale> time{};      // If the first column holds times.
  std::vector<std::string> warnings{};  // Where it might have been meant another way.
};

Layout find_layout(const InputFile& file, FileType type);

}  // namespace cisoid::io::table
