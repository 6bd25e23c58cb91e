// The start of an NPY file: a magic string, a version, a length, and a Python dictionary.
#pragma once

#include "io/file.hpp"
#include "io/formats.hpp"

namespace cisoid::io {

struct NpyHeader {
  DType dtype;  // uint16 for float16.
  bool is_half;
  bool big_endian;
  bool fortran_order;
  Shape shape;
  std::int64_t data_offset;
  std::int64_t data_bytes;
};

NpyHeader read_npy_header(const InputFile& file);

// Its length does not depend on the number of frames, so it can be written again at the end.
std::string format_npy_header(const BlockLayout& layout, std::int64_t frames);

}  // namespace cisoid::io
