// How a table is laid out, as far as its first lines show.
#pragma once

#include "io/table/axis.hpp"

namespace cisoid::io::table {

struct Layout {
  char separator = ',';
  Place first_row{};
  std::vector<std::size_t> columns{};  // Which cells of a row hold the numbers.
  std::size_t width = 0;               // How many cells a row may have.
  std::vector<std::string> names{};    // One for each column, if there is a header.
  std::vector<Axis> axes{};            // The one or two columns that may be the axis, best first.
  Settings settings{};
};

Layout find_layout(const InputFile& file, FileType type);

}  // namespace cisoid::io::table
