// Exact convolution of integers, in double precision.
//
// Each operand is split into limbs, its digits in a base that is a power of two. As in long
// multiplication, each limb of one is convolved with each limb of the other. The limbs are narrow
// enough that every such sum rounds to the right whole number.
#include <algorithm>
#include <cmath>
#include <exception>
#include <stdexcept>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "signal/convolution/methods.hpp"

namespace cisoid::signal {
namespace {

int bits_of(DType dtype) {
  return dtype == bool_ ? 1 : 8 * itemsize(dtype) - (is_unsigned(dtype) ? 0 : 1);
}

bool may_overflow(const Magnitudes& bits, double terms) {
  return std::ldexp(terms, bits.of_a + bits.of_b) >= 0x1p63;
}

struct Limbs {
  int count;
  int width;  // In bits.
};

struct Split {
  Limbs a;
  Limbs b;

  [[nodiscard]] int pairs() const { return a.count * b.count; }
};

// The fewest pairs of limbs that are exact, if a pair's sum misses by `error` times the largest
// product. The sums of all pairs must add up exactly too.
Split choose_split(const Magnitudes& bits, double terms, double error) {
  const auto limbs = [](int total, int count) {
    return Limbs{count, static_cast<int>(core::ceil_div(total, count))};
  };
  Split best{limbs(bits.of_a, bits.of_a), limbs(bits.of_b, bits.of_b)};
  for (int of_a = 1; of_a <= bits.of_a; ++of_a) {
    for (int of_b = 1; of_b <= bits.of_b && of_a * of_b < best.pairs(); ++of_b) {
      const Split split{limbs(bits.of_a, of_a), limbs(bits.of_b, of_b)};
      const double product = std::ldexp(1.0, split.a.width + split.b.width);
      if (product * terms * split.pairs() <= 0x1p53 && product * error < 0.5) best = split;
    }
  }
  return best;
}

// As float64. The last limb keeps the sign.
Array limb_of(const Array& x, const Limbs& limbs, int number) {
  if (limbs.count == 1) return astype(x, float64);
  const Array shifted =
      right_shift(x.dtype() == uint64 ? x : astype(x, int64), number * limbs.width);
  const std::int64_t mask = (std::int64_t{1} << limbs.width) - 1;
  return astype(number == limbs.count - 1 ? shifted : shifted & mask, float64);
}

}  // namespace

Magnitudes magnitudes(const Array& a, const Array& b) {
  const Magnitudes by_type{bits_of(a.dtype()), bits_of(b.dtype())};
  const auto terms = static_cast<double>(std::min(a.size(), b.size()));
  // Where the types allow an overflow, the call would wait for the device anyway.
  if (graph::is_tracing() || !may_overflow(by_type, terms)) return by_type;
  const auto measured = [](const Array& x) {
    const Array largest = graph::formula([&] { return max(abs(astype(x, float64))); });
    int bits = 0;
    std::frexp(largest.item<double>(), &bits);
    return std::clamp(bits, 1, bits_of(x.dtype()));
  };
  return {measured(a), measured(b)};
}

Array convolve_integers(std::string_view function, const Array& a, const Array& b,
                        const Magnitudes& bits, const Extents& extents, Method method) {
  constexpr double terms_worth_a_transform = 64;
  const double terms = term_count(extents);
  Split split = choose_split(bits, terms, 0);
  if (method != Method::direct) {
    const Split narrower = choose_split(bits, terms, fft_error_bound(extents, a.device()));
    if (method == Method::automatic &&
        terms * split.pairs() <= terms_worth_a_transform * narrower.pairs()) {
      method = Method::direct;
    } else {
      split = narrower;
    }
  }

  std::vector<std::pair<int, int>> pairs;
  for (int i = 0; i < split.a.count; ++i) {
    for (int j = 0; j < split.b.count; ++j) pairs.emplace_back(i, j);
  }
  const auto shift_of = [&](const std::pair<int, int>& pair) {
    return pair.first * split.a.width + pair.second * split.b.width;
  };
  std::ranges::sort(pairs, std::greater(), shift_of);

  // Horner's rule, twice. In int64 it is right modulo 2^64. In float64 it is exact up to 2^53, and
  // past that the later pairs are too small to cancel it, so its relative error stays tiny.
  Array wrapped;
  Array estimate;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Array rounded = convolve_floats(function, limb_of(a, split.a, pairs[k].first),
                                          limb_of(b, split.b, pairs[k].second), extents, method);
    const Array sums = method == Method::direct ? rounded : rint(rounded);
    const int step = k == 0 ? 0 : shift_of(pairs[k - 1]) - shift_of(pairs[k]);
    wrapped = k == 0 ? astype(sums, int64) : left_shift(wrapped, step) + astype(sums, int64);
    estimate = k == 0 ? sums : estimate * std::ldexp(1.0, step) + sums;
  }
  if (may_overflow(bits, terms)) {
    graph::require(all(abs(estimate - astype(wrapped, float64)) < 0x1p63),
                   std::make_exception_ptr(std::overflow_error(fmt::format(
                       "{}: a result of these {} and {} operands does not fit in int64; convert "
                       "them to float64 with astype",
                       function, name(a.dtype()), name(b.dtype())))));
  }
  return wrapped;
}

}  // namespace cisoid::signal
