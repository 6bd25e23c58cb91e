#include "signal/measure/inputs.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "signal/operands.hpp"

namespace cisoid::signal {

ImagePairs pair_images(std::string_view function, const Array& a, const Array& b,
                       std::int64_t least_side) {
  core::check_real(function, a);
  core::check_real(function, b);
  core::check_same_device(function, a, b);
  if (a.ndim() < 2 || b.ndim() < 2 ||
      !std::equal(a.shape().end() - 2, a.shape().end(), b.shape().end() - 2)) {
    core::fail(function, "shapes {} and {} must end in the same height and width",
               core::format_shape(a.shape()), core::format_shape(b.shape()));
  }
  const Shape shape = core::check_broadcast(function, a.shape(), b.shape());
  const std::int64_t height = shape.end()[-2];
  const std::int64_t width = shape.back();
  if (std::min(height, width) < least_side) {
    core::fail(
        function,
        "the images, on the last two axes, are {} by {} pixels, but must be at least {} by {}",
        height, width, least_side, least_side);
  }
  const Shape batch(shape.begin(), shape.end() - 2);
  return {broadcast_to(a, shape),
          broadcast_to(b, shape),
          batch,
          {core::element_count(batch), height, width},
          filter_type(a.dtype(), b.dtype())};
}

Levels levels_of(const Array& x, const std::vector<int>& axes) {
  Array first = x;
  for (const int axis : axes) first = slice(first, {0, 1}, axis);
  // Unlike the distance from a rounded mean, this is exactly zero for a constant.
  const Array distance = abs(x - first);
  const SumOptions over_axes = {.axis = axes, .keepdims = true};
  if (is_complex(x.dtype())) return {mean(x, over_axes), mean(distance, over_axes)};
  const Array means = mean(make_complex(x, distance), over_axes);  // Two in one pass.
  return {real(means), imag(means)};
}

Array standardised(const Array& x, const std::vector<int>& axes, DType dtype) {
  const Array values = at_precision(x, filter_type(x.dtype(), dtype));
  const Levels levels = levels_of(values, axes);
  return at_precision((values - levels.mean) / levels.unit, dtype);
}

Array stored(const Array& x) { return concatenate({x}); }

Array squared_magnitude(const Array& x) {
  return is_complex(x.dtype()) ? square(real(x)) + square(imag(x)) : square(x);
}

Array row_sums(const Array& x) { return sum(x, {.axis = -1, .keepdims = true}); }

}  // namespace cisoid::signal
