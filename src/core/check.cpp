#include "core/check.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/dtypes.hpp"
#include "core/layout.hpp"

namespace cisoid::core {

int check_axis(std::string_view function, int ndim, int axis) {
  if (axis < -ndim || axis >= ndim) {
    fail<AxisError>(function, "axis {} is out of bounds for an array of dimension {}", axis, ndim);
  }
  return axis < 0 ? axis + ndim : axis;
}

std::vector<int> check_axes(std::string_view function, int ndim, const Axes& axes) {
  std::vector<int> checked;
  if (!axes.has_value()) {
    checked.resize(ndim);
    std::iota(checked.begin(), checked.end(), 0);
    return checked;
  }
  for (const int given : axes.value()) {
    const int axis = check_axis(function, ndim, given);
    if (std::ranges::count(checked, axis) != 0) {
      fail(function, "axes ({}) repeat axis {}; name each once", fmt::join(axes.value(), ", "),
           axis);
    }
    checked.push_back(axis);
  }
  return checked;
}

void check_shape(std::string_view function, const Shape& shape) {
  if (shape.size() > max_ndim) {
    fail(function, "{} axes are more than the limit of {}", shape.size(), max_ndim);
  }
  std::int64_t count = 1;
  for (const std::int64_t length : shape) {
    if (length < 0) fail(function, "shape {} has a negative length", format_shape(shape));
    if (length > max_elements / count) {
      fail(function, "shape {} is over the limit of 2^58 elements", format_shape(shape));
    }
    count *= std::max<std::int64_t>(length, 1);
  }
}

std::int64_t check_length(std::string_view function, std::string_view argument,
                          std::int64_t length) {
  if (length < 1) fail(function, "{} is {}, but must be at least 1", argument, length);
  if (length > max_elements) fail(function, "{} is {}, over the limit of 2^58", argument, length);
  return length;
}

void check_real(std::string_view function, const Array& x) {
  if (is_complex(x.dtype())) {
    fail<DTypeError>(function, "the input is {}, but must be real; pass its real part",
                     name(x.dtype()));
  }
}

void check_same_device(std::string_view function, const Array& a, const Array& b) {
  if (a.device() != b.device()) {
    fail(function, "the arrays are on {} and {}; move one with to(device)", name(a.device()),
         name(b.device()));
  }
}

void check_can_join(std::string_view function, const Array& x, const Array& other) {
  if (!other.device().is_cpu()) check_same_device(function, x, other);
}

Device common_device(std::string_view function, const Array& a, const Array& b) {
  if (b.device().is_cpu() && b.size() <= a.size()) return a.device();
  if (a.device().is_cpu() && a.size() <= b.size()) return b.device();
  check_same_device(function, a, b);
  return a.device();
}

void check_writable(std::string_view function, const Array& destination) {
  if (!destination.is_writable()) {
    fail(function,
         "the destination is read-only (a broadcast, a sliding window or const memory); write to a "
         "copy");
  }
}

void check_out(std::string_view function, const Array& out, const Array& result) {
  check_writable(function, out);
  check_same_device(function, out, result);
  if (out.shape() != result.shape()) {
    fail(function, "the destination has shape {}, but the result has shape {}",
         format_shape(out.shape()), format_shape(result.shape()));
  }
  if (kind_rank(out.dtype()) < kind_rank(result.dtype())) {
    fail<DTypeError>(function, "a {} result does not fit a {} destination; convert it first",
                     name(result.dtype()), name(out.dtype()));
  }
}

Shape check_broadcast(std::string_view function, const Shape& a, const Shape& b) {
  Shape shape = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  for (std::size_t back = 1; back <= shorter.size(); ++back) {
    std::int64_t& length = shape[shape.size() - back];
    const std::int64_t other = shorter[shorter.size() - back];
    if (length == 1) length = other;
    if (other != 1 && other != length) {
      fail(function, "shapes {} and {} do not broadcast", format_shape(a), format_shape(b));
    }
  }
  check_shape(function, shape);
  return shape;
}

}  // namespace cisoid::core

std::size_t cisoid::detail::find_choice(std::string_view argument, std::string_view text,
                                        std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    core::fail(argument, "'{}' is not one of {}", text, fmt::join(names, ", "));
  return static_cast<std::size_t>(found - names.begin());
}
