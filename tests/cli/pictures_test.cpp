// Images that are read, and plots that are drawn.
#include <png.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tiffio.h>

#include <algorithm>

#include "cli/tool.hpp"
#include "io/bytes.hpp"

namespace cisoid::test {
namespace {

constexpr int rows = 20;
constexpr int columns = 37;

Array ramp(DType dtype, double step, int samples = 1) {
  const Array k = arange(rows * columns * samples, {float64, cpu});
  return reshape(astype(k % 251 * step, dtype), {rows, columns, samples});
}

class Pictures : public ToolTest {
 protected:
  [[nodiscard]] Array pixels_of(const std::string& file) const {
    succeed("convert", {file, "pixels.npy"});
    return load("pixels.npy").samples;
  }

  void expect_pixels(const std::string& file, const Array& expected) const {
    const Array got = pixels_of(file);
    EXPECT_EQ(got.dtype(), expected.dtype()) << file;
    ASSERT_EQ(got.shape(), (Shape{rows, columns})) << file;
    EXPECT_EQ(values_of(got), values_of(expected)) << file;
  }

  void expect_refusal(const std::string& file, const std::string& cause) const {
    const Outcome outcome = run("register", {file, file});
    EXPECT_EQ(outcome.status, 1) << file;
    EXPECT_THAT(outcome.err, StartsWith("cisoid: " + file + ": "));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }

  // In tiles of 16 pixels, or in strips of 16 rows.
  void save_tiff(const std::string& file, const char* mode, const Array& x, int meaning,
                 bool is_tiled) const {
    TIFF* const tiff = TIFFOpen((scratch / file).c_str(), mode);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, rows);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, columns);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(x.shape()[2]));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * itemsize(x.dtype()));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 is_inexact(x.dtype()) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, meaning);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (is_tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    const Array padded = is_tiled ? pad(x, {{0, 16}, {0, 16}, {0, 0}}) : x;
    const int width = is_tiled ? 16 : columns;
    const auto write = is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    for (int top = 0, k = 0; top < rows; top += 16) {
      for (int left = 0; left < columns; left += width) {
        const Array tile = copy(padded(Slice{top, top + 16}, Slice{left, left + width}));
        write(tiff, k++, tile.data<void>(), tile.size() * itemsize(x.dtype()));
      }
    }
    TIFFClose(tiff);
  }

  // How many of a plot's pixels are neither grey nor the dark end of a heat map.
  [[nodiscard]] std::int64_t coloured_pixels(const std::string& file) const {
    int width = 0;
    int height = 0;
    stbi_uc* const bytes = stbi_load((scratch / file).c_str(), &width, &height, nullptr, 3);
    if (bytes == nullptr) return -1;
    const Array x = array(bytes, uint8, {width * height, 3}, {int16, cpu});
    stbi_image_free(bytes);
    return sum(max(x, {1}) - min(x, {1}) > 35).item<std::int64_t>();
  }
};
INSTANTIATE_TEST_SUITE_P(EveryDevice, Pictures, testing::ValuesIn(test_devices()), device_label);

TEST_P(Pictures, GreyImagesKeepTheirValues) {
  const Array bytes = ramp(uint8, 1);
  const Array words = ramp(uint16, 261);
  const Array floats = ramp(float32, -0.37);
  stbi_write_png((scratch / "8.png").c_str(), columns, rows, 1, bytes.data<void>(), 0);
  stbi_write_bmp((scratch / "8.BMP").c_str(), columns, rows, 1, bytes.data<void>());
  png_image deep{};
  deep.version = PNG_IMAGE_VERSION;
  deep.width = columns;
  deep.height = rows;
  deep.format = PNG_FORMAT_LINEAR_Y;
  png_image_write_to_file(&deep, (scratch / "16.png").c_str(), 0, words.data<void>(), 0, nullptr);
  save_tiff("big-endian.tif", "wb", words, PHOTOMETRIC_MINISBLACK, false);
  save_tiff("tiles.tiff", "w", floats, PHOTOMETRIC_MINISBLACK, true);
  save_tiff("negative.tif", "w", 255 - bytes, PHOTOMETRIC_MINISWHITE, false);
  scratch.put("misnamed.jpg", bytes_of(scratch / "8.png"));

  for (const char* file : {"8.png", "8.BMP", "negative.tif", "misnamed.jpg"}) {
    expect_pixels(file, bytes);
  }
  for (const char* file : {"16.png", "big-endian.tif"}) expect_pixels(file, words);
  expect_pixels("tiles.tiff", floats);
  EXPECT_THAT(succeed("info misnamed.jpg"), HasSubstr("type           png\n"));
}

