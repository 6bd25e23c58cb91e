#include <tiffio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <memory>
#include <optional>

#include "cisoid/cisoid.hpp"
#include "failure.hpp"
#include "image/codecs.hpp"
#include "image/image.hpp"

namespace cisoid::cli {
namespace {

// Before version 4.5, libtiff has one error handler for the whole process.
thread_local std::array<char, 256> first_error;

void on_error(const char* /*module*/, const char* format, std::va_list values) {
  if (first_error[0] == 0) std::vsnprintf(first_error.data(), first_error.size(), format, values);
}

[[noreturn]] void fail_to_decode() {
  fail("cannot decode the TIFF image: {}", first_error[0] == 0 ? "damaged" : first_error.data());
}

template <typename T>
T field(TIFF* tiff, std::uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

std::optional<DType> sample_type(TIFF* tiff) {
  const int format = field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  for (const DType dtype : {uint8, uint16, uint32, int8, int16, int32, float32, float64}) {
    const int its_format = is_unsigned(dtype)  ? SAMPLEFORMAT_UINT
                           : is_integer(dtype) ? SAMPLEFORMAT_INT
                                               : SAMPLEFORMAT_IEEEFP;
    const int bits = 8 * itemsize(dtype);
    if (format == its_format && field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == bits) {
      return dtype;
    }
  }
  return std::nullopt;
}

// The first samples of each pixel, as they are stored. A strip is a tile as wide as the image.
Array read_stored(TIFF* tiff, const Shape& shape, DType dtype) {
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const std::int64_t height =
      is_tiled ? field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH)
               : std::min<std::int64_t>(field<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP), shape[0]);
  const std::int64_t width = is_tiled ? field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH) : shape[1];
  check_image_size(height, width);
  const bool has_planes = field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const std::int64_t together =
      has_planes ? 1 : field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);

  const Array pixels = empty(shape, {dtype, Device::cpu()});
  const Array tile = empty({height, width, together}, {dtype, Device::cpu()});
  const std::int64_t bytes = tile.size() * itemsize(dtype);
  for (std::int64_t plane = 0; plane < shape[2]; plane += together) {
    for (std::int64_t top = 0; top < shape[0]; top += height) {
      for (std::int64_t left = 0; left < shape[1]; left += width) {
        void* const data = tile.data<void>();
        const tmsize_t done =
            is_tiled
                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), data, bytes)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), data, bytes);
        Array place = pixels(Slice{top, top + height}, Slice{left, left + width},
                             Slice{plane, plane + together});
        const Shape& part = place.shape();
        if (done < bytes / height * part[0]) fail_to_decode();
        place.assign(tile(Slice{0, part[0]}, Slice{0, part[1]}, Slice{0, part[2]}));
      }
    }
  }
  return pixels;
}

// libtiff turns palettes, single bits and other colour spaces into 8-bit colour.
Array read_as_colour(TIFF* tiff, std::int64_t rows, std::int64_t columns) {
  const Array packed = empty({rows, columns, 1}, {uint32, Device::cpu()});
  const int as_stored = field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION);
  if (TIFFReadRGBAImageOriented(tiff, columns, rows, packed.data<std::uint32_t>(), as_stored, 1) ==
      0) {
    fail_to_decode();
  }
  const auto unpack =
      fuse([](const Array& x, const Array& bits) { return astype(right_shift(x, bits), uint8); });
  return unpack(packed, array({0U, 8U, 16U}, {.device = Device::cpu()}));
}

}  // namespace

Decoded decode_tiff(std::FILE* file) {
  first_error[0] = 0;
  TIFFSetErrorHandler(on_error);
  TIFFSetWarningHandler(nullptr);  // Cameras and microscopes add tags that it would warn of.
  lseek(fileno(file), 0, SEEK_SET);
  // The mode maps no memory, and TIFFCleanup leaves the file open.
  const std::unique_ptr<TIFF, void (*)(TIFF*)> owner(TIFFFdOpen(fileno(file), "file", "rm"),
                                                     TIFFCleanup);
  TIFF* const tiff = owner.get();
  if (tiff == nullptr) fail_to_decode();
  first_error[0] = 0;
  const std::int64_t rows = field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  const std::int64_t columns = field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  check_image_size(rows, columns);
  const int samples = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  if (samples > 4) fail("{} samples a pixel are over the limit of 4", samples);

  const int meaning = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
  const std::optional<DType> dtype = sample_type(tiff);
  Decoded decoded;
  if (dtype && (meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_MINISWHITE)) {
    const Array x = read_stored(tiff, {rows, columns, 1}, *dtype);
    decoded = {meaning == PHOTOMETRIC_MINISBLACK ? x : is_integer(*dtype) ? ~x : -x};
  } else if (dtype && meaning == PHOTOMETRIC_RGB && samples >= 3) {
    decoded = {read_stored(tiff, {rows, columns, 3}, *dtype), true};
  } else {
    decoded = {read_as_colour(tiff, rows, columns), true};
  }
  if (TIFFLastDirectory(tiff) == 0) {
    decoded.warnings.emplace_back("the file has several pages, and only the first is read");
  }
  return decoded;
}

}  // namespace cisoid::cli
