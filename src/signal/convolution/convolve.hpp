// Linear convolution with a chosen part of its output, for the functions that are built on it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/convolution.hpp"

namespace cisoid::signal {

// An axis to convolve along, and the outputs wanted on it, counted as in mode `full`. They may
// start before that mode's first and end after its last; such outputs are zero.
struct Span {
  int axis;  // Counted from the front.
  std::int64_t start;
  std::int64_t length;  // Not negative.
};

// y[k] = sum over i of a[i] * b[start + k - i] on each span's axis, as a new array.
//
// The spans' axes ascend. a and b have equal dimension, broadcast on the other axes, and may be
// empty. Types and devices are as <cisoid/convolution.hpp> says. Errors carry `function`'s name.
Array convolve_spans(std::string_view function, const Array& a, const Array& b,
                     const std::vector<Span>& spans, Method method = Method::automatic);

// To convolve_spans, `automatic` means the fastest method. This turns a user's `auto` into `direct`
// wherever floating-point operands can afford it, so that zeros stay zero and a NaN stays local.
Method resolve_auto(Method method, const Array& a, const Array& b, const std::vector<Span>& spans);

}  // namespace cisoid::signal
