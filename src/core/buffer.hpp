#pragma once

#include <cstddef>

#include "cisoid/stream.hpp"

namespace cisoid::core {

enum class Use { read, write };

// Memory on one device. Each back end's subclass releases it.
class Buffer {
 public:
  explicit Buffer(void* data) : data_(static_cast<std::byte*>(data)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer() = default;

  [[nodiscard]] std::byte* data() const { return data_; }

  // Call before queuing work on the buffer: the current stream then waits for conflicting work on
  // other streams.
  virtual void acquire(Use /*use*/) {}

 private:
  std::byte* data_;
};

}  // namespace cisoid::core
