#pragma once

#include <cstdint>

#include "cisoid/dtype.hpp"

namespace cisoid::backend {

// The sizes of a Reduce that sums samples in a sliding 2-D window, times weights.
struct WindowSum {
  DType samples;
  DType weights;
  std::int64_t window_rows;
  std::int64_t window_columns;
  std::int64_t rows;  // Of one matrix of outputs.
  std::int64_t columns;
  std::int64_t outputs;        // In all.
  bool may_transform = false;  // Whether transforms would do in its place.
};

}  // namespace cisoid::backend
