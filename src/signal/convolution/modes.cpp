#include "signal/convolution/modes.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "core/layout.hpp"

namespace cisoid::signal {
namespace {

[[noreturn]] void refuse(std::string_view function, const Array& in1, const Array& in2,
                         std::string_view reason) {
  core::fail(function, "in1 has shape {} and in2 has shape {}, but {}",
             core::format_shape(in1.shape()), core::format_shape(in2.shape()), reason);
}

}  // namespace

Span mode_span(Mode mode, int axis, std::int64_t in1_length, std::int64_t in2_length) {
  if (mode == Mode::full) return {axis, 0, in1_length + in2_length - 1};
  if (mode == Mode::same) return {axis, (in2_length - 1) / 2, in1_length};
  const auto [shorter, longer] = std::minmax(in1_length, in2_length);
  return {axis, shorter - 1, longer - shorter + 1};
}

void check_equal_dimensions(std::string_view function, const Array& in1, const Array& in2) {
  if (in1.ndim() != in2.ndim()) {
    refuse(function, in1, in2, "they must have equally many axes; see expand_dims");
  }
}

void check_nested(std::string_view function, const Array& in1, const Array& in2,
                  const std::vector<int>& axes) {
  const auto covers = [&](const Array& a, const Array& b) {
    return std::ranges::all_of(axes, [&](int axis) { return a.shape()[axis] >= b.shape()[axis]; });
  };
  if (!covers(in1, in2) && !covers(in2, in1)) {
    refuse(function, in1, in2,
           "in mode \"valid\" one must be at least as long as the other on every axis");
  }
}

std::vector<Span> check_linear(std::string_view function, const Array& in1, const Array& in2,
                               Mode mode) {
  check_equal_dimensions(function, in1, in2);
  if (in1.size() == 0 || in2.size() == 0) refuse(function, in1, in2, "neither may be empty");
  if (mode == Mode::valid) {
    check_nested(function, in1, in2, core::check_axes(function, in1.ndim(), {}));
  }
  std::vector<Span> spans;
  spans.reserve(in1.ndim());
  for (int axis = 0; axis < in1.ndim(); ++axis) {
    spans.push_back(mode_span(mode, axis, in1.shape()[axis], in2.shape()[axis]));
  }
  return spans;
}

}  // namespace cisoid::signal
