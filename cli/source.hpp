#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "cisoid/io.hpp"
#include "image/image.hpp"

namespace cisoid::cli {

// Whether --format can be meant for this path.
bool is_raw(const std::string& path, const InputArguments& arguments);

// An io::Reader that also takes images. One reads as an NPY file of its pixels would.
class Source {
 public:
  Source(const std::string& path, const InputArguments& arguments, Device device);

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
