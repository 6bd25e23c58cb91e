#include <algorithm>
#include <limits>
#include <random>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "io/bytes.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

io::Recording read_bytes(const std::string& bytes) {
  return io::read(Scratch().put("in.npy", bytes), {.device = Device::cpu()});
}

Array read_array(const std::string& header, const std::string& data, int version = 1) {
  return read_bytes(npy_bytes(header, data, version)).samples;
}

TEST(ReadNpy, EveryDtypeInEitherByteOrder) {
  struct Case {
    std::string code;
    DType dtype;
    std::vector<std::string> big_endian_parts;
    std::complex<double> value;
  };
  for (const Case& c :
       std::vector<Case>{{"b1", bool_, {"07"}, 1},
                         {"i1", int8, {"fe"}, -2},
                         {"i2", int16, {"ff 00"}, -256},
                         {"i4", int32, {"ff ff 00 00"}, -65536},
                         {"i8", int64, {"ff ff ff ff 00 00 00 00"}, -0x1p32},
                         {"u1", uint8, {"fe"}, 254},
                         {"u2", uint16, {"ff 00"}, 65280},
                         {"u4", uint32, {"80 00 00 01"}, 0x1p31 + 1},
                         {"u8", uint64, {"80 00 00 00 00 00 00 00"}, 0x1p63},
                         {"f2", float32, {"be 00"}, -1.5},
                         {"f2", float32, {"00 03"}, 0x3p-24},
                         {"f2", float32, {"7c 00"}, std::numeric_limits<double>::infinity()},
                         {"f4", float32, {"3f c0 00 00"}, 1.5},
                         {"f8", float64, {"3f f8 00 00 00 00 00 00"}, 1.5},
                         {"c8", complex64, {"3f c0 00 00", "c0 00 00 00"}, {1.5, -2}},
                         {"c16",
                          complex128,
                          {"3f f8 00 00 00 00 00 00", "c0 00 00 00 00 00 00 00"},
                          {1.5, -2}}}) {
    for (const std::string order : {">", "<", "="}) {
      SCOPED_TRACE(order + c.code);
      std::string element;
      for (const std::string& digits : c.big_endian_parts) {
        std::string part = hex(digits);
        if (order != ">") std::ranges::reverse(part);
        element += part;
      }
      const Array got = read_array(npy_header(order + c.code, "(2,)"), element + element);
      EXPECT_EQ(got.dtype(), c.dtype);
      EXPECT_THAT(values_of(got), ElementsAre(c.value, c.value));
    }
  }
}

TEST(ReadNpy, EitherOrderOfAxesInEveryVersion) {
  const std::string data = hex("00 01 02 03 04 05");
  for (const int version : {1, 2, 3}) {
    const Array rows = read_array(npy_header("|u1", "(2, 3)"), data, version);
    const Array columns = read_array(npy_header("|u1", "(2, 3)", true), data, version);
    EXPECT_THAT(rows.to_vector<int>(), ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_THAT(columns.to_vector<int>(), ElementsAre(0, 2, 4, 1, 3, 5));
    EXPECT_EQ(columns.shape(), (Shape{2, 3}));
  }
}

TEST(ReadNpy, FortranOrderIsReadInBlocks) {
  const Scratch scratch;
  // Columns that are read one by one, and ones so short that they are read in several slabs.
  for (const Shape& shape : {Shape{3000, 2, 3}, Shape{7, 300, 301}}) {
    const Array x = noise(shape, int16, Device::cpu());
    const std::vector<std::int16_t> stored = transpose(x).to_vector<std::int16_t>();
    const std::string axes = testing::PrintToString(std::tuple(shape[0], shape[1], shape[2]));
    const std::string data(reinterpret_cast<const char*>(stored.data()), 2 * stored.size());
    io::Reader reader(scratch.put("in.npy", npy_bytes(npy_header("<i2", axes, true), data)));
    reader.seek(2);
    EXPECT_EQ(relative_l2_error(reader.read(3), x[Slice{2, 5}]), 0);
    EXPECT_EQ(relative_l2_error(reader.read(9999), x[Slice{5}]), 0);
  }
}

TEST(ReadNpy, HeadersAsOtherWritersSpellThem) {
  for (const char* header :
       {R"({"shape":(1,2),"fortran_order":False,"descr":"u1"})",
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1L, 2L), }   ",
        "{ 'descr' : '<u1' ,\n'fortran_order' : False, 'shape' : ( 1, 2, ) }"}) {
    EXPECT_EQ(read_array(header, "ab").shape(), (Shape{1, 2})) << header;
  }
  EXPECT_EQ(read_array(npy_header("|u1", "()"), "a").shape(), Shape{});
  EXPECT_EQ(read_array(npy_header("<f8", "(0, 3)"), "").shape(), (Shape{0, 3}));
}

