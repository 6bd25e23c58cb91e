// Images as cameras, microscopes and older programs save them, put together byte by byte.
#include <stb_image_write.h>

#include <map>

#include "cli/tool.hpp"
#include "io/bytes.hpp"

namespace cisoid::test {
namespace {

// 0 to 11 in 3 rows.
Array steps(int size, DType dtype) {
  return reshape(astype(arange(12, {int64, cpu}) * size, dtype), {3, 4});
}

std::string bytes_in(const Array& x) {
  std::string bytes(x.size() * itemsize(x.dtype()), '\0');
  x.copy_to_host(bytes.data(), x.dtype());
  return bytes;
}

enum Tag {
  subfile_type = 254,
  width = 256,
  height = 257,
  bits = 258,
  photometric = 262,
  description = 270,
  strip_offset = 273,
  samples = 277,
  strip_bytes = 279,
  child = 330,
  extra_samples = 338,
  sample_format = 339
};

struct Page {
  Array pixels;  // With a first axis for several planes, or a last for several samples.
  std::map<int, std::int64_t> tags{};  // -1 leaves a tag out.
  std::string text{};
};

// Page k's directory is at 8 + 256 k. One with a child has no next.
std::string tiff_bytes(const std::vector<Page>& pages) {
  std::string head = "II*" + little_endian(8 << 8, 5);
  std::string data;
  const std::size_t data_offset = 8 + 256 * pages.size();
  for (const Page& page : pages) {
    const std::size_t text_offset = data_offset + data.size();
    data += page.text + '\0';
    const Array first = page.text.empty() ? page.pixels : page.pixels[0];
    std::map<int, std::int64_t> tags = page.tags;
    tags.insert({{width, first.shape()[1]},
                 {height, first.shape()[0]},
                 {bits, 8 * itemsize(first.dtype())},
                 {photometric, 1},
                 {strip_offset, data_offset + data.size()},
                 {samples, first.ndim() > 2 ? first.shape()[2] : 1},
                 {strip_bytes, bytes_in(first).size()},
                 {description, page.text.empty() ? -1 : text_offset}});
    std::erase_if(tags, [](auto tag) { return tag.second == -1; });
    data += bytes_in(page.pixels);
    const std::size_t next = head.size() + 256;
    head += little_endian(tags.size(), 2);
    for (const auto& [tag, value] : tags) {
      const bool is_text = tag == description;
      head += little_endian(tag, 2) + little_endian(is_text ? 2 : 4, 2) +
              little_endian(is_text ? page.text.size() + 1 : 1, 4) + little_endian(value, 4);
    }
    head += little_endian(next == data_offset || tags.contains(child) ? 0 : next, 4);
    head.resize(next);
  }
  return head + data;
}

// Of steps(20), bottom row first.
std::string bmp_bytes(int header_bytes, int bit_count, int gap) {
  const int field = header_bytes == 12 ? 2 : 4;
  std::string header = little_endian(header_bytes, 4) + little_endian(4, field) +
                       little_endian(3, field) + little_endian(1, 2) + little_endian(bit_count, 2);
  header.resize(header_bytes);
  if (bit_count == 32) {  // With masks, which a short header leaves outside it.
    header[16] = 3;
    header.resize(std::max(header_bytes, 52));
    header.replace(40, 12, hex("00 00 00 ff 00 00 ff 00 00 ff 00 00"));
  }
  for (int k = 0; bit_count == 8 && k < 12; ++k)
    header += little_endian(0x141414 * (11 - k), field == 2 ? 3 : 4);
  header.append(gap, 'x');
  std::string pixels;
  for (const int row : {2, 1, 0}) {
    for (int k = 4 * row; k < 4 * row + 4; ++k) {
      pixels += little_endian(
          bit_count == 8 ? 11 - k : std::uint64_t{0x141414} * k << (bit_count - 24), bit_count / 8);
    }
  }
  return "BM" + little_endian(0, 8) + little_endian(14 + header.size(), 4) + header + pixels;
}

class Images : public ToolTest {
 protected:
  void expect_pixels(const std::string& bytes, const Array& expected) const {
    scratch.put("in.tif", bytes);
    std::filesystem::remove(scratch / "out.npy");
    succeed("convert in.tif out.npy");
    const Array got = load("out.npy").samples;
    EXPECT_EQ(got.dtype(), expected.dtype());
    EXPECT_EQ(got.shape(), expected.shape());
    EXPECT_EQ(values_of(got), values_of(expected));
  }

