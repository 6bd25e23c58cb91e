#include "signal/measure/frames.hpp"

#include "cisoid/manipulation.hpp"
#include "graph/nodes.hpp"

namespace cisoid::signal {

Frames::Frames(const Array& a, const Array& b)
    : parts_{expand_dims(a, 0), expand_dims(b, 0)}, shape_(parts_.front().shape()) {
  shape_.front() = 2;
}

Array Frames::stacked() const { return parts_.size() == 1 ? parts_.front() : concatenate(parts_); }

Array Frames::each(const std::function<Array(const Array&)>& function) const {
  std::vector<Array> results;
  results.reserve(parts_.size());
  for (const Array& part : parts_) results.push_back(function(part));
  return concatenate(results);
}

Array Frames::pixels_at(const Array& indices) const {
  std::int64_t first = 0;
  return each([&](const Array& part) {
    const Array own = slice(indices, {first, first + part.shape()[0]}, 0);
    first += part.shape()[0];
    Shape flat(indices.ndim(), 1);
    flat[0] = part.shape()[0];
    flat[1] = shape_[1];
    Shape each_row = own.shape();
    flat.back() = each_row.back() = shape_[2] * shape_[3];
    return graph::gather(broadcast_to(reshape(part, flat), each_row), own, indices.ndim() - 1);
  });
}

}  // namespace cisoid::signal
