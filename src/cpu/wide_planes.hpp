#pragma once

#include "cpu/kernels.hpp"
#include "cpu/memory.hpp"

namespace cisoid::cpu {

// Sets of planes, each with room for `points` values of any dtype.
class WidePlanes {
 public:
  WidePlanes(int64_t sets, int64_t points)
      : plane_bytes_((round_up(points, granule) + granule) * int64_t{sizeof(double)}),
        block_(2 * sets * plane_bytes_) {}

  Planes operator[](int64_t set) const {
    std::byte* const first = block_.data() + 2 * set * plane_bytes_;
    return {first, first + plane_bytes_};
  }

  // These take two sets each.
  [[nodiscard]] Accumulators accumulators(int64_t number = 0) const {
    return {(*this)[2 * number], (*this)[2 * number + 1]};
  }

 private:
  int64_t plane_bytes_;
  Block block_;
};

}  // namespace cisoid::cpu
