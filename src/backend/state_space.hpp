// A Recurrence's sections of order 1 or 2, in a state form that rounding does not upset.
//
// With poles near 1 or -1, SciPy's two states nearly cancel, and a small error in one grows a
// thousandfold before it fades. Here the state matrix is as near to normal as its poles allow, so
// an error never grows much faster than the signal. The output reads only the first state, which
// makes the change of basis depend on the poles alone: it exists even if a zero cancels a pole.
//
// Coefficient is double or std::complex<double>. Round each table once, when it is finished.
#pragma once

#include <array>
#include <complex>
#include <span>
#include <type_traits>
#include <vector>

#include "backend/matrix.hpp"
#include "platform/wide.hpp"

namespace cisoid::backend {

template <typename Coefficient>
using ExtendedOf = std::conditional_t<std::is_same_v<Coefficient, double>, platform::Extended,
                                      std::complex<platform::Extended>>;

// Turns its input u into v, and moves its state w on:
//   v = w[0] + direct u
//   w[0]' = s w[0] + g w[1] + input[0] u
//   w[1]' = e w[0] + s w[1] + input[1] u
// The poles are s +- sqrt(g e). At order 1, g, e, input[1] and w[1] are all zero.
template <typename Coefficient>
struct Section {
  using Wide = ExtendedOf<Coefficient>;

  Wide s;
  platform::Extended g;  // A power of two.
  Wide e;
  std::array<Wide, 2> input;
  Wide direct;
  platform::Extended scale = 1;  // v over SciPy's output of this section: a power of two.

  // Both are lower triangular, and listed as {m00, m10, m11}. At order 1, use only m00.
  // w = this times SciPy's z.
  [[nodiscard]] std::array<Wide, 3> from_direct_form() const {
    if (g == 0) return {scale, 0, 0};
    return {scale, s * (scale / g), scale / g};
  }
  // z = this times w.
  [[nodiscard]] std::array<Wide, 3> to_direct_form() const {
    return {1 / scale, -s / scale, g / scale};
  }
};

// `coefficients` is a Recurrence's buffer, and `order` is 1 or 2.
template <typename Coefficient>
std::vector<Section<Coefficient>> state_form(std::span<const Coefficient> coefficients, int order);

// Prepares sections for single precision. It scales each one's output, except the last's, so that
// white noise is no weaker there than at the input and far from overflowing, wherever the design
// put the gain. It returns an estimate of how much the later sections amplify the rounding errors
// of the signals between sections, relative to the output: 1 for one section, a few for most
// designs, and thousands for a high order.
template <typename Coefficient>
double balance(std::vector<Section<Coefficient>>& sections);

// A whole cascade as w' = a w + b u, v = c w + d u. State j of section k is number k * order + j,
// so `a` is block lower triangular. a.power(n) carries a state over n samples of silence.
template <typename Coefficient>
struct StateSpace {
  using Wide = ExtendedOf<Coefficient>;

  Matrix<Wide> a;
  std::vector<Wide> b;
  std::vector<Wide> c;
  Wide d;
};

template <typename Coefficient>
StateSpace<Coefficient> state_space(std::span<const Section<Coefficient>> sections, int order);

// The state that a unit impulse leaves after 0 to count - 1 further samples: element
// k * states + j is element j of a^k b. So the end state of `count` samples u, from rest, is the
// sum over k of row k times u[count - 1 - k].
template <typename Coefficient>
std::vector<ExtendedOf<Coefficient>> impulse_states(std::span<const Section<Coefficient>> sections,
                                                    int order, int count);

}  // namespace cisoid::backend
