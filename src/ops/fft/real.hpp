// Transforms of real samples. A back end may have its own; if not, they are formulas over the
// complex one. No code above this folder needs to know which.
#pragma once

#include <cstdint>
#include <span>

#include "cisoid/array.hpp"

namespace cisoid::ops {

// One axis of a transform, and its length there. Samples are padded with zeros to it.
struct Period {
  int axis;
  std::int64_t length;
};

// Those that one primitive does: one, or two that the device takes together.
using Periods = std::span<const Period>;

// Whether it takes the last two of these together.
bool transforms_together(const Array& x, Periods periods);
bool has_real_transform(const Array& x, std::int64_t length);

// None is scaled but as asked. A real one has the bins up to length / 2 on its last axis.
Array transform_complex(Array x, Periods periods, bool inverse);
Array bins_from_real(Array x, Periods periods);
Array real_from_bins(Array bins, Periods periods, double scale);

}  // namespace cisoid::ops
