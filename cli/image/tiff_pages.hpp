// Which of a TIFF file's directories hold its image, and not a thumbnail or a mask.
#pragma once

#include <tiffio.h>

#include <cstdint>
#include <vector>

namespace cisoid::cli {

struct TiffPage {
  toff_t offset;  // Of its directory.
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t planes = 1;  // Any after the first follow it, with no directory of their own.
};

// They are all of one size. None if a directory cannot be read.
std::vector<TiffPage> find_pages(TIFF* tiff);

// A tag of the current directory, or its default.
template <typename T>
T field(TIFF* tiff, std::uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

}  // namespace cisoid::cli
