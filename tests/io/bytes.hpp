// WAV and NPY files put together byte by byte, so that the readers are not judged by the writers.
#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>

namespace cisoid::test {

// From pairs of hexadecimal digits between spaces.
inline std::string hex(const std::string& text) {
  std::istringstream pairs(text);
  std::string bytes;
  for (int byte = 0; pairs >> std::hex >> byte;) bytes += static_cast<char>(byte);
  return bytes;
}

inline std::string little_endian(std::uint64_t value, int width) {
  std::string bytes;
  for (int k = 0; k < width; ++k) bytes += static_cast<char>(value >> (8 * k));
  return bytes;
}

struct WavLayout {
  int bits = 16;
  int channels = 1;
  int tag = 1;  // Integer PCM.
  std::optional<int> frame_bytes{};
  std::optional<std::uint32_t> data_size{};
  std::string before_data{};
};

// At 8000 Hz.
inline std::string wav_bytes(const std::string& data, const WavLayout& layout = {}) {
  const int frame_bytes = layout.frame_bytes.value_or(layout.channels * layout.bits / 8);
  const std::string body = "WAVEfmt " + little_endian(16, 4) + little_endian(layout.tag, 2) +
                           little_endian(layout.channels, 2) + little_endian(8000, 4) +
                           little_endian(8000 * frame_bytes, 4) + little_endian(frame_bytes, 2) +
                           little_endian(layout.bits, 2) + layout.before_data + "data" +
                           little_endian(layout.data_size.value_or(data.size()), 4) + data;
  return "RIFF" + little_endian(body.size(), 4) + body;
}

inline std::string npy_header(const std::string& descr, const std::string& shape,
                              bool fortran_order = false) {
  return "{'descr': '" + descr + "', 'fortran_order': " + (fortran_order ? "True" : "False") +
         ", 'shape': " + shape + ", }";
}

inline std::string npy_bytes(const std::string& header, const std::string& data, int version = 1) {
  return "\x93NUMPY" + little_endian(version, 2) +
         little_endian(header.size() + 1, version == 1 ? 2 : 4) + header + "\n" + data;
}

}  // namespace cisoid::test
