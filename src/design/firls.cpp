// The amplitude is a sum of x[i] cos(pi f t[i]), or of sines, over the distances t[i] of the taps
// from the centre. A product of two such terms is half of cos(pi f (t[i] - t[j])) plus or minus
// cos(pi f (t[i] + t[j])), so the normal equations need only the weight's cosine moments at whole
// numbers. All integrals are in closed form.
#include "design/firls.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/solve.hpp"
#include "design/special.hpp"
#include "design/windows.hpp"
#include "platform/wide.hpp"

namespace cisoid::design {
namespace {

using Real = platform::Extended;
constexpr Real pi = std::numbers::pi_v<Real>;

// (sin(z) / z - cos(z)) / z, which cancels near 0 if it is taken as written.
Real spherical_bessel_j1(Real z) {
  if (z > 0.5) return (std::sin(z) / z - std::cos(z)) / z;
  Real sum = 0;
  Real term = z / 3;
  for (int k = 2; k <= 18; k += 2) {
    sum += term;
    term *= -z * z / (k * (k + 3));
  }
  return sum;
}

// The integral over a band of exp(i pi f t) times the line from `first` to `last`, for t >= 0.
std::complex<Real> line_transform(const Band& band, Real first, Real last, Real t) {
  const Real width = Real{band.stop} - band.start;
  const Real z = pi * t * width / 2;
  const std::complex<Real> about_centre(
      (first + last) / 2 * (z == 0 ? 1 : std::sin(z) / z),
      first == last ? 0 : (last - first) / 2 * spherical_bessel_j1(z));
  return std::polar(width, pi * t * (band.start + width / 2)) * about_centre;
}

// Integrals of 1 / (f / 2)^2 over a band, times each of these.
struct RelativeIntegrals {
  Real cosine_less_one;  // cos(pi f t) - 1
  Real sine;             // sin(pi f t)
  Real f_sine;           // f sin(pi f t)
};

RelativeIntegrals relative_integrals(const Band& band, Real t) {
  if (t == 0) return {};
  const Real rate = pi * t;
  const auto antiderivatives = [&](Real f) {
    const auto [si, ci] = trigonometric_integrals(rate * f);
    const Real half_sine = std::sin(rate * f / 2);
    return RelativeIntegrals{2 * half_sine * half_sine / f - rate * si,
                             rate * ci - std::sin(rate * f) / f, si};
  };
  const RelativeIntegrals low = antiderivatives(band.start);
  const RelativeIntegrals high = antiderivatives(band.stop);
  return {4 * (high.cosine_less_one - low.cosine_less_one), 4 * (high.sine - low.sine),
          4 * (high.f_sine - low.f_sine)};
}

// The integral of the weight times cos(pi f t). A relative band's lacks a huge constant, which odd
// symmetry would only subtract again.
Real weight_moment(const std::vector<Band>& bands, Real t) {
  core::poll_interrupt();
  Real sum = 0;
  for (const Band& band : bands) {
    sum += band.weight * (band.relative ? relative_integrals(band, t).cosine_less_one
                                        : line_transform(band, 1, 1, t).real());
  }
  return sum;
}

// The integral of the weight times the desired amplitude times the cosine or sine of pi f t.
Real desired_moment(const std::vector<Band>& bands, Real t, Symmetry symmetry) {
  core::poll_interrupt();
  Real sum = 0;
  for (const Band& band : bands) {
    const Real first = band.start_amplitude;
    const Real last = band.stop_amplitude;
    if (first == 0 && last == 0) continue;
    if (band.relative) {
      const Real slope = (last - first) / (Real{band.stop} - band.start);
      const RelativeIntegrals integrals = relative_integrals(band, t);
      sum +=
          band.weight * ((first - slope * band.start) * integrals.sine + slope * integrals.f_sine);
    } else {
      const std::complex<Real> transform = line_transform(band, first, last, t);
      sum += band.weight * (symmetry == Symmetry::even ? transform.real() : transform.imag());
    }
  }
  return sum;
}

// The bands that count, with weights of at most 1 so that no scale overflows.
std::vector<Band> weighed_bands(std::string_view function, std::vector<Band> bands) {
  std::erase_if(bands,
                [](const Band& band) { return band.start == band.stop || band.weight == 0; });
  if (bands.empty()) core::fail(function, "no band has both a width and a weight above 0");
  const double heaviest = std::ranges::max(bands, {}, &Band::weight).weight;
  for (Band& band : bands) band.weight /= heaviest;
  return bands;
}

}  // namespace

std::vector<Band> make_bands(std::string_view function, const std::vector<double>& edges,
                             const std::vector<double>& amplitudes,
                             const std::vector<double>& weights, double nyquist) {
  if (edges.empty() || edges.size() % 2 != 0) {
    core::fail(function, "there are {} band edges, but they must come in pairs", edges.size());
  }
  if (amplitudes.size() != edges.size()) {
    core::fail(function, "there are {} amplitudes for {} band edges; give one for each",
               amplitudes.size(), edges.size());
  }
  if (!weights.empty() && weights.size() != edges.size() / 2) {
    core::fail(function, "there are {} weights for {} bands; give one for each", weights.size(),
               edges.size() / 2);
  }
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (!(edges[i] >= 0 && edges[i] <= nyquist)) {
      core::fail(function, "band edge {} is outside 0 to {}, which is Nyquist", edges[i], nyquist);
    }
    if (i > 0 && edges[i] < edges[i - 1]) {
      core::fail(function, "band edge {} follows {}, but edges must not fall", edges[i],
                 edges[i - 1]);
    }
    if (!std::isfinite(amplitudes[i])) {
      core::fail(function, "an amplitude is {}, but must be finite", amplitudes[i]);
    }
  }
  std::vector<Band> bands;
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    const double weight = weights.empty() ? 1 : weights[i / 2];
    if (!std::isfinite(weight) || weight < 0) {
      core::fail(function, "a weight is {}, but must be finite and not negative", weight);
    }
    bands.push_back(
        {edges[i] / nyquist, edges[i + 1] / nyquist, amplitudes[i], amplitudes[i + 1], weight});
  }
  return bands;
}

