// The ways to compute a convolution. Each is called inside a formula, with operands that are not
// empty, of equal dimension and on one device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/convolution.hpp"

namespace cisoid::signal {

// A span that lies within mode `full`, with the operands' lengths on its axis. Both are 2 or more,
// and every sample of each counts towards some output.
struct Extent {
  int axis;
  std::int64_t start;
  std::int64_t length;
  std::int64_t a_length;
  std::int64_t b_length;

  // The shorter operand serves as the taps, which is decided axis by axis.
  [[nodiscard]] bool b_is_taps() const { return b_length <= a_length; }
  [[nodiscard]] std::int64_t taps() const { return std::min(a_length, b_length); }
  [[nodiscard]] std::int64_t samples() const { return std::max(a_length, b_length); }
};

using Extents = std::vector<Extent>;  // Their axes ascend.

// The most products that one output sums.
inline double term_count(const Extents& extents) {
  double terms = 1;
  for (const Extent& extent : extents) terms *= static_cast<double>(extent.taps());
  return terms;
}

// For floating-point operands of one precision.
Method fastest_method(const Array& a, const Array& b, const Extents& extents);
Array convolve_floats(std::string_view function, const Array& a, const Array& b,
                      const Extents& extents, Method method);
Array convolve_direct(std::string_view function, const Array& a, const Array& b,
                      const Extents& extents);
Array convolve_fft(const Array& a, const Array& b, const Extents& extents);

// No sample of a has a magnitude over 2^of_a, and likewise for b.
struct Magnitudes {
  int of_a;
  int of_b;
};

// From the types of integer operands. Called outside a formula, it may look at their values.
Magnitudes magnitudes(const Array& a, const Array& b);

// For integers and bools. The result is int64, and exact.
Array convolve_integers(std::string_view function, const Array& a, const Array& b,
                        const Magnitudes& bits, const Extents& extents, Method method);

// The points that convolve_fft transforms for one row of a batch, times the stages of a transform.
double fft_work(const Extents& extents, DType dtype, Device device);

// The most by which convolve_fft can miss in double precision, if no sample's magnitude passes 1.
double fft_error_bound(const Extents& extents, Device device);

}  // namespace cisoid::signal
