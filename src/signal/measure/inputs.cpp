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
    core::fail(function,
               "the images, on the last two axes, are {} by {} pixels, but must be at least {} by {}",
               height, width, least_side, least_side);
  }
  const Shape batch(shape.begin(), shape.end() - 2);
  return {reshape(stack({broadcast_to(a, shape), broadcast_to(b, shape)}),
                  {2, core::element_count(batch), height, width}),
          batch};
}

Array standardised(const Array& x, const std::vector<int>& axes, DType dtype) {
  const Array values = at_precision(x, filter_type(x.dtype(), dtype));
  Array first = values;
  for (const int axis : axes) first = slice(first, {0, 1}, axis);
  // Unlike the distance from a rounded mean, this is exactly zero for a constant.
  const Array reach = max(abs(values - first), {axes, true});
  return at_precision((values - mean(values, {.axis = axes, .keepdims = true})) / reach, dtype);
}

Array stored(const Array& x) { return concatenate({x}); }

Array squared_magnitude(const Array& x) {
  return is_complex(x.dtype()) ? square(real(x)) + square(imag(x)) : square(x);
}

}  // namespace cisoid::signal
