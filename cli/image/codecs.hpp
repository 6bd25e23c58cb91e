// Each decoder takes a file at its start, and checks the image's size before it takes memory. Its
// errors do not name the file.
//
// The C libraries report errors to callbacks that must not return. Ours throw, which passes through
// their frames because 64-bit Linux gives C code unwind tables too.
#pragma once

#include <cstdio>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::cli {

// Each is (rows, columns, 1) for grey, or (rows, columns, 3) for red, green and blue.
using Planes = std::vector<Array>;

// In bytes. The file is left at its start.
std::int64_t length_of(std::FILE* file);

Planes decode_bmp(std::FILE* file);
Planes decode_jpeg(std::FILE* file);
Planes decode_png(std::FILE* file);
Planes decode_tiff(std::FILE* file);

}  // namespace cisoid::cli
