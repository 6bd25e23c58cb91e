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
#include "image/tiff_pages.hpp"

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
  toff_t length;
  bool ran_out = false;
  toff_t shift = 0;  // Added to every offset, so that one directory serves for a later plane.

  static Bytes& of(thandle_t self) { return *static_cast<Bytes*>(self); }

  static tmsize_t read(thandle_t self, void* destination, tmsize_t count) {
    const auto done = static_cast<tmsize_t>(std::fread(destination, 1, count, of(self).file));
    if (done < count && std::feof(of(self).file) != 0) of(self).ran_out = true;
    return done;
  }
  static tmsize_t write(thandle_t /*self*/, void* /*source*/, tmsize_t /*count*/) { return -1; }
  static toff_t seek(thandle_t self, toff_t offset, int whence) {
    std::FILE* const file = of(self).file;
    const toff_t shift = of(self).shift;
    if (whence == SEEK_SET) offset += shift;
    return std::fseek(file, static_cast<long>(offset), whence) == 0 ? std::ftell(file) - shift : -1;
  }
  static int close(thandle_t /*self*/) { return 0; }
  static toff_t size(thandle_t self) { return of(self).length; }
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

std::optional<DType> sample_type(TIFF* tiff) {
  int format = field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_VOID) format = SAMPLEFORMAT_UINT;  // As TIFF 6.0 advises.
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

// With no tag for it, zero is black except in a fax, as libtiff's own viewer takes it.
int photometric(TIFF* tiff) {
  std::uint16_t meaning = 0;
  if (TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &meaning) != 0) return meaning;
  const int compression = field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION);
  const bool is_fax = compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4;
  std::array<std::uint16_t*, 3> map{};
  meaning = is_fax ? PHOTOMETRIC_MINISWHITE
            : TIFFGetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) != 0
                ? PHOTOMETRIC_PALETTE
            : field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) >= 3 ? PHOTOMETRIC_RGB
                                                                       : PHOTOMETRIC_MINISBLACK;
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, meaning);
  return meaning;
}

// Whether a sample of a grey pixel is transparency, and not another plane.
bool is_alpha(TIFF* tiff, int sample) {
  std::uint16_t count = 0;
  std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
  const int extra = sample - (field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) - count);
  return sample > 0 && extra >= 0 && kinds[extra] != EXTRASAMPLE_UNSPECIFIED;
}

void read_page(TIFF* tiff, const TiffPage& page, Planes& planes) {
  const int samples = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const int meaning = photometric(tiff);
  const bool is_grey = meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_MINISWHITE;
  const std::optional<DType> dtype = sample_type(tiff);
  if (dtype && is_grey) {
    Array x = read_stored(tiff, {page.rows, page.columns, samples}, *dtype);
    if (meaning == PHOTOMETRIC_MINISWHITE) x = is_integer(*dtype) ? ~x : -x;
    for (int k = 0; k < samples; ++k) {
      if (!is_alpha(tiff, k)) planes.push_back(x(ellipsis, Slice{k, k + 1}));
    }
  } else if (dtype && meaning == PHOTOMETRIC_RGB && samples >= 3) {
    planes.push_back(read_stored(tiff, {page.rows, page.columns, 3}, *dtype));
  } else {
    std::array<char, 1024> cause{};
    const bool fits = field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) <= 8;
    if (!fits || TIFFRGBAImageOK(tiff, cause.data()) == 0) {
      refuse_samples(tiff, is_grey || meaning == PHOTOMETRIC_RGB);
    }
    planes.push_back(read_as_colour(tiff, page.rows, page.columns));
  }
}

void check_page(TIFF* tiff) {
  const int samples = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  if (samples > 4) fail("{} samples a pixel are over the limit of 4", samples);
  if (field<std::uint32_t>(tiff, TIFFTAG_IMAGEDEPTH) > 1) {
    fail("a TIFF volume cannot be read; save it as pages");
  }
  const auto compression = field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    fail("a TIFF image with compression scheme {} cannot be read; save it with LZW or none",
         compression);
  }
}

}  // namespace

Planes decode_tiff(std::FILE* file) {
  first_error[0] = 0;
  TIFFSetErrorHandler(on_error);
  TIFFSetWarningHandler(nullptr);  // Cameras and microscopes add tags that it would warn of.
  Bytes bytes{file, static_cast<toff_t>(length_of(file))};
  // The mode maps no memory, and TIFFCleanup leaves the file open.
  const std::unique_ptr<TIFF, void (*)(TIFF*)> owner(
      TIFFClientOpen("file", "rm", &bytes, Bytes::read, Bytes::write, Bytes::seek, Bytes::close,
                     Bytes::size, nullptr, nullptr),
      TIFFCleanup);
  TIFF* const tiff = owner.get();
  if (tiff == nullptr) fail_to_decode(bytes.ran_out);
  const std::vector<TiffPage> pages = find_pages(tiff);
  if (pages.empty()) fail_to_decode(bytes.ran_out);
  const std::int64_t count = pages.size() * pages[0].planes;
  check_image_size(pages[0].rows, pages[0].columns, count);

  Planes planes;
  for (const TiffPage& page : pages) {
    if (TIFFSetSubDirectory(tiff, page.offset) == 0) fail_to_decode(bytes.ran_out);
    first_error[0] = 0;
    check_page(tiff);
    const toff_t plane_bytes = TIFFScanlineSize64(tiff) * page.rows;
    for (std::int64_t k = 0; k < page.planes; ++k) {
      bytes.shift = k * plane_bytes;
      read_page(tiff, page, planes);
    }
    bytes.shift = 0;
  }
  return planes;
}

}  // namespace cisoid::cli
