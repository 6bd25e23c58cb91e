// A linear-phase filter's amplitude is a polynomial in cos(omega), times a factor that its symmetry
// forces on it: 1, cos(omega / 2), sin(omega) or sin(omega / 2). Dividing that out leaves a problem
// of approximation by a polynomial.
#include "design/remez/remez.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "design/remez/exchange.hpp"

namespace cisoid::design {
namespace {

struct Phase {
  bool antisymmetric;
  bool odd_length;

  // At f cycles a sample.
  [[nodiscard]] double factor(double f) const {
    const double half = std::numbers::pi * f;
    if (antisymmetric) return std::sin(odd_length ? 2 * half : half);
    return odd_length ? 1 : std::cos(half);
  }

  // The filter whose amplitude is the factor.
  [[nodiscard]] std::vector<double> taps() const {
    if (antisymmetric) return odd_length ? std::vector{0.5, 0.0, -0.5} : std::vector{0.5, -0.5};
    return odd_length ? std::vector{1.0} : std::vector{0.5, 0.5};
  }
};

// The grid of the published program, so that the taps are those of its descendants: equal steps
// from each band's start, the last of them moved to its end, and no point where the factor is 0.
Grid make_grid(const std::vector<Band>& bands, Phase phase, bool differentiator, double step) {
  const double lowest = phase.antisymmetric ? step : 0;
  const double highest = phase.antisymmetric == phase.odd_length ? 0.5 - step : 0.5;
  Grid grid;
  for (const Band& band : bands) {
    const std::size_t first = grid.x.size();
    const double stop = band.stop / 2;
    const auto add = [&](double f) {
      const double x = std::cos(2 * std::numbers::pi * f);
      if (f < lowest || f > highest || (!grid.x.empty() && x >= grid.x.back())) return;
      // A differentiator's error is relative, except in a stop band.
      const bool relative = differentiator && std::abs(band.start_amplitude) >= 1e-4;
      const double factor = phase.factor(f);
      grid.x.push_back(x);
      grid.desired.push_back(band.start_amplitude * (differentiator ? f : 1) / factor);
      grid.weight.push_back(band.weight / (relative ? f : 1) * factor);
    };
    double f = std::max(band.start / 2, lowest);
    while (f + step <= stop) add(std::exchange(f, f + step));
    add(stop);
    if (grid.x.size() > first) grid.edges.insert(grid.edges.end(), {first, grid.x.size() - 1});
  }
  return grid;
}

// The widest range that no band covers, as shares of the Nyquist frequency.
std::pair<double, double> widest_gap(const std::vector<Band>& bands) {
  std::pair widest(bands.back().stop, 1.0);
  double start = 0;
  for (const Band& band : bands) {
    if (band.start - start > widest.second - widest.first) widest = {start, band.start};
    start = band.stop;
  }
  return widest;
}

}  // namespace

std::vector<double> remez(std::int64_t numtaps, const std::vector<Band>& bands,
                          const RemezOptions& options) {
  const Phase phase{options.type != RemezType::bandpass, numtaps % 2 == 1};
  const std::vector<double> factor = phase.taps();
  const std::int64_t terms = (numtaps - std::ssize(factor)) / 2 + 1;
  const Grid grid = make_grid(bands, phase, options.type == RemezType::differentiator,
                              0.5 / static_cast<double>(options.grid_density * terms));
  if (std::ssize(grid.x) <= terms) {
    core::fail("remez",
               "the bands hold {} points of the grid, but {} taps need {}; widen them or raise "
               "grid_density",
               grid.x.size(), numtaps, terms + 1);
  }
  const Minimax fit = minimax(grid, terms, options.maxiter);
  const auto [start, stop] = widest_gap(bands);
  const auto advice = fmt::format(
      "no band covers {:g} to {:g}, so narrow that gap, use fewer taps or raise maxiter",
      start * options.fs / 2, stop * options.fs / 2);
  if (!(fit.error <= 1.001 * largest_weighted_value(grid))) {
    core::fail("remez", "the filter found is worse than taps of zero; {}", advice);
  }
  if (fit.error > 1.1 * fit.least_error) {
    warn({fmt::format("remez: the ripples are not equal, and reach {:.2g} where {:.2g} may be "
                      "possible; {}",
                      fit.error, fit.least_error, advice),
          Warning::Subject::result});
  }

  std::vector<double> taps(numtaps);
  for (std::int64_t k = 0; k < (numtaps + 1) / 2; ++k) {
    for (std::int64_t j = 0; j < std::ssize(factor); ++j) {
      const std::int64_t term = std::abs(k - j - (terms - 1));
      if (term >= std::ssize(fit.coefficients)) continue;
      taps[k] += factor[j] * fit.coefficients[term] * (term == 0 ? 1 : 0.5);
    }
    if (2 * k + 1 < numtaps) taps[numtaps - 1 - k] = phase.antisymmetric ? 0 - taps[k] : taps[k];
  }
  return taps;
}

}  // namespace cisoid::design
