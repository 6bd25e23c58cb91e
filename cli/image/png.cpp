#include <png.h>

#include <bit>
#include <cstring>

#include "cisoid/creation.hpp"
#include "failure.hpp"
#include "image/codecs.hpp"
#include "image/image.hpp"

namespace cisoid::cli {
namespace {

void on_error(png_structp png, png_const_charp cause) {
  if (std::feof(static_cast<std::FILE*>(png_get_error_ptr(png))) != 0) {
    fail("the file is cut short");
  }
  fail("cannot decode the PNG image: {}", cause);
}

// Warnings concern colour profiles and text, which are not used.
void on_warning(png_structp /*png*/, png_const_charp /*cause*/) {}

// An animation's control chunk starts with its number of frames.
int on_unknown_chunk(png_structp /*png*/, png_unknown_chunkp chunk) {
  const bool is_control = std::memcmp(chunk->name, "acTL", 4) == 0 && chunk->size >= 4;
  if (is_control && png_get_uint_32(chunk->data) > 1) {
    fail("an animated PNG cannot be read; save its frames apart");
  }
  return (chunk->name[0] & 0x20) != 0 ? 1 : 0;  // Only an ancillary chunk may be passed over.
}

struct Decoder {
  ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png;
  png_infop info = png_create_info_struct(png);
};

}  // namespace

// libpng's one-call reader would apply a gamma curve, and measurements need the stored values.
Planes decode_png(std::FILE* file) {
  const Decoder decoder{png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning)};
  const auto& [png, info] = decoder;
  if (info == nullptr) throw std::bad_alloc();
  png_init_io(png, file);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_read_user_chunk_fn(png, nullptr, on_unknown_chunk);
  // Some builds of libpng know this chunk, and would keep it from the callback.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_IF_SAFE,
                              reinterpret_cast<png_const_bytep>("acTL"), 1);
  png_read_info(png, info);
  const std::int64_t rows = png_get_image_height(png, info);
  const std::int64_t columns = png_get_image_width(png, info);
  check_image_size(rows, columns);

  png_set_expand(png);
  png_set_strip_alpha(png);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const int samples = png_get_channels(png, info);
  const Array pixels = empty({rows, columns, samples},
                             {png_get_bit_depth(png, info) == 16 ? uint16 : uint8, Device::cpu()});
  auto* const first = static_cast<png_bytep>(pixels.data<void>());
  for (int pass = 0; pass < passes; ++pass) {
    for (std::int64_t row = 0; row < rows; ++row) {
      png_read_row(png, first + row * png_get_rowbytes(png, info), nullptr);
    }
  }
  png_read_end(png, nullptr);
  return {pixels};
}

}  // namespace cisoid::cli
