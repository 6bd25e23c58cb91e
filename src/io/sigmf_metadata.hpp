// The JSON of a SigMF recording, as far as the samples depend on it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace cisoid::io {

inline constexpr std::int64_t max_sigmf_json_bytes = 1 << 26;

struct SigmfCapture {
  std::int64_t first_frame;  // From the start of the data file.
  std::int64_t header_bytes;
  std::optional<double> frequency;
};

struct SigmfMetadata {
  RawFormat format;
  std::int64_t channels = 1;
  std::optional<double> rate{};
  std::vector<SigmfCapture> captures{};  // In order.
  std::int64_t trailing_bytes = 0;
  std::optional<std::string> dataset{};  // The data file's name, if it is not the usual one.
  std::string sha512{};                  // Empty if there is none.
  std::int64_t annotated_frames = 0;     // Where the last annotation ends.

  [[nodiscard]] std::optional<double> frequency() const {
    return captures.empty() ? std::nullopt : captures[0].frequency;
  }
};

// Messages name the file.
SigmfMetadata parse_sigmf(const File& file, std::string_view json);

// The JSON for samples that were written with these options. It may add a warning to the report.
std::string format_sigmf(const File& file, const WriteOptions& options, std::int64_t channels,
                         WriteReport& report);

}  // namespace cisoid::io
