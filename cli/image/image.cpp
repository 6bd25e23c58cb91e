#include "image/image.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>

#include "cisoid/cisoid.hpp"
#include "failure.hpp"
#include "image/codecs.hpp"
#include "text.hpp"

namespace cisoid::cli {
namespace {

struct Codec {
  std::string_view signature;
  const char* type;
  Planes (*decode)(std::FILE*);
};

constexpr std::array<Codec, 5> codecs = {{{"\x89PNG", "png", decode_png},
                                          {"II", "tiff", decode_tiff},
                                          {"MM", "tiff", decode_tiff},
                                          {"BM", "bmp", decode_bmp},
                                          {"\xff\xd8", "jpeg", decode_jpeg}}};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

std::unique_ptr<std::FILE, CloseFile> open_file(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (fs::is_directory(path, absent)) fail("is a directory, not a file");
  if (fs::is_other(path, absent)) fail("is a pipe or a device, which can carry only raw samples");
  if (fs::file_size(path, absent) == 0) fail("the file is empty");
  std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("cannot open: {}", std::generic_category().message(errno));
  return file;
}

const Codec& codec_for(std::FILE* file) {
  std::string start(4, '\0');
  start.resize(std::fread(start.data(), 1, start.size(), file));
  if (std::fseek(file, 0, SEEK_SET) != 0) fail("cannot read the file");
  for (const Codec& codec : codecs) {
    if (start.starts_with(codec.signature)) return codec;
  }
  fail("not a PNG, TIFF, BMP or JPEG image");
}

Array grey(const Array& samples) {
  const auto channel = [&](int k) { return samples(ellipsis, k); };
  // Grey is often stored as colour, and then keeps its exact values.
  if (samples.shape()[2] == 1 ||
      all(channel(0) == channel(1) && channel(1) == channel(2)).item<bool>()) {
    return ascontiguousarray(channel(0));
  }
  const DType dtype = result_type(samples.dtype(), float32);
  // These are JPEG's weights, so that one picture reads alike in every type of file.
  const auto luma = fuse([dtype](const Array& red, const Array& green, const Array& blue) {
    return 0.299 * astype(red, dtype) + 0.587 * astype(green, dtype) + 0.114 * astype(blue, dtype);
  });
  return luma(channel(0), channel(1), channel(2));
}

}  // namespace

std::int64_t length_of(std::FILE* file) {
  const std::int64_t length = std::fseek(file, 0, SEEK_END) == 0 ? std::ftell(file) : -1;
  if (length < 0 || std::fseek(file, 0, SEEK_SET) != 0) fail("cannot read the file");
  return length;
}

bool has_image_extension(const std::string& path) {
  constexpr std::array extensions = {".png", ".tif", ".tiff", ".bmp", ".jpg", ".jpeg"};
  return std::find(extensions.begin(), extensions.end(), extension_of(path)) != extensions.end();
}

void check_image_size(std::int64_t rows, std::int64_t columns, std::int64_t pages) {
  constexpr std::int64_t max_pixels = 1 << 27;
  if (rows < 1 || columns < 1) fail("the image has no pixels");
  if (rows > max_pixels / columns / pages) {
    fail("{}{} x {} pixels are over the limit of {} (2^27)",
         pages > 1 ? fmt::format("{} pages of ", pages) : "", rows, columns, max_pixels);
  }
}

Image read_image(const std::string& path) {
  return naming(path, [&] {
    const auto file = open_file(path);
    const Codec& codec = codec_for(file.get());
    Planes planes = codec.decode(file.get());
    for (Array& plane : planes) plane = grey(plane);
    return Image{planes.size() == 1 ? planes[0] : stack(planes), codec.type};
  });
}

}  // namespace cisoid::cli
