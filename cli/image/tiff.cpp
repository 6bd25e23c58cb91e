#include <sys/stat.h>
#include <tiffio.h>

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

// libtiff's own errors do not tell a file that is cut short from one that is damaged.
struct Bytes {
  std::FILE* file;
  bool ran_out = false;

  static Bytes& of(thandle_t self) { return *static_cast<Bytes*>(self); }

  static tmsize_t read(thandle_t self, void* destination, tmsize_t count) {
    const auto done = static_cast<tmsize_t>(std::fread(destination, 1, count, of(self).file));
    if (done < count && std::feof(of(self).file) != 0) of(self).ran_out = true;
    return done;
  }
  static tmsize_t write(thandle_t /*self*/, void* /*source*/, tmsize_t /*count*/) { return -1; }
  static toff_t seek(thandle_t self, toff_t offset, int whence) {
    std::FILE* const file = of(self).file;
    return fseeko(file, static_cast<off_t>(offset), whence) == 0 ? ftello(file) : -1;
  }
  static int close(thandle_t /*self*/) { return 0; }
  static toff_t size(thandle_t self) {
    struct stat status{};
    return fstat(fileno(of(self).file), &status) == 0 ? status.st_size : 0;
  }
};

// libtiff refuses some strips that pass the end of the file without trying to read them.
bool pixels_pass_the_end(TIFF* tiff) {
  const toff_t size = Bytes::size(TIFFClientdata(tiff));
  const std::uint32_t count =
      TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (std::uint32_t k = 0; k < count; ++k) {
    if (TIFFGetStrileOffset(tiff, k) + TIFFGetStrileByteCount(tiff, k) > size) return true;
  }
  return false;
}

[[noreturn]] void fail_to_decode(bool is_cut_short) {
  if (is_cut_short) fail("the file is cut short");
  fail("cannot decode the TIFF image: {}", first_error[0] == 0 ? "damaged" : first_error.data());
}

[[noreturn]] void fail_to_read(TIFF* tiff) {
  fail_to_decode(Bytes::of(TIFFClientdata(tiff)).ran_out || pixels_pass_the_end(tiff));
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
        if (done < bytes / height * part[0]) fail_to_read(tiff);
        place.assign(tile(Slice{0, part[0]}, Slice{0, part[1]}, Slice{0, part[2]}));
      }
    }
  }
  return pixels;
}

[[noreturn]] void refuse_samples(TIFF* tiff, bool is_grey_or_rgb) {
  const int format = field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  const bool is_complex_format =
      format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
  fail(
      "a TIFF image of {}-bit {}{} cannot be read; save it as grey or RGB, in integers of 8, 16 or "
      "32 bits or floats of 32 or 64",
      field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE),
      is_complex_format               ? "complex numbers"
      : format == SAMPLEFORMAT_IEEEFP ? "floats"
                                      : "integers",
      is_grey_or_rgb ? "" : " in this colour space");
}

// libtiff turns palettes, single bits and other colour spaces into 8-bit colour.
Array read_as_colour(TIFF* tiff, std::int64_t rows, std::int64_t columns) {
  const Array packed = empty({rows, columns, 1}, {uint32, Device::cpu()});
  const int as_stored = field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION);
  if (TIFFReadRGBAImageOriented(tiff, columns, rows, packed.data<std::uint32_t>(), as_stored, 1) ==
      0) {
    fail_to_read(tiff);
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
  Bytes bytes{file};
  // The mode maps no memory, and TIFFCleanup leaves the file open.
  const std::unique_ptr<TIFF, void (*)(TIFF*)> owner(
      TIFFClientOpen("file", "rm", &bytes, Bytes::read, Bytes::write, Bytes::seek, Bytes::close,
                     Bytes::size, nullptr, nullptr),
      TIFFCleanup);
  TIFF* const tiff = owner.get();
  if (tiff == nullptr) fail_to_decode(bytes.ran_out);
  first_error[0] = 0;
  const std::int64_t rows = field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  const std::int64_t columns = field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  check_image_size(rows, columns);
  const int samples = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  if (samples > 4) fail("{} samples a pixel are over the limit of 4", samples);
  const auto compression = field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    fail("a TIFF image with compression scheme {} cannot be read; save it with LZW or none",
         compression);
  }

  const int meaning = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
  const std::optional<DType> dtype = sample_type(tiff);
  Decoded decoded;
  const bool is_grey = meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_MINISWHITE;
  if (dtype && is_grey) {
    const Array x = read_stored(tiff, {rows, columns, 1}, *dtype);
    decoded = {meaning == PHOTOMETRIC_MINISBLACK ? x : is_integer(*dtype) ? ~x : -x};
  } else if (dtype && meaning == PHOTOMETRIC_RGB && samples >= 3) {
    decoded = {read_stored(tiff, {rows, columns, 3}, *dtype), true};
  } else {
    std::array<char, 1024> cause{};
    if (TIFFRGBAImageOK(tiff, cause.data()) == 0)
      refuse_samples(tiff, is_grey || meaning == PHOTOMETRIC_RGB);
    decoded = {read_as_colour(tiff, rows, columns), true};
  }
  if (TIFFLastDirectory(tiff) == 0) {
    decoded.warnings.emplace_back("the file has several pages, and only the first is read");
  }
  return decoded;
}

}  // namespace cisoid::cli
