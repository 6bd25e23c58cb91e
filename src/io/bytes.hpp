// Numbers and text in headers.
#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace cisoid::io {

// Bytes past the end count as zeros.
inline std::uint64_t number_at(std::string_view bytes, std::size_t offset, int width,
                               std::endian order = std::endian::little) {
  std::uint64_t value = 0;
  for (int k = 0; k < width; ++k) {
    const std::size_t at = offset + (order == std::endian::big ? k : width - 1 - k);
    value = value << 8 | (at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U);
  }
  return value;
}

inline std::string number_bytes(std::uint64_t value, int width,
                                std::endian order = std::endian::little) {
  std::string bytes;
  for (int k = 0; k < width; ++k) {
    bytes += static_cast<char>(value >> 8 * (order == std::endian::big ? width - 1 - k : k));
  }
  return bytes;
}

// As much of a field as the bytes hold.
inline std::string_view bytes_at(std::string_view bytes, std::size_t offset,
                                 std::size_t width = std::string_view::npos) {
  return offset < bytes.size() ? bytes.substr(offset, width) : std::string_view();
}

// The same, up to its first null.
inline std::string_view text_at(std::string_view bytes, std::size_t offset,
                                std::size_t width = std::string_view::npos) {
  const std::string_view field = bytes_at(bytes, offset, width);
  return field.substr(0, field.find('\0'));
}

// Whether the whole of a text is a number. An integer may have a base.
template <typename T, typename... Base>
bool parse_all(std::string_view text, T& number, Base... base) {
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace cisoid::io
