#include "design/iir/prototypes.hpp"

#include <cmath>
#include <limits>

#include "core/check.hpp"
#include "design/iir/bessel.hpp"
#include "design/iir/elliptic.hpp"

namespace cisoid::design {
namespace {

// Sets the gain so that the response at 0 is `level`.
Factored with_level(Factored filter, Extended level) {
  Complex gain = level;
  for (const Complex& pole : filter.poles.values) gain *= -pole;
  for (const Complex& zero : filter.zeros.values) gain /= -zero;
  filter.gain = gain.real();
  return filter;
}

// An equiripple pass band of even order starts at the bottom of a ripple.
Extended equiripple_level(int order, Extended epsilon) {
  return order % 2 == 0 ? 1 / std::hypot(Extended{1}, epsilon) : 1;
}

// The poles on the left half of an ellipse with these semi-axes, from the top down.
Numbers on_ellipse(int order, Extended real_axis, Extended imaginary_axis) {
  Numbers poles{std::vector<Complex>(order), true};
  for (int i = 0; 2 * i < order; ++i) {
    const Extended angle = pi * (order - 1 - 2 * i) / (2 * order);
    poles.values[i] = {-real_axis * std::cos(angle), imaginary_axis * std::sin(angle)};
    poles.values[order - 1 - i] = std::conj(poles.values[i]);
  }
  return poles;
}

Numbers chebyshev_poles(int order, Extended epsilon) {
  const Extended spread = std::asinh(1 / epsilon) / order;
  return on_ellipse(order, std::sinh(spread), std::cosh(spread));
}

Factored chebyshev(int order, Extended epsilon) {
  return with_level({.poles = chebyshev_poles(order, epsilon)}, equiripple_level(order, epsilon));
}

Factored inverse_chebyshev(int order, Extended epsilon) {
  Factored filter{{{}, true}, chebyshev_poles(order, 1 / epsilon)};
  for (Complex& pole : filter.poles.values) pole = std::conj(pole) / std::norm(pole);
  for (const Complex& node : on_ellipse(order, 0, 1).values) {
    if (node.imag() != 0) filter.zeros.values.emplace_back(0, -1 / node.imag());
  }
  return with_level(std::move(filter), 1);
}

// With the selectivity k that the degree equation gives, the zeros are i / (k sn(u)) and the poles
// i sn(u + i v), for u at every other multiple of K / order.
Factored elliptic(std::string_view function, int order, double rp, double rs) {
  const Extended epsilon = ripple_factor(rp);
  Factored filter{{{}, true}, {{}, true}};
  if (order < 2) {
    filter.poles = chebyshev_poles(order, epsilon);
    return with_level(std::move(filter), equiripple_level(order, epsilon));
  }
  if (rs <= rp) core::fail(function, "rs is {} dB, but must be more than rp, which is {}", rs, rp);
  const Modulus discrimination = make_modulus(epsilon / ripple_factor(rs));
  const Modulus selectivity = modulus_of_ratio(period_ratio(discrimination) / order);
  if (!(selectivity.complement >= std::numeric_limits<double>::min())) {
    core::fail(function, "at order {} the transition has no width; lower the order or raise rs",
               order);
  }
  // v / K' is the incomplete integral up to atan(1 / epsilon), over the complete one.
  const Extended square = epsilon * epsilon;
  const Extended fraction =
      carlson_rf(square, square + discrimination.k * discrimination.k, square + 1) /
      quarter_period(discrimination.swapped());
  const Jacobi v = jacobi(fraction, selectivity.swapped());

  for (int step = 1 - order % 2; step < order; step += 2) {
    const Jacobi u = jacobi(static_cast<Extended>(step) / order, selectivity);
    const Extended divisor = v.cn * v.cn + std::pow(selectivity.k * u.sn * v.sn, 2);
    filter.poles.values.push_back(-Complex(u.cn * u.dn * v.sn * v.cn, u.sn * v.dn) / divisor);
    if (step > 0) filter.zeros.values.emplace_back(0, 1 / (selectivity.k * u.sn));
  }
  for (std::vector<Complex>* roots : {&filter.zeros.values, &filter.poles.values}) {
    for (const Complex& root : std::vector(*roots)) {
      if (root.imag() != 0) roots->push_back(std::conj(root));
    }
  }
  return with_level(std::move(filter), equiripple_level(order, epsilon));
}

}  // namespace

Extended ripple_factor(Extended decibels) {
  return std::sqrt(std::expm1(decibels * std::numbers::ln10_v<Extended> / 10));
}

void check_decibels(std::string_view function, std::string_view argument, double decibels) {
  if (!(decibels > 0 && decibels <= 6000)) {
    core::fail(function, "{} should be larger than 0.0 and at most 6000 dB, but is {}", argument,
               decibels);
  }
}

Factored prototype(std::string_view function, std::int64_t order, const IirfilterOptions& options) {
  if (order < 0 || order > max_iir_order) {
    core::fail(function, "the order is {}, but must be from 0 to {}", order, max_iir_order);
  }
  const auto n = static_cast<int>(order);
  const auto needed = [&](std::string_view argument, const std::optional<double>& decibels) {
    if (!decibels) core::fail(function, "{} needs {}, in dB", options.ftype.name(), argument);
    check_decibels(function, argument, *decibels);
    return *decibels;
  };
  switch (static_cast<IirFamily>(options.ftype)) {
    case IirFamily::butter: return {.poles = on_ellipse(n, 1, 1)};
    case IirFamily::cheby1: return chebyshev(n, ripple_factor(needed("rp", options.rp)));
    case IirFamily::cheby2: return inverse_chebyshev(n, ripple_factor(needed("rs", options.rs)));
    case IirFamily::bessel: return with_level({.poles = {bessel_poles(n, options.norm), true}}, 1);
    case IirFamily::ellip: break;
  }
  const double rp = needed("rp", options.rp);
  return elliptic(function, n, rp, needed("rs", options.rs));
}

}  // namespace cisoid::design
