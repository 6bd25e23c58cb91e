#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include "cisoid/creation.hpp"
#include "failure.hpp"
#include "image/codecs.hpp"
#include "image/image.hpp"

namespace cisoid::cli {
namespace {

constexpr int file_header_bytes = 14;
constexpr int core_header_bytes = 12;                          // OS/2's, with narrower fields.
constexpr int info_header_bytes = 40;                          // Later headers only add to it.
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

std::uint32_t little_endian(const char* bytes, std::int64_t width) {
  std::uint32_t value = 0;
  while (width-- > 0) value = value << 8 | static_cast<unsigned char>(bytes[width]);
  return value;
}

std::int64_t number_at(std::FILE* file, std::int64_t offset, int width) {
  std::string bytes;
  append(bytes, file, offset, width);
  return little_endian(bytes.data(), width);
}

using Colour = std::array<std::uint8_t, 3>;  // Red, green and blue.

// The bits under a mask, as a level up to 255. A narrow field is repeated to fill the byte.
std::uint8_t level_under(std::uint32_t mask, std::uint32_t pixel) {
  const int width = std::bit_width(mask >> std::countr_zero(mask));
  std::uint32_t level = (pixel & mask) << std::countl_zero(mask);
  for (int filled = width; filled < 8; filled *= 2) level |= level >> filled;
  return level >> 24;
}

}  // namespace

Planes decode_bmp(std::FILE* file) {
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
  const bool is_known_depth = bits == 24 || (bits <= 32 && std::has_single_bit<unsigned>(bits));
  if ((!is_core && header_bytes < info_header_bytes) || pixels_offset < palette_offset ||
      !is_known_depth || (colours > 0 && entries == 0)) {
    fail("cannot decode the BMP image: its header is damaged");
  }
  const std::int64_t rows = std::abs(height);
  check_image_size(rows, columns);

  std::array<std::uint32_t, 3> masks = {0xff0000, 0xff00, 0xff};
  if (bits == 16) masks = {0x7c00, 0x3e0, 0x1f};
  for (int k = 0; has_masks && k < 3; ++k) {
    masks[k] = number_at(file, file_header_bytes + info_header_bytes + 4 * k, 4);
    if (masks[k] == 0) fail("cannot decode the BMP image: a colour has no bits");
  }
  const auto colour_of = [&](std::uint32_t pixel) {
    return Colour{level_under(masks[0], pixel), level_under(masks[1], pixel),
                  level_under(masks[2], pixel)};
  };
  std::vector<Colour> palette(colours);
  for (std::int64_t k = 0; k < entries; ++k) {
    palette[k] = colour_of(number_at(file, palette_offset + k * entry_bytes, 3));
  }

  // Rows are padded to four bytes, which some writers leave off the last.
  const std::int64_t row_bytes = (columns * bits + 7) / 8;
  const std::int64_t stride = (row_bytes + 3) / 4 * 4;
  std::string bytes;
  append(bytes, file, pixels_offset, (rows - 1) * stride + row_bytes);
  const Array image = empty({rows, columns, 3}, {uint8, Device::cpu()});
  auto* next = image.data<std::uint8_t>();
  for (std::int64_t row = 0; row < rows; ++row) {
    const char* const stored = bytes.data() + (height < 0 ? row : rows - 1 - row) * stride;
    for (std::int64_t bit = 0; bit < columns * bits; bit += bits) {
      const std::uint32_t word = little_endian(stored + bit / 8, (bits + 7) / 8);
      // Within a byte, the first pixel has the highest bits.
      const Colour colour =
          colours == 0 ? colour_of(word) : palette[word >> (8 - bits - bit % 8) & (colours - 1)];
      next = std::ranges::copy(colour, next).out;
    }
  }
  return {image};
}

}  // namespace cisoid::cli