bool is_seamless(const std::vector<Band>& bands) {
  const auto differ = [](const Band& a, const Band& b) {
    return a.stop != b.start || a.weight != b.weight;
  };
  return std::ranges::none_of(bands, &Band::relative) &&
         std::ranges::adjacent_find(bands, differ) == bands.end();
}

std::vector<double> firls(std::string_view function, std::int64_t numtaps,
                          const std::vector<Band>& bands, Symmetry symmetry) {
  check_length(function, "the number of taps", numtaps, 1);
  const std::vector<Band> weighed = weighed_bands(function, bands);
  // Under one weight on all of [0, 1] the terms are orthogonal, and each tap is its own moment.
  const bool orthogonal =
      is_seamless(weighed) && weighed.front().start == 0 && weighed.back().stop == 1;
  if (!orthogonal && numtaps > max_solved_taps) {
    core::fail(
        function,
        "{} taps are over the limit of {} for bands with gaps or unequal weights; use fewer, "
        "or firwin",
        numtaps, max_solved_taps);
  }

  // Unknown i stands for tap `first + i`, at t = (offset + 2 i) / 2, and for its mirror image.
  const int sign = symmetry == Symmetry::even ? 1 : -1;
  const std::int64_t first = symmetry == Symmetry::even ? numtaps / 2 : (numtaps + 1) / 2;
  const std::int64_t offset = 2 * first - (numtaps - 1);
  const auto desired = [&](std::int64_t i) {
    return desired_moment(weighed, static_cast<Real>(offset + 2 * i) / 2, symmetry);
  };
  std::vector<double> taps(numtaps);
  const auto set_pair = [&](std::int64_t i, double tap) {
    taps[numtaps - 1 - first - i] = sign * tap;
    taps[first + i] = tap;
  };
  const std::int64_t unknowns = numtaps - first;
  if (orthogonal) {
    for (std::int64_t i = 0; i < unknowns; ++i) set_pair(i, static_cast<double>(desired(i)));
    return taps;
  }

  std::vector<Real> moments(numtaps);
  for (std::int64_t t = 0; t < numtaps; ++t) moments[t] = weight_moment(weighed, t);
  std::vector<Real> targets(unknowns);
  for (std::int64_t i = 0; i < unknowns; ++i) targets[i] = desired(i);
  // Over all the taps, and not only their pairs, the equations are Toeplitz.
  std::vector<Real> mirrored(numtaps);
  for (std::int64_t i = 0; i < unknowns; ++i) {
    mirrored[numtaps - 1 - first - i] = sign * targets[i];
    mirrored[first + i] = targets[i];
  }
  if (auto solved = solve_toeplitz(moments, mirrored, sign)) return std::move(*solved);

  const std::vector<double> x = solve_semidefinite(
      [&](std::int64_t i, std::int64_t j) {
        return (moments[std::abs(i - j)] + sign * moments[offset + i + j]) / 2;
      },
      targets);
  for (std::int64_t i = 0; i < unknowns; ++i) set_pair(i, offset + i == 0 ? x[i] : x[i] / 2);
  return taps;
}

}  // namespace cisoid::design
