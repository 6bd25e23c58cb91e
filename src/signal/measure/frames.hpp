// Two batches of images, as one (2, pairs, height, width). Call these in a formula.
#pragma once

#include <functional>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// The full images stay where they are, since stacking them would cost as much as binning them.
class Frames {
 public:
  explicit Frames(const Array& stacked) : parts_{stacked}, shape_(stacked.shape()) {}
  // Each is (pairs, height, width).
  Frames(const Array& a, const Array& b);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Device device() const { return parts_.front().device(); }
  [[nodiscard]] Array stacked() const;
  // The stored result of a function that keeps the frames apart on its first axis.
  [[nodiscard]] Array each(const std::function<Array(const Array&)>& function) const;
  // The stored pixels at (2, pairs, ...) indices into flattened images. Outside them are zeros.
  [[nodiscard]] Array pixels_at(const Array& indices) const;

 private:
  std::vector<Array> parts_;
  Shape shape_;
};

}  // namespace cisoid::signal