  void expect_refusal(const std::string& bytes, const std::string& cause) const {
    scratch.put("in.tif", bytes);
    const Outcome outcome = run("convert in.tif refused.npy");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("in.tif: "), HasSubstr(cause)));
  }

  const Array x = steps(300, uint16);
  const Array small = zeros({1, 2}, {uint8, cpu});
};
INSTANTIATE_TEST_SUITE_P(EveryDevice, Images, testing::ValuesIn(test_devices()), device_label);

TEST_P(Images, AMissingOrUndefinedTiffTagLeavesTheStoredValues) {
  expect_pixels(tiff_bytes({{x, {{photometric, -1}}}}), x);
  expect_pixels(tiff_bytes({{stack({x, x, x}, {.axis = 2}), {{photometric, -1}}}}), x);
  expect_pixels(tiff_bytes({{x, {{sample_format, 4}}}}), x);
  expect_pixels(tiff_bytes({{steps(100000, uint32), {{sample_format, 4}}}}), steps(100000, uint32));
  expect_refusal(tiff_bytes({{stack({x, x, x}, {.axis = 2}), {{photometric, 8}}}}),
                 "16-bit integers in this colour space");
}

TEST_P(Images, AThumbnailIsPassedOver) {
  expect_pixels(tiff_bytes({{small, {{subfile_type, 1}}}, {x}}), x);
  expect_pixels(tiff_bytes({{small, {{subfile_type, 1}, {child, 264}}}, {x}}), x);
  expect_pixels(tiff_bytes({{small}, {x}}), x);
  expect_pixels(tiff_bytes({{x}, {small}}), x);
  expect_pixels(tiff_bytes({{x}, {x + x, {{subfile_type, 4}}}}), x);
  expect_pixels(tiff_bytes({{x, {{subfile_type, 1}}}}), x);
}

TEST_P(Images, NoPageOrPlaneIsLost) {
  const Array planes = stack({x, x + x, x * x});
  expect_pixels(tiff_bytes({{planes[0]}, {planes[1]}, {planes[2]}}), planes);
  expect_pixels(tiff_bytes({{planes, {}, "ImageJ=1.54\nimages=3\n"}}), planes);
  expect_pixels(tiff_bytes({{planes, {}, R"({"shape": [3, 3, 4], "truncated": true})"}}), planes);
  succeed("convert in.tif page.npy --page 2");
  EXPECT_EQ(load("page.npy").samples.shape(), x.shape());
  EXPECT_EQ(values_of(load("page.npy").samples), values_of(planes[2]));
  EXPECT_THAT(refuse("convert in.tif page.npy --page 3"), HasSubstr("they are 0 to 2"));
  const Array two = planes[Slice{0, 2}];
  expect_pixels(tiff_bytes({{moveaxis(two, 0, 2)}}), two);
  expect_pixels(tiff_bytes({{moveaxis(two, 0, 2), {{extra_samples, 2}}}}), x);
  expect_pixels(tiff_bytes({{planes[Slice{0, 1}], {}, "ImageJ=1.54\nimages=3\n"}}), x);
  expect_refusal(tiff_bytes({{two, {}, "ImageJ=1.54\nimages=3\n"}}), "cut short");
  expect_refusal(tiff_bytes({{x}, {transpose(x)}}), "its pages differ in size");

  stbi_write_png((scratch / "x.png").c_str(), 4, 3, 1, steps(20, uint8).data<void>(), 0);
  const std::string two_frames = hex("00 00 00 08 61 63 54 4c 00 00 00 02 00 00 00 00 f3 8d 93 70");
  expect_refusal(bytes_of(scratch / "x.png").insert(33, two_frames), "animated");
}

