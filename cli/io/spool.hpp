#pragma once

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "failure.hpp"
#include "platform/file.hpp"

namespace cisoid::cli {

// A signal in a temporary file with no name, so that nothing is left however the process ends.
class Spool final : platform::File {
 public:
  // For samples like these, with time on the first axis.
  explicit Spool(const Array& like)
      : shape_(like.shape()), dtype_(like.dtype()), device_(like.device()) {
    for (int axis = 1; axis < like.ndim(); ++axis) frame_bytes_ *= shape_[axis];
    open_temporary(folder_);
  }

  void write(std::int64_t first, const Array& x) const {
    const Array held = ascontiguousarray(x).to(Device::cpu());
    write_at(first * frame_bytes_, {static_cast<const char*>(held.data<void>()),
                                    static_cast<std::size_t>(held.shape()[0] * frame_bytes_)});
  }

  [[nodiscard]] Array read(std::int64_t first, std::int64_t end) const {
    Shape shape = shape_;
    shape[0] = end - first;
    const Array held = empty(shape, {dtype_, Device::cpu()});
    auto* const bytes = static_cast<char*>(held.data<void>());
    for (std::int64_t done = 0, total = shape[0] * frame_bytes_; done < total;) {
      const std::int64_t got = read_once(first * frame_bytes_ + done, bytes + done, total - done);
      if (got == 0) fail_to("read", std::make_error_code(std::errc::io_error));
      done += got;
    }
    return held.to(device_);
  }

 private:
  void fail_to(std::string_view action, std::error_code cause) const override {
    fail("cannot {} a temporary file in {}: {}; set TMPDIR to a folder with room for the signal",
         action, folder_, cause.message());
  }

  std::string folder_ = platform::temporary_folder();
  Shape shape_;
  DType dtype_;
  Device device_;
  std::int64_t frame_bytes_ = itemsize(dtype_);
};

}  // namespace cisoid::cli