TEST_P(Pictures, ColourBecomesLuma) {
  const Array x = ramp(uint8, 1, 3);
  const Array luma = sum(x * array({0.299, 0.587, 0.114}, {.device = cpu}), {.axis = -1});
  stbi_write_png((scratch / "x.png").c_str(), columns, rows, 3, x.data<void>(), 0);
  stbi_write_bmp((scratch / "x.bmp").c_str(), columns, rows, 3, x.data<void>());
  stbi_write_jpg((scratch / "x.jpg").c_str(), columns, rows, 3, x.data<void>(), 100);
  save_tiff("x.tif", "w", x, PHOTOMETRIC_RGB, true);

  for (const char* file : {"x.png", "x.bmp", "x.tif"}) {
    EXPECT_LT(relative_l2_error(pixels_of(file), luma), 1e-6) << file;
  }
  EXPECT_LT(max(abs(pixels_of("x.jpg") - luma)).item<double>(), 2);
}

TEST_P(Pictures, AnImageThatIsCutShortOrTooLargeIsRefused) {
  const Array x = astype(128 + 30 * noise({rows, columns, 1}, float32, cpu), uint8);
  stbi_write_png((scratch / "x.png").c_str(), columns, rows, 1, x.data<void>(), 0);
  stbi_write_bmp((scratch / "x.bmp").c_str(), columns, rows, 1, x.data<void>());
  stbi_write_jpg((scratch / "x.jpg").c_str(), columns, rows, 1, x.data<void>(), 100);
  save_tiff("x.tif", "w", x, PHOTOMETRIC_MINISBLACK, false);
  for (const std::string file : {"x.png", "x.bmp", "x.jpg", "x.tif"}) {
    const std::string whole = bytes_of(scratch / file);
    scratch.put("cut-" + file, whole.substr(0, whole.size() - 200));
    expect_refusal("cut-" + file, "cut short");
  }

  const std::string side = little_endian(20000, 4);
  scratch.put("huge.bmp", bytes_of(scratch / "x.bmp").replace(18, 8, side + side));
  std::string jpeg = bytes_of(scratch / "x.jpg");
  scratch.put("huge.jpg", jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, hex("4e 20 4e 20")));
  scratch.put("huge.png", hex("89 50 4e 47 0d 0a 1a 0a 00 00 00 0d 49 48 44 52 00 00 4e 20 00 00 "
                              "4e 20 08 00 00 00 00 c6 1b 19 e5 00 00 00 00 49 44 41 54"));
  TIFF* const tiff = TIFFOpen((scratch / "x.tif").c_str(), "r+");
  for (const int tag : {TIFFTAG_IMAGELENGTH, TIFFTAG_IMAGEWIDTH}) TIFFSetField(tiff, tag, 20000);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 10000);
  TIFFClose(tiff);
  for (const char* file : {"huge.bmp", "huge.jpg", "huge.png", "x.tif"}) {
    expect_refusal(file, "20000 x 20000 pixels are over the limit");
  }
}