TEST_P(Images, ABmpMayHaveAnyHeaderAndAGap) {
  for (const int header_bytes : {12, 40, 52, 108, 124}) {
    for (const int bit_count : {8, 24, 32}) {
      if (header_bytes == 12 && bit_count == 32) continue;
      for (const int gap : {0, 2, 1500}) {
        SCOPED_TRACE(testing::Message() << header_bytes << ", " << bit_count << ", " << gap);
        expect_pixels(bmp_bytes(header_bytes, bit_count, gap), steps(20, uint8));
      }
    }
  }
  expect_refusal(bmp_bytes(40, 8, 0).replace(30, 1, "\1"), "a compressed BMP");
  expect_refusal(bmp_bytes(40, 24, 0).replace(10, 1, "\1"), "its header is damaged");
}

TEST_P(Images, ABmpMayPackItsPixels) {
  // One row, which comes first since the height is negative.
  const auto row = [](int columns, int bit_count, const std::string& table, const char* pixels) {
    std::string header = little_endian(40, 4) + little_endian(columns, 4) +
                         hex("ff ff ff ff 01 00") + little_endian(bit_count, 2) +
                         little_endian(bit_count == 16 && !table.empty() ? 3 : 0, 4);
    header.resize(40);
    return "BM" + little_endian(0, 8) + little_endian(54 + table.size(), 4) + header + table +
           hex(pixels);
  };
  const auto levels = [](const std::vector<std::uint8_t>& values) {
    return reshape(array(values, {.device = cpu}), {1, -1});
  };
  const std::string palette = hex("0a 0a 0a 00 14 14 14 00");
  expect_pixels(row(9, 1, palette, "c1 80"), levels({20, 20, 10, 10, 10, 10, 10, 20, 20}));
  expect_pixels(row(3, 4, palette, "01 10"), levels({10, 20, 20}));
  expect_pixels(row(2, 16, "", "ff 7f 10 42"), levels({255, 132}));
  const std::string masks = hex("00 0f 00 00 f0 00 00 00 0f 00 00 00");
  expect_pixels(row(2, 16, masks, "ff 0f 33 f3"), levels({255, 51}));
  expect_refusal(row(2, 16, std::string(12, '\0'), "00 00 00 00"), "a colour has no bits");
  expect_refusal(row(2, 5, palette, "00 00"), "its header is damaged");
}

TEST_P(Images, AJpegIsReadUnlessItsPixelsAreInDoubt) {
  const Array flat = astype(zeros({8, 8}, {int64, cpu}) + 100, uint8);
  stbi_write_jpg((scratch / "x.jpg").c_str(), 8, 8, 1, flat.data<void>(), 100);
  const std::string jpeg = bytes_of(scratch / "x.jpg");
  const std::size_t scan = jpeg.find("\xff\xda");
  const auto edited = [&](std::size_t at, std::size_t count, const std::string& bytes) {
    return std::string(jpeg).replace(at, count, bytes);
  };
  expect_pixels(edited(scan + 11, 3, hex("00 00 00")), flat);  // Fields for progressive scans.
  expect_pixels(edited(scan, 0, "junk"), flat);
  expect_pixels(edited(jpeg.size() - 2, 0, std::string(5000, '\0')), flat);
  expect_refusal(edited(jpeg.size() - 2, 0, std::string(50, 'x')), "extraneous bytes");
}

TEST_P(Images, TheSavedExportsRead) {
  const auto folder = data_file("faults");
  if (!folder) GTEST_SKIP() << "needs faults under $CISOID_DATA";
  for (const char* name : {"no_photometric.tif", "undefined_format.tif"}) {
    expect_pixels(bytes_of(*folder / name), x);
  }
  for (const char* name : {"thumbnail_first.tif", "gap_before_pixels.bmp"}) {
    expect_pixels(bytes_of(*folder / name), steps(20, uint8));
  }
  expect_pixels(bytes_of(*folder / "phone_scan_header.jpg"),
                astype(zeros({8, 8}, {int64, cpu}) + 100, uint8));
}

}  // namespace
}  // namespace cisoid::test
