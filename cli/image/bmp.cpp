#include <stb_image.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "cisoid/creation.hpp"
#include "failure.hpp"
#include "image/codecs.hpp"
#include "image/image.hpp"

namespace cisoid::cli {
namespace {

constexpr int file_header_bytes = 14;
constexpr int core_header_bytes = 12;  // OS/2's, with narrower fields.
constexpr int info_header_bytes = 40;  // Later headers only add to it.
constexpr int mask_bytes = 12;
constexpr int none = 0, bit_fields = 3, alpha_bit_fields = 6;  // Kinds of compression.

// Appends bytes from a place in the file.
void append(std::string& bytes, std::FILE* file, std::int64_t offset, std::int64_t count) {
  if (length_of(file) < offset + count) fail("the file is cut short");
  bytes.resize(bytes.size() + count);
  if (std::fseek(file, offset, SEEK_SET) != 0 ||
      std::cmp_less(std::fread(bytes.data() + bytes.size() - count, 1, count, file), count)) {
    fail("cannot read the file");
  }
}

std::int64_t number_at(std::FILE* file, int offset, int width) {
  std::string bytes;
  append(bytes, file, offset, width);
  std::uint32_t value = 0;
  while (width-- > 0) value = value << 8 | static_cast<unsigned char>(bytes[width]);
  return value;
}

void append_words(std::string& bytes, std::initializer_list<std::int64_t> words) {
  for (const std::int64_t word : words) {
    for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(word >> shift);
  }
}

// The same image with the commonest header, a whole palette, and no gap before the pixels.
// stb_image refuses or misreads other layouts, in ways that differ among its versions.
std::string in_common_layout(std::FILE* file) {
  const std::int64_t pixels_offset = number_at(file, 10, 4);
  const std::int64_t header_bytes = number_at(file, 14, 4);
  const bool is_core = header_bytes == core_header_bytes;
  const int width = is_core ? 2 : 4;
  const std::int64_t columns = static_cast<std::int32_t>(number_at(file, 18, width));
  // The height is negative where the top row comes first.
  const std::int64_t height = static_cast<std::int32_t>(number_at(file, 18 + width, width));
  const std::int64_t bits = number_at(file, 20 + 2 * width, 2);
  const std::int64_t compression = is_core ? none : number_at(file, 30, 4);
  const bool has_masks = compression == bit_fields || compression == alpha_bit_fields;
  const std::int64_t palette_offset = file_header_bytes + header_bytes;
  if (compression != none && !(has_masks && (bits == 16 || bits == 32))) {
    fail("a compressed BMP image cannot be read; save it with no compression, or as PNG");
  }
  const int entry_bytes = is_core ? 3 : 4;
  const std::int64_t colours = bits <= 8 ? 1 << bits : 0;
  const std::int64_t entries = std::min(colours, (pixels_offset - palette_offset) / entry_bytes);
  if ((!is_core && header_bytes < info_header_bytes) || pixels_offset < palette_offset ||
      bits < 1 || bits > 32 || (colours > 0 && entries == 0)) {
    fail("cannot decode the BMP image: its header is damaged");
  }
  check_image_size(std::abs(height), columns);

  const std::int64_t new_offset =
      file_header_bytes + info_header_bytes + (has_masks ? mask_bytes : 0) + 4 * colours;
  std::string bytes = "BM";
  append_words(bytes, {0, 0, new_offset, info_header_bytes, columns, height, bits << 16 | 1,
                       has_masks ? bit_fields : none, 0, 0, 0, 0, 0});
  if (has_masks) append(bytes, file, file_header_bytes + info_header_bytes, mask_bytes);
  for (std::int64_t k = 0; k < entries; ++k) {
    append(bytes, file, palette_offset + k * entry_bytes, 3);
    bytes += '\0';
  }
  bytes.resize(new_offset);
  // Rows are padded to four bytes, which some writers leave off the last.
  const std::int64_t row_bytes = (columns * bits + 7) / 8;
  const std::int64_t stride = (row_bytes + 3) / 4 * 4;
  append(bytes, file, pixels_offset, (std::abs(height) - 1) * stride + row_bytes);
  return bytes;
}

}  // namespace

Planes decode_bmp(std::FILE* file) {
  const std::string bytes = in_common_layout(file);
  int rows = 0;
  int columns = 0;
  const std::shared_ptr<stbi_uc> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), std::ssize(bytes),
                            &columns, &rows, nullptr, STBI_rgb),
      stbi_image_free);
  if (!pixels) fail("cannot decode the BMP image: {}", stbi_failure_reason());
  return {wrap(pixels.get(), {rows, columns, 3}, {.device = Device::cpu(), .owner = pixels})};
}

}  // namespace cisoid::cli
