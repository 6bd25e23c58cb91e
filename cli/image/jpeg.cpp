#include <cstdio>  // libjpeg's headers need it first.
//
#include <jerror.h>
#include <jpeglib.h>

#include <algorithm>
#include <array>

#include "cisoid/creation.hpp"
#include "failure.hpp"
#include "image/codecs.hpp"
#include "image/image.hpp"

namespace cisoid::cli {
namespace {

std::string message_of(j_common_ptr decoder) {
  std::array<char, JMSG_LENGTH_MAX> text{};
  decoder->err->format_message(decoder, text.data());
  return text.data();
}

void on_error(j_common_ptr decoder) {
  if (decoder->err->msg_code == JWRN_JPEG_EOF) fail("the file is cut short");
  if (decoder->err->msg_code == JERR_BAD_PRECISION) fail("only JPEG images of 8 bits can be read");
  fail("cannot decode the JPEG image: {}", message_of(decoder));
}

// Bytes left over after a scan are padding if they are blank. Otherwise the scan ended early, which
// is how most damage to it shows.
bool are_padding(const jpeg_decompress_struct& decoder, std::int64_t count) {
  auto* const file = static_cast<std::FILE*>(decoder.client_data);
  const std::int64_t position = std::ftell(file);
  const std::int64_t end = position - static_cast<std::int64_t>(decoder.src->bytes_in_buffer);
  std::string bytes(std::clamp<std::int64_t>(count, 0, end), 'x');
  return std::fseek(file, end - std::ssize(bytes), SEEK_SET) == 0 &&
         std::fread(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
         std::fseek(file, position, SEEK_SET) == 0 &&
         std::ranges::all_of(bytes, [](char c) { return c == '\0' || c == '\xff'; });
}

// A few warnings are of fields that decoding ignores. After the rest, libjpeg would make up pixels.
void on_message(j_common_ptr common, int level) {
  const int code = common->err->msg_code;
  if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL) return;
  const auto& decoder = *reinterpret_cast<j_decompress_ptr>(common);
  if (code == JWRN_EXTRANEOUS_DATA &&
      (decoder.input_scan_number == 0 || are_padding(decoder, common->err->msg_parm.i[0]))) {
    return;
  }
  on_error(common);
}

struct Decoder : jpeg_decompress_struct {
  ~Decoder() { jpeg_destroy_decompress(this); }
};

}  // namespace

Planes decode_jpeg(std::FILE* file) {
  jpeg_error_mgr errors{};
  Decoder decoder{};
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  jpeg_create_decompress(&decoder);
  decoder.client_data = file;
  jpeg_stdio_src(&decoder, file);
  jpeg_read_header(&decoder, TRUE);
  const std::int64_t rows = decoder.image_height;
  const std::int64_t columns = decoder.image_width;
  check_image_size(rows, columns);
  if (decoder.num_components != 1 && decoder.num_components != 3) {
    fail("a JPEG image in {} cannot be read; save it as grey or RGB",
         decoder.num_components == 4 ? "CMYK" : "this colour space");
  }

  decoder.out_color_space = JCS_GRAYSCALE;
  jpeg_start_decompress(&decoder);
  const Array pixels = empty({rows, columns, 1}, {uint8, Device::cpu()});
  auto* const first = pixels.data<std::uint8_t>();
  while (decoder.output_scanline < rows) {
    JSAMPROW row = first + decoder.output_scanline * columns;
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  jpeg_finish_decompress(&decoder);
  return {pixels};
}

}  // namespace cisoid::cli
