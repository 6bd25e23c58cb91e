// PNG, TIFF, BMP and JPEG files, read as grey.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::cli {

struct Image {
  Array pixels;  // (rows, columns) or (pages, rows, columns), on the CPU, unscaled.
  std::string type;
};

bool has_image_extension(const std::string& path);

// Refuses an image with no pixels, or too many. The message does not name the file.
void check_image_size(std::int64_t rows, std::int64_t columns, std::int64_t pages = 1);

// The file's first bytes choose the codec, since images are often misnamed.
Image read_image(const std::string& path);

}  // namespace cisoid::cli
