#pragma once

#include "image/image.hpp"
#include "options/shared.hpp"

namespace cisoid::cli {

// Whether --format can be meant for this path.
bool is_raw(const std::string& path, const CommandLine& given);

// An io::Reader that also takes images. One reads as an NPY file of its pixels would.
class Source {
 public:
  Source(const std::string& path, const CommandLine& given, Device device);

  [[nodiscard]] const io::FileInfo& info() const { return info_; }
  [[nodiscard]] std::string type_name() const;
  Array read(std::int64_t frames);
  void seek(std::int64_t frame);
  [[nodiscard]] std::int64_t position() const { return reader_ ? reader_->position() : row_; }

 private:
  Device device_;
  io::FileInfo info_;
  std::optional<io::Reader> reader_;
  Image image_;  // If there is no reader.
  std::int64_t row_ = 0;
};

}  // namespace cisoid::cli
