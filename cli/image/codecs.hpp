// Each decoder takes a file at its start, and checks the image's size before it takes memory. Its
// errors and warnings do not name the file.
//
// The C libraries report errors to callbacks that must not return. Ours throw, which passes through
// their frames because 64-bit Linux gives C code unwind tables too.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::cli {

struct Decoded {
  Array samples;  // (rows, columns, samples): grey or red, green and blue, and then any others.
  bool is_colour = false;
  std::vector<std::string> warnings{};
};

Decoded decode_bmp(std::FILE* file);
Decoded decode_jpeg(std::FILE* file);
Decoded decode_png(std::FILE* file);
Decoded decode_tiff(std::FILE* file);

}  // namespace cisoid::cli
