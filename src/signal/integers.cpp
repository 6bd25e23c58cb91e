// Exact convolution of integers, in double precision.
//
// Each operand is split into limbs, its digits in base 2^width, along a new first axis. Convolving
// along that axis too is long multiplication without the carries. The width is chosen, from types
// and shapes alone, so that every such sum rounds to the right whole number.
#include <algorithm>
#include <cmath>
#include <exception>
#include <stdexcept>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/formula.hpp"
#include "graph/nodes.hpp"
#include "signal/methods.hpp"

namespace cisoid::signal {
namespace {

// No value of the type has a magnitude over 2^bits.
int magnitude_bits(DType dtype) {
  return dtype == bool_ ? 1 : 8 * itemsize(dtype) - (is_unsigned(dtype) ? 0 : 1);
}

struct Limbs {
  int width;
  std::int64_t of_a;
  std::int64_t of_b;

  [[nodiscard]] std::int64_t of_result() const { return of_a + of_b - 1; }
};

Extents with_limb_axis(Extents extents, const Limbs& limbs) {
  for (Extent& extent : extents) ++extent.axis;
  if (limbs.of_a > 1 && limbs.of_b > 1) {
    extents.insert(extents.begin(), {0, 0, limbs.of_result(), limbs.of_a, limbs.of_b});
  }
  return extents;
}

// The fewest limbs that are exact. Those that suit a transform suit a direct sum too.
Limbs choose_limbs(int a_bits, int b_bits, const Extents& extents, Method method, Device device) {
  for (int width = std::min(std::max(a_bits, b_bits), 52);; --width) {
    const Limbs limbs{width, core::ceil_div(a_bits, width), core::ceil_div(b_bits, width)};
    const Extents all = with_limb_axis(extents, limbs);
    const double product = std::ldexp(1.0, std::min(a_bits, width) + std::min(b_bits, width));
    const bool is_exact = method == Method::direct ? product * term_count(all) <= 0x1p53
                                                   : product * fft_error_bound(all, device) < 0.5;
    if (is_exact || width == 1) return limbs;
  }
}

// x's limbs as float64, least first. The last one keeps the sign.
Array split(const Array& x, std::int64_t count, int width) {
  if (count == 1) return astype(expand_dims(x, 0), float64);
  Shape shape = x.shape();
  shape.insert(shape.begin(), count);
  const DType wide = x.dtype() == uint64 ? uint64 : int64;
  const Array limb = astype(graph::iota(shape, 0, int64, x.device()), wide);
  const Array shifted = right_shift(astype(x, wide), limb * width);
  const std::int64_t mask = (std::int64_t{1} << width) - 1;
  return astype(where(limb == count - 1, shifted, shifted & mask), float64);
}

}  // namespace

Array convolve_integers(std::string_view function, const Array& a, const Array& b,
                        const Extents& extents, Method method) {
  if (a.ndim() == max_ndim) {
    core::fail(function, "integer operands may have at most {} axes; squeeze them", max_ndim - 1);
  }
  const int a_bits = magnitude_bits(a.dtype());
  const int b_bits = magnitude_bits(b.dtype());
  const Limbs limbs = choose_limbs(a_bits, b_bits, extents, method, a.device());
  const Array sums = rint(convolve_floats(function, split(a, limbs.of_a, limbs.width),
                                          split(b, limbs.of_b, limbs.width),
                                          with_limb_axis(extents, limbs), method));

  // Horner's rule, twice. In int64 it is right modulo 2^64. In float64 it is exact up to 2^53, and
  // past that the later limbs are too small to cancel it, so its relative error stays tiny.
  Array estimate = sums[limbs.of_result() - 1];
  Array wrapped = astype(estimate, int64);
  for (std::int64_t limb = limbs.of_result() - 2; limb >= 0; --limb) {
    estimate = estimate * std::ldexp(1.0, limbs.width) + sums[limb];
    wrapped = left_shift(wrapped, limbs.width) + astype(sums[limb], int64);
  }
  if (std::ldexp(term_count(extents), a_bits + b_bits) >= 0x1p63) {
    graph::require(all(abs(estimate - astype(wrapped, float64)) < 0x1p63),
                   std::make_exception_ptr(std::overflow_error(fmt::format(
                       "{}: a result of these {} and {} operands does not fit in int64; convert "
                       "them to float64 with astype",
                       function, name(a.dtype()), name(b.dtype())))));
  }
  return wrapped;
}

}  // namespace cisoid::signal