TEST_P(Pictures, AKindOfImageThatCannotBeReadIsNamed) {
  const auto save_raw_tiff = [&](const std::string& file, int bits, int format) {
    TIFF* const tiff = TIFFOpen((scratch / file).c_str(), "w");
    for (const int tag : {TIFFTAG_IMAGELENGTH, TIFFTAG_IMAGEWIDTH}) TIFFSetField(tiff, tag, 32);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetupStrips(tiff);
    TIFFCheckpointDirectory(tiff);  // So that the pixels come last.
    std::string pixels(static_cast<std::size_t>(128 * bits), 'x');
    TIFFWriteEncodedStrip(tiff, 0, pixels.data(), std::ssize(pixels));
    TIFFClose(tiff);
  };
  save_raw_tiff("half.tif", 16, SAMPLEFORMAT_IEEEFP);
  save_raw_tiff("12.tif", 12, SAMPLEFORMAT_UINT);
  save_raw_tiff("8.tif", 8, SAMPLEFORMAT_UINT);
  scratch.put("cut.tif", bytes_of(scratch / "8.tif").substr(0, 600));
  scratch.put("cmyk.jpg",
              hex("ff d8 ff c0 00 14 08 00 08 00 08 04 01 11 00 02 11 00 03 11 00 04 11 00 "
                  "ff da 00 0e 04 01 00 02 00 03 00 04 00 00 3f 00 ff d9"));

  expect_refusal("half.tif", "of 16-bit floats cannot be read");
  expect_refusal("12.tif", "of 12-bit integers cannot be read");
  expect_refusal("cut.tif", "cut short");
  expect_refusal("cmyk.jpg", "in CMYK cannot be read");
}

TEST_P(Pictures, EachCommandDrawsItsData) {
  const Array x = noise({5000, 2}, float32, cpu);
  const Array image = noise({48, 64}, float32, cpu);
  save("x.npy", x);
  save("a.npy", image);
  save("b.npy", roll(image, {1, 2}, {.axis = {0, 1}}));
  save("part.npy", image(Slice{4, 12}, Slice{4, 12}));

  for (const std::string line :
       {"envelope x.npy out.npy", "hilbert x.npy out.npy --fir 31 --block 999",
        "design --lowpass 0.25 --numtaps 31", "filter x.npy out.npy --in-rate 100 --highpass 20",
        "correlate x.npy x.npy out.npy", "delay x.npy x.npy", "register a.npy b.npy",
        "match a.npy part.npy", "piv a.npy b.npy out.npy --window 16", "spectrum x.npy",
        "spectrogram x.npy --nperseg 4"}) {
    EXPECT_EQ(run(line + " --plot plot.png").status, 0) << line;
    EXPECT_GT(coloured_pixels("plot.png"), 1000) << line;
    std::filesystem::remove(scratch / "plot.png");
  }
}

TEST_P(Pictures, OneSampleInManyStillShows) {
  Array x = zeros({300000}, {float32, cpu});
  save("flat.npy", x);
  x[123457].assign(1);
  save("click.npy", x);

  succeed("spectrogram flat.npy --nperseg 16 --block 77777 --plot flat.png");
  EXPECT_EQ(run("spectrogram click.npy --nperseg 16 --block 77777 --plot click.png").status, 0);

  EXPECT_GT(coloured_pixels("click.png"), coloured_pixels("flat.png") + 100);
}

TEST_P(Pictures, AnyNameIsOnlyTextInATitle) {
  const std::string odd = "<a href='x'>&{}%s\n\xff\xef\xbf\xbe\xc3\xa9.npy";
  save(odd, sin(arange(100, {float32, cpu})));

  succeed("spectrum --plot plot.svg", {odd});
  succeed("--plot plot.PNG spectrum", {odd});

  const std::string svg = bytes_of(scratch / "plot.svg");
  EXPECT_THAT(svg,
              HasSubstr("<title>Spectrum of &lt;a href='x'&gt;&amp;{}%s?????\xc3\xa9.npy</title>"));
  EXPECT_THAT(svg, testing::Not(HasSubstr("<a ")));
  EXPECT_GT(coloured_pixels("plot.PNG"), 1000);
}

}  // namespace
}  // namespace cisoid::test