TEST(ReadNpy, RefusesBytesAfterTheArrayThatCouldBeSamples) {
  const std::string whole = npy_bytes(npy_header("|u1", "(1, 3)"), "abc");
  EXPECT_THAT(read_bytes(whole + "de").warnings, ElementsAre(HasSubstr("in.npy: ignored 2 bytes")));
  EXPECT_ERROR(read_bytes(whole + "def"), io::FileError, "3 more bytes follow");
  EXPECT_ERROR(read_bytes(whole + whole), io::FileError, "a second array");
}

TEST(ReadNpy, RefusesBadHeadersWithoutAllocating) {
  std::string many_axes = "(";
  for (int axis = 0; axis <= max_ndim; ++axis) many_axes += "1,";
  reset_peak_bytes(Device::cpu());
  const std::int64_t before = device_info(Device::cpu()).peak_bytes;
  for (const auto& [header, cause] : std::vector<std::pair<std::string, std::string>>{
           {npy_header("<f8", "(2,)"), "promises 16 bytes of data, and it holds 8"},
           {npy_header("<f8", "(1000000000,)"), "promises 8000000000 bytes"},
           {npy_header("<f8", "(4294967296, 4294967296)"), "past any file's size"},
           {npy_header("<f8", "(0, 4294967296, 4294967296)"), "past any file's size"},
           {npy_header("<f8", "(99999999999999999999,)"), "expected a length"},
           {npy_header("<f8", "(-1,)"), "expected a length"},
           {npy_header("<f8", many_axes + ")"), "more than 32 axes"},
           {npy_header("|O", "(1,)"), "pickled"},
           {npy_header("<U2", "(1,)"), "the dtype '<U2'"},
           {npy_header("<f16", "(1,)"), "the dtype '<f16'"},
           {"{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (1,)}", "structured"},
           {"{'descr': '<f8', 'shape': (1,)}", "expected descr, fortran_order and shape"},
           {"{'descr': '<f8", "expected a string"},
           {std::string(70000, ' '), "over the limit of 65536"}}) {
    EXPECT_ERROR(read_array(header, "12345678", 2), io::FileError, cause);
  }
  EXPECT_ERROR(read_array(npy_header("|u1", "(1,)"), "a", 4), io::FileError, "version 4.0");
  EXPECT_ERROR(read_bytes("PK\3\4 an npz archive"), io::FileError, "in.npy: not an NPY file");
  EXPECT_EQ(device_info(Device::cpu()).peak_bytes, before);
}

TEST(ReadNpy, ACutFileIsRefusedAndADamagedOneNeverOverreads) {
  const std::string whole = npy_bytes(npy_header(">i2", "(2, 3)", true), "abcdefghijkl");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    EXPECT_ERROR(read_bytes(whole.substr(0, length)), io::FileError, "in.npy: ");
  }
  std::mt19937 generator(1);
  const std::string alphabet = "0129(),:'\"{}[]<>|-L fiuc\xff";
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = whole;
    damaged[generator() % damaged.size()] = alphabet[generator() % alphabet.size()];
    try {
      const Array got = read_bytes(damaged).samples;
      EXPECT_LE(got.size() * itemsize(got.dtype()), std::ssize(whole)) << damaged;
    } catch (const io::FileError& error) {
      EXPECT_THAT(error.what(), HasSubstr("in.npy: "));
    }
  }
}

CISOID_DEVICE_SUITE(WriteNpy);

TEST_P(WriteNpy, GivesTheBytesThatNumPyDoes) {
  const Scratch scratch;
  io::write(scratch / "out.npy", make({1, -2}, int16, device()));
  std::string header = npy_header("<i2", "(2,)");
  header.resize(117, ' ');
  EXPECT_EQ(bytes_of(scratch / "out.npy"), npy_bytes(header, hex("01 00 fe ff")));
}

TEST_P(WriteNpy, EveryDtypeAndViewComesBack) {
  const Scratch scratch;
  for (int code = 0; code <= static_cast<int>(complex128); ++code) {
    const Array x = noise({3, 4, 5}, static_cast<DType>(code), device());
    for (const Array& view : {x, transpose(flip(x, 1)), x(1, 2, 3), x[Slice{0, 0}]}) {
      io::write(scratch / "out.npy", view);
      const io::Recording got = io::read(scratch / "out.npy", {.device = device()});
      EXPECT_EQ(got.samples.dtype(), view.dtype());
      EXPECT_EQ(got.samples.device(), device());
      EXPECT_EQ(relative_l2_error(got.samples, view), 0);
      EXPECT_EQ(got.rate, std::nullopt);
    }
  }
}

}  // namespace
}  // namespace cisoid::test
