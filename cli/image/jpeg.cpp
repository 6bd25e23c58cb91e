#include <cstdio>  // libjpeg's headers need it first.
//
#include <jerror.h>
#include <jpeglib.h>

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

// After most of its warnings, libjpeg would make up the pixels that it could not read.
void on_message(j_common_ptr decoder, int level) {
  if (level >= 0) return;
  const int code = decoder->err->msg_code;
  if (code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) on_error(decoder);
  *static_cast<std::vector<std::string>*>(decoder->client_data) = {message_of(decoder)};
}

struct Decoder : jpeg_decompress_struct {
  ~Decoder() { jpeg_destroy_decompress(this); }
};

}  // namespace

Decoded decode_jpeg(std::FILE* file) {
  Decoded decoded;
  jpeg_error_mgr errors{};
  Decoder decoder{};
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  jpeg_create_decompress(&decoder);
  decoder.client_data = &decoded.warnings;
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
  decoded.samples = empty({rows, columns, 1}, {uint8, Device::cpu()});
  auto* const first = decoded.samples.data<std::uint8_t>();
  while (decoder.output_scanline < rows) {
    JSAMPROW row = first + decoder.output_scanline * columns;
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  jpeg_finish_decompress(&decoder);
  return decoded;
}

}  // namespace cisoid::cli
