#include "design/iir/orders.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/check.hpp"
#include "design/iir/elliptic.hpp"
#include "design/iir/prototypes.hpp"
#include "design/windows.hpp"

namespace cisoid::design {
namespace {

BandType check_edges(std::string_view function, const Specification& wanted) {
  const std::vector<Extended>& pass = wanted.pass;
  const std::vector<Extended>& stop = wanted.stop;
  if (pass.size() != stop.size()) {
    core::fail(function, "wp and ws must have the same shape, but have {} and {} edges",
               pass.size(), stop.size());
  }
  if (pass.size() == 1) {
    if (pass[0] == stop[0]) core::fail(function, "wp equals ws; leave a transition between them");
    return pass[0] < stop[0] ? BandType::lowpass : BandType::highpass;
  }
  const auto inside = [](const auto& inner, const auto& outer) {
    return outer[0] < inner[0] && inner[0] < inner[1] && inner[1] < outer[1];
  };
  if (inside(pass, stop)) return BandType::bandpass;
  if (inside(stop, pass)) return BandType::bandstop;
  core::fail(function,
             "the edges must rise, with passband strictly inside stopband or the other way round");
}

// The frequency of the low-pass prototype that goes to w, when 1 goes to the pass band's edges.
Extended to_prototype(BandType type, const std::vector<Extended>& pass, Extended w) {
  const Extended ratio =
      pass.size() == 1 ? w / pass[0] : std::abs(w - pass[0] * pass[1] / w) / (pass[1] - pass[0]);
  return type == BandType::lowpass || type == BandType::bandpass ? ratio : 1 / ratio;
}

std::vector<Extended> from_prototype(BandType type, const std::vector<Extended>& pass, Extended w) {
  const Extended ratio = type == BandType::lowpass || type == BandType::bandpass ? w : 1 / w;
  if (pass.size() == 1) return {pass[0] * ratio};
  const Extended half_width = (pass[1] - pass[0]) * ratio / 2;
  const Extended upper = half_width + std::sqrt(half_width * half_width + pass[0] * pass[1]);
  return {pass[0] * pass[1] / upper, upper};
}

// The order, not yet whole, at which the ripple factor grows by `rise` from 1 to `edge`.
Extended exact_order(IirFamily family, Extended edge, Extended rise) {
  if (std::isinf(edge) || rise == 1) return 0;
  if (!(edge > 1)) return std::numeric_limits<Extended>::infinity();
  if (family == IirFamily::butter) return std::log(rise) / std::log(edge);
  if (family != IirFamily::ellip) return std::acosh(rise) / std::acosh(edge);
  return period_ratio(make_modulus(1 / rise)) / period_ratio(make_modulus(1 / edge));
}

}  // namespace

void check_losses(std::string_view function, double gpass, double gstop) {
  check_decibels(function, "gpass", gpass);
  check_decibels(function, "gstop", gstop);
  if (gpass > gstop) {
    core::fail(function, "gpass should be smaller than gstop, but they are {} and {} dB", gpass,
               gstop);
  }
}

Warping::Warping(std::string_view function, bool analog, std::optional<double> fs)
    : function_(function) {
  if (analog && fs) core::fail(function, "an analog filter has no fs; give its edges in rad/s");
  if (analog) return;
  fs_ = fs.value_or(2);
  check_positive(function, "fs", *fs_);
}

std::vector<Extended> Warping::edges(std::string_view argument, const OptionalList<double>& given,
                                     bool allow_ends) const {
  const std::size_t count = given.has_value() ? given.value().size() : 0;
  if (count != 1 && count != 2) {
    core::fail(function_, "{} has {} frequencies, but must have 1 or 2", argument, count);
  }
  std::vector<Extended> warped;
  for (const double edge : given.value()) {
    if (!std::isfinite(edge) || edge < 0 || (edge == 0 && !allow_ends)) {
      core::fail(function_, "{} has {}, but must be greater than 0, and finite", argument, edge);
    }
    if (fs_ && (2 * edge > *fs_ || (2 * edge == *fs_ && !allow_ends))) {
      core::fail(function_, "{} has {}, but must be less than fs/2, which is {}{}", argument, edge,
                 *fs_ / 2, *fs_ == 2 ? "; for a frequency in hertz, give fs" : "");
    }
    // The ratio is rounded to double, so that a caller who divides by fs / 2 gets the same bits.
    warped.push_back(fs_ ? std::abs(std::tan(pi * (edge / *fs_))) : edge);
  }
  return warped;
}

double Warping::unwarp(Extended frequency) const {
  return static_cast<double>(fs_ ? std::atan(frequency) / pi * *fs_ : frequency);
}

LeastOrder least_order(std::string_view function, IirFamily family, Specification wanted) {
  const BandType type = check_edges(function, wanted);
  auto& [pass, stop, gpass, gstop] = wanted;
  if (type == BandType::bandstop) {
    // A pass band may be wider than asked. The order is least when both pairs have one centre.
    const Extended product = stop[0] * stop[1];
    pass = {std::max(pass[0], product / pass[1]), std::min(pass[1], product / pass[0])};
  }
  const Extended edge =
      std::min(to_prototype(type, pass, stop.front()), to_prototype(type, pass, stop.back()));
  const Extended epsilon = ripple_factor(gpass);
  const Extended rise = ripple_factor(gstop) / epsilon;
  const Extended order = std::ceil(exact_order(family, edge, rise));
  if (!(order <= core::max_elements)) {
    core::fail(function, "no order meets so narrow a transition; move wp and ws apart");
  }

  // What the order has to spare goes to the stop band.
  Extended natural = 1;
  if (order > 0 && family == IirFamily::butter) natural = std::pow(epsilon, -1 / order);
  if (order > 0 && family == IirFamily::cheby2) natural = std::cosh(std::acosh(rise) / order);
  return {static_cast<std::int64_t>(order), type, from_prototype(type, pass, natural)};
}

}  // namespace cisoid::design
