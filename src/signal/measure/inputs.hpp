// Getting signals and images ready to be measured.
#pragma once

#include <string_view>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// Two batches of images of one shape, as views.
struct ImagePairs {
  Array a;
  Array b;
  Shape batch;  // Their leading axes.
  Shape flat;   // (pairs, height, width), where `pairs` stands for those axes.
  DType dtype;  // The floating-point type that holds both.
};

// Checks that the images are real, of one size, and at least `least_side` pixels each way.
ImagePairs pair_images(std::string_view function, const Array& a, const Array& b,
                       std::int64_t least_side);

// Of a floating-point array over some axes, which are kept.
struct Levels {
  Array mean;
  Array unit;  // About the size of its variation, and 0 if it has none.
};

Levels levels_of(const Array& x, const std::vector<int>& axes);

// x less its mean over some axes, and scaled so that no square overflows or underflows, in dtype's
// precision. Where x is constant or not finite along those axes, nothing in the result is finite.
Array standardised(const Array& x, const std::vector<int>& axes, DType dtype);

// x, computed into memory instead of again in each load that reads it. It has an axis or more.
Array stored(const Array& x);

Array squared_magnitude(const Array& x);

// Along the last axis, which is kept.
Array row_sums(const Array& x);

}  // namespace cisoid::signal
