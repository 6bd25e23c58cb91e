// Getting signals and images ready to be measured.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "graph/trace/nodes.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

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

Array centred(const Array& x, const std::vector<int>& axes);  // Less its mean over those.

// The differences of neighbours.
Array steps_along(const Array& x, int axis);

// Along the last axis, which is kept.
Array row_sums(const Array& x);

// The phase transform of rows of bins. The weakest hold only leakage and rounding, and stay weak.
Array flattened(const Array& bins);

// The next two even out a signal or an image, so that no one frequency or place outweighs the rest.
// They return only the samples that the input's ends do not touch. So a shifted input gives a
// shifted result, and the ends leave no mark that could be matched.

// x through a filter that flattens its spectrum wherever that is over `headroom` times its typical
// level. That takes the weight from hum, drift, stripes and uneven lighting, and leaves noise in
// empty bands weak. `taps` has the filter's even length along each of the last axes.
Array whitened(const Array& x, const Shape& taps, double headroom);

// x turned down wherever it is far louder than is typical of it, along so many last axes. That
// takes the weight from clicks, steps, hot pixels and hard edges. Loudness is the mean power of
// `span` samples on the last axis.
Array limited(const Array& x, int axes, std::int64_t span);

}  // namespace cisoid::signal
