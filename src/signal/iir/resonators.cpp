// Filters whose coefficients have closed forms: notches, peaks, combs and the gammatone.
#include <algorithm>
#include <cmath>
#include <type_traits>

#include "cisoid/iir_design.hpp"
#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/iir/roots.hpp"
#include "design/windows.hpp"
#include "signal/iir/forms.hpp"

namespace cisoid {
namespace {

using design::Complex;
using design::Extended;
using design::Numbers;
using design::pi;

constexpr std::int64_t max_taps = std::int64_t{1} << 24;

void check_frequency(std::string_view function, std::string_view argument, double frequency,
                     double fs, bool allow_ends = false) {
  design::check_positive(function, "fs", fs);
  if (!(allow_ends ? frequency >= 0 && frequency <= fs / 2 : frequency > 0 && frequency < fs / 2)) {
    core::fail(function, "{} must be between 0 and fs / 2, which is {}, but is {}", argument,
               fs / 2, frequency);
  }
}

// A notch is half the sum of 1 and an all-pass filter, and a peak is half their difference. With
// t = tan(half the width in radians), their gains are 1 / (1 + t) and t / (1 + t).
struct Shares {
  Extended notch;
  Extended peak;
};

Shares shares(Extended half_width) {
  const Extended t = std::tan(half_width);
  return {1 / (1 + t), t / (1 + t)};
}

template <FilterForm Form>
Form resonator(std::string_view function, CombType type, double w0, double q,
               const NotchOptions& options) {
  const signal::FormWriter writer(function, options.dtype, options.device);
  check_frequency(function, "w0", w0, options.fs, true);
  design::check_positive(function, "Q", q);
  if (w0 / q >= options.fs / 2) {
    core::fail(function, "the width w0 / Q is {}, but must be under fs / 2; raise Q", w0 / q);
  }
  const Extended angle = 2 * pi * w0 / options.fs;
  const auto [notch, peak] = shares(angle / q / 2);
  const Extended middle = -2 * notch * std::cos(angle);
  Numbers b = type == CombType::notch ? Numbers{{notch, middle, notch}} : Numbers{{peak, 0, -peak}};
  const Numbers a{{1, middle, notch - peak}};
  if constexpr (std::is_same_v<Form, Ba>) {
    return writer.ba(design::Rational{b, a});
  } else if constexpr (std::is_same_v<Form, Zpk>) {
    return writer.zpk({find_roots(function, b), find_roots(function, a), b.values[0]});
  } else {
    for (const auto& value : a.values) b.values.push_back(value);
    return {writer.numbers(b, {1, 6})};
  }
}

// t^(order - 1) exp(-decay t) cos(angle t), with t in samples.
std::vector<double> sampled_gammatone(double angle, double decay, const GammatoneOptions& options) {
  const std::int64_t order = options.order.value_or(4);
  if (order < 1 || order > 24) core::fail("gammatone", "order is {}, but must be 1 to 24", order);
  const double taps = options.numtaps ? static_cast<double>(*options.numtaps)
                                      : std::max(std::floor(options.fs * 0.015), 15.0);
  if (taps < 1 || taps > max_taps) {
    core::fail("gammatone", "numtaps is {}, but must be from 1 to 2^24", taps);
  }
  const double scale = 2 * decay / std::tgamma(order);
  std::vector<double> b(static_cast<std::size_t>(taps));
  for (std::int64_t k = 0; k < std::ssize(b); ++k) {
    core::poll_interrupt(k);
    const auto t = static_cast<double>(k);
    double envelope = scale * std::exp(-decay * t);
    for (std::int64_t power = 1; power < order; ++power) envelope *= decay * t;
    b[k] = envelope * std::cos(angle * t);
  }
  return b;
}

// The real part of the filter with a fourfold complex pole, scaled to a gain of 1 at its centre.
design::Rational recursive_gammatone(Extended angle, Extended decay) {
  const Complex pole = std::polar(std::exp(-decay), angle);
  const Complex mirror = std::conj(pole);
  const Complex delay = std::polar(Extended{1}, -angle);
  const auto factor = [&](Complex root) { return std::pow(Extended{1} - root * delay, -4); };
  Numbers b =
      design::from_roots({{pole, pole, pole, pole}}, 2 / std::abs(factor(pole) + factor(mirror)));
  b.is_complex = false;
  return {b, design::from_roots({{pole, mirror, pole, mirror, pole, mirror, pole, mirror}})};
}

}  // namespace

// A template's definition does not inherit its declaration's visibility.
#pragma GCC visibility push(default)
template <typename Form>
Form iirnotch(double w0, double Q, const NotchOptions& options) {
  return resonator<Form>("iirnotch", CombType::notch, w0, Q, options);
}

template <typename Form>
Form iirpeak(double w0, double Q, const NotchOptions& options) {
  return resonator<Form>("iirpeak", CombType::peak, w0, Q, options);
}

template Sos iirnotch(double, double, const NotchOptions&);
template Ba iirnotch(double, double, const NotchOptions&);
template Zpk iirnotch(double, double, const NotchOptions&);
template Sos iirpeak(double, double, const NotchOptions&);
template Ba iirpeak(double, double, const NotchOptions&);
template Zpk iirpeak(double, double, const NotchOptions&);
#pragma GCC visibility pop

Ba iircomb(double w0, double Q, const IircombOptions& options) {
  const signal::FormWriter writer("iircomb", options.dtype, options.device);
  check_frequency("iircomb", "w0", w0, options.fs);
  if (!(Q > 1) || std::isinf(Q)) {
    core::fail("iircomb", "Q is {}, but must be finite and above 1, or the teeth would overlap", Q);
  }
  const double order = std::round(options.fs / w0);
  if (order > max_taps) {
    core::fail("iircomb", "the order fs / w0 is {}, but the limit is 2^24; raise w0", order);
  }
  if (std::abs(w0 - options.fs / order) > 1e-14 * options.fs) {
    core::fail("iircomb", "fs must be divisible by w0, but their ratio is {}; the nearest w0 is {}",
               options.fs / w0, options.fs / order);
  }
  // A first-order low-pass or high-pass filter, with z^order in place of z.
  const auto [notch, peak] = shares(pi / 2 / Q);
  const bool is_notch = options.ftype == CombType::notch;
  const Extended sign = options.pass_zero ? 1 : -1;
  std::vector<double> p(static_cast<std::size_t>(order) + 1);
  const auto spread = [&](Extended first, Extended last) {
    p.front() = static_cast<double>(first);
    p.back() = static_cast<double>(last);
    return writer.reals(p);
  };
  const Extended gain = is_notch ? notch : peak;
  return {spread(gain, sign * gain), spread(1, (is_notch ? sign : -sign) * (notch - peak))};
}

Ba gammatone(double freq, Choice<GammatoneType> ftype, const GammatoneOptions& options) {
  const signal::FormWriter writer("gammatone", options.dtype, options.device);
  check_frequency("gammatone", "freq", freq, options.fs);
  // Glasberg and Moore's equivalent rectangular bandwidth, and Patterson's factor for order 4.
  const double bandwidth = 1.019 * (freq / 9.26449 + 24.7);
  const double radians = 2 * std::numbers::pi / options.fs;
  if (ftype == GammatoneType::fir) {
    return {writer.reals(sampled_gammatone(freq * radians, bandwidth * radians, options)),
            writer.reals({1})};
  }
  if (options.order || options.numtaps) {
    warn({"gammatone: order and numtaps are ignored, as only an FIR filter has them"});
  }
  const Ba filter = writer.ba(recursive_gammatone(freq * radians, bandwidth * radians));
  signal::warn_if_unstable("gammatone", filter);
  return filter;
}

}  // namespace cisoid
