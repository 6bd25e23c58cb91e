#include <stb_image.h>

#include <cstdlib>
#include <memory>

#include "cisoid/creation.hpp"
#include "failure.hpp"
#include "image/codecs.hpp"
#include "image/image.hpp"

namespace cisoid::cli {
namespace {

// Past the end of a file, stb_image would go on with zeros.
struct Bytes {
  std::FILE* file;
  bool ran_out = false;

  static Bytes& of(void* self) { return *static_cast<Bytes*>(self); }

  static int read(void* self, char* destination, int count) {
    const std::size_t done = std::fread(destination, 1, count, of(self).file);
    if (done == 0) of(self).ran_out = true;
    return static_cast<int>(done);
  }
  static void skip(void* self, int count) { std::fseek(of(self).file, count, SEEK_CUR); }
  static int has_ended(void* self) { return std::feof(of(self).file); }
};

}  // namespace

Decoded decode_bmp(std::FILE* file) {
  int rows = 0;
  int columns = 0;
  if (stbi_info_from_file(file, &columns, &rows, nullptr) == 0) {
    fail("cannot decode the BMP image: it is compressed, or its header is damaged");
  }
  // The height is negative where the top row comes first.
  check_image_size(std::abs(std::int64_t{rows}), columns);

  Bytes bytes{file};
  const stbi_io_callbacks callbacks{Bytes::read, Bytes::skip, Bytes::has_ended};
  const std::shared_ptr<stbi_uc> pixels(
      stbi_load_from_callbacks(&callbacks, &bytes, &columns, &rows, nullptr, STBI_rgb),
      stbi_image_free);
  if (bytes.ran_out) fail("the file is cut short");
  if (!pixels) fail("cannot decode the BMP image: {}", stbi_failure_reason());
  return {wrap(pixels.get(), {rows, columns, 3}, {.device = Device::cpu(), .owner = pixels}), true};
}

}  // namespace cisoid::cli
