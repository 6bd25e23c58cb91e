// How a convolution by transforms cuts each axis: whole, or into overlapping frames.
#pragma once

#include <cstdint>
#include <vector>

#include "signal/convolution/methods.hpp"

namespace cisoid::signal {

struct Framing {
  std::int64_t length;
  std::int64_t frames = 1;   // One means a whole transform.
  std::int64_t overlap = 0;  // The leading outputs of a frame, which wrap round and are dropped.

  [[nodiscard]] std::int64_t step() const { return length - overlap; }
};

// The cheapest by the device's own estimates. Longer frames repeat less work, but past some length
// they leave the cache or the block.
std::vector<Framing> choose_framings(const Extents& extents, DType dtype, Device device);

}  // namespace cisoid::signal
