#include "io/npy_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/bytes.hpp"

namespace cisoid::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::int64_t max_header_bytes = 1 << 16;
constexpr std::int64_t max_elements = std::int64_t{1} << 56;

// In the order of DType.
constexpr std::array<std::string_view, 13> type_codes = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                                         "u4", "u8", "f4", "f8", "c8", "c16"};

class DictionaryParser {
 public:
  DictionaryParser(const InputFile& file, std::string_view text) : file_(file), rest_(text) {}

  // Fills in the order and the shape, and returns the descr.
  std::string parse(NpyHeader& header) {
    std::optional<std::string> descr;
    std::optional<bool> fortran_order;
    std::optional<Shape> shape;
    expect("{");
    parse_items("}", [&] {
      const std::string_view key = parse_string();
      expect(":");
      if (key == "descr") {
        if (accept("[")) file_.fail("structured arrays are not supported; save one field");
        descr = parse_string();
      } else if (key == "fortran_order") {
        fortran_order = accept("True");
        if (!*fortran_order) expect("False");
      } else if (key == "shape") {
        shape = parse_shape();
      } else {
        fail("only descr, fortran_order and shape");
      }
    });
    if (!descr || !fortran_order || !shape) fail("descr, fortran_order and shape");
    header.fortran_order = *fortran_order;
    header.shape = *shape;
    return *descr;
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    file_.fail("the NPY header is damaged: expected {}", expected);
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(token);
  }

  // Items between commas, with or without a comma after the last.
  template <typename ParseItem>
  void parse_items(std::string_view closer, const ParseItem& parse_item) {
    while (!accept(closer)) {
      parse_item();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string_view parse_string() {
    const char quote = accept("'") ? '\'' : accept("\"") ? '"' : '\0';
    const std::size_t length = rest_.find(quote);
    if (quote == '\0' || length == std::string_view::npos) fail("a string");
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return text;
  }

  Shape parse_shape() {
    Shape shape;
    expect("(");
    parse_items(")", [&] {
      if (std::ssize(shape) == max_ndim) file_.fail("the array has more than {} axes", max_ndim);
      skip_spaces();
      std::int64_t length = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), length);
      if (error != std::errc() || length < 0) fail("a length from 0 to 2^63 - 1");
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2 wrote this after long integers.
      shape.push_back(length);
    });
    return shape;
  }

  const InputFile& file_;
  std::string_view rest_;
};

void set_type(const InputFile& file, std::string_view descr, NpyHeader& header) {
  std::string_view code = descr;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code.starts_with('O')) file.fail("pickled objects are not read; save an array of numbers");
  header.is_half = code == "f2";
  const auto* found = std::ranges::find(type_codes, header.is_half ? "u2" : code);
  if (found == type_codes.end()) {
    file.fail("the dtype '{}' is not supported; save integers, or floats of up to 64 bits",
              excerpt(descr));
  }
  header.dtype = static_cast<DType>(found - type_codes.begin());
  header.big_endian = descr.starts_with('>');
}

std::int64_t element_count(const InputFile& file, const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t length : shape) {
    if (length > max_elements / count) {
      file.fail("the header's shape ({}) is past any file's size", fmt::join(shape, ", "));
    }
    count *= std::max<std::int64_t>(length, 1);
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : count;
}

}  // namespace

NpyHeader read_npy_header(const InputFile& file) {
  if (file.peek(0, magic.size()) != magic) {
    file.fail("not an NPY file: it does not start as numpy.save's files do");
  }
  std::array<std::uint8_t, 2> version{};
  file.read(magic.size(), version.data(), version.size());
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    file.fail("NPY version {}.{} is not supported, only 1.0 to 3.0", version[0], version[1]);
  }
  std::int64_t offset = magic.size() + version.size();
  const int length_bytes = version[0] == 1 ? 2 : 4;
  std::int64_t length = 0;
  file.read(offset, &length, length_bytes);
  offset += length_bytes;
  if (length > max_header_bytes) {
    file.fail("the NPY header takes {} bytes, over the limit of {}", length, max_header_bytes);
  }
  std::string text(length, '\0');
  file.read(offset, text.data(), length);
  NpyHeader header{};
  set_type(file, DictionaryParser(file, text).parse(header), header);
  header.data_offset = offset + length;
  header.data_bytes = element_count(file, header.shape) * itemsize(header.dtype);
  return header;
}

std::string format_npy_header(const BlockLayout& layout, std::int64_t frames) {
  constexpr std::string_view version("\1\0", 2);
  constexpr std::size_t alignment = 64;
  constexpr std::size_t max_digits = 21;  // NumPy leaves the same room.
  Shape shape = layout.frame_shape;
  if (layout.ndim > 0) shape.insert(shape.begin(), frames);
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 itemsize(layout.dtype) == 1 ? '|' : '<',
                                 type_codes.at(static_cast<std::size_t>(layout.dtype)),
                                 fmt::join(shape, ", "), layout.ndim == 1 ? "," : "");
  if (layout.ndim > 0) text.append(max_digits - std::to_string(frames).size(), ' ');
  const std::size_t used = magic.size() + version.size() + sizeof(std::uint16_t) + text.size();
  text.append(alignment - 1 - used % alignment, ' ');
  text += '\n';
  return fmt::format("{}{}{}{}", magic, version, number_bytes(text.size(), 2), text);
}

}  // namespace cisoid::io
