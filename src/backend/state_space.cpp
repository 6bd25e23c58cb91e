#include "backend/state_space.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cisoid::backend {
namespace {

using platform::Extended;
using Complex = std::complex<double>;

// The largest power of two that is not above x, or 1 if there is none.
Extended power_of_two(Extended x) {
  return std::isnormal(x) ? std::ldexp(Extended{1}, std::ilogb(x)) : 1;
}

// Points on the unit circle, each with its share of the circle. They crowd around the poles.
struct Quadrature {
  std::vector<Complex> points;
  std::vector<double> weights;
};

template <typename Coefficient>
Quadrature quadrature(const std::vector<Section<Coefficient>>& sections) {
  constexpr double pi = std::numbers::pi;
  constexpr bool is_real = std::is_same_v<Coefficient, double>;  // Then half the circle will do.
  constexpr double start = is_real ? 0 : -pi;
  std::vector<double> angles(8);
  for (int k = 0; k < 8; ++k) angles[k] = start + (pi - start) * (k + 0.5) / 8;
  // A sample of the poles keeps the work in proportion to the number of sections.
  for (std::size_t k = 0; k < sections.size(); k += 1 + sections.size() / 64) {
    const Complex centre(sections[k].s);
    const Complex half_gap = std::sqrt(Complex(sections[k].g * sections[k].e));
    for (const Complex pole : {centre + half_gap, centre - half_gap}) {
      const double angle = std::arg(pole);
      if (!std::isfinite(angle) || (is_real && pole.imag() < 0)) continue;
      double distance = std::max(1e-6, std::abs(1 - std::abs(pole))) / 2;
      while (distance < 0.4) {
        for (const double beside : {angle - distance, angle + distance}) {
          const double wrapped = std::remainder(beside, 2 * pi);
          angles.push_back(is_real ? std::abs(wrapped) : wrapped);
        }
        distance *= 3;
      }
    }
  }
  std::ranges::sort(angles);
  Quadrature result;
  double edge = start;
  for (std::size_t k = 0; k < angles.size(); ++k) {
    const double next = k + 1 < angles.size() ? (angles[k] + angles[k + 1]) / 2 : pi;
    result.points.push_back(std::polar(1.0, angles[k]));
    result.weights.push_back((next - edge) / (pi - start));
    edge = next;
  }
  return result;
}

// Passes a spectrum of powers whose sum is 1 through a section, and brings the sum back to 1.
// Returns the gain in amplitude.
template <typename Coefficient>
Extended pass(const Section<Coefficient>& section, const std::vector<Complex>& points,
              std::vector<double>& powers) {
  const Extended unit = power_of_two(std::abs(section.direct) + std::abs(section.input[0]) +
                                     std::abs(section.g * section.input[1]));
  const Coefficient s(section.s);
  const Coefficient gap(section.g * section.e);
  const Coefficient direct(section.direct / unit);
  const Coefficient first(section.input[0] / unit);
  const Coefficient second(section.g * section.input[1] / unit);
  double sum = 0;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Complex z = points[k] - s;
    const Complex below = z * z - gap;
    powers[k] *= std::norm(direct * below + first * z + second) / (std::norm(below) + 1e-30);
    sum += powers[k];
  }
  if (!std::isnormal(sum)) return 1;
  for (double& power : powers) power /= sum;
  return unit * std::sqrt(sum);
}

}  // namespace

template <typename Coefficient>
std::vector<Section<Coefficient>> state_form(std::span<const Coefficient> coefficients, int order) {
  using Wide = ExtendedOf<Coefficient>;
  const std::size_t terms = order + 1;
  std::vector<Section<Coefficient>> sections;
  sections.reserve(coefficients.size() / (2 * terms));
  for (std::size_t at = 0; at < coefficients.size(); at += 2 * terms) {
    const auto term = [&](std::size_t k) {
      const Coefficient leading = coefficients[at + terms];
      const Wide value(coefficients[at + k]);
      return leading == 1.0 ? value : value / Wide(leading);
    };
    const Wide direct = term(0);
    const Wide a1 = term(terms + 1);
    const Wide first = term(1) - a1 * direct;
    if (order == 1) {
      sections.push_back({-a1, 0, 0, {first, 0}, direct});
      continue;
    }
    const Wide a2 = term(terms + 2);
    const Wide s = -a1 / Extended{2};
    const Wide gap = s * s - a2;  // The square of half the distance between the poles.
    // The floor is for a double pole on the circle.
    const Extended g = power_of_two(
        std::max({std::sqrt(std::abs(gap)), std::abs(1 - std::abs(s)), Extended{0x1p-24}}));
    sections.push_back({s, g, gap / g, {first, (term(2) - a2 * direct + s * first) / g}, direct});
  }
  return sections;
}

template <typename Coefficient>
double balance(std::vector<Section<Coefficient>>& sections) {
  const std::size_t count = sections.size();
  if (count == 1) return 1;
  const auto [points, weights] = quadrature(sections);
  // The gains on white noise of the sections up to each one, and of those after it.
  std::vector<Extended> before(count);
  std::vector<Extended> after(count, 1);
  std::vector<double> powers = weights;
  for (std::size_t k = 0; k < count; ++k) {
    before[k] = (k == 0 ? 1 : before[k - 1]) * pass(sections[k], points, powers);
  }
  powers = weights;
  for (std::size_t k = count - 1; k > 0; --k) {
    after[k - 1] = after[k] * pass(sections[k], points, powers);
  }

  Extended variance = 0;
  Extended input_scale = 1;
  for (std::size_t k = 0; k < count; ++k) {
    const Extended share = before[k] * after[k] / before.back();
    variance += share * share;
    Section<Coefficient>& section = sections[k];
    const Extended gain = power_of_two(before[k]);
    section.scale = k + 1 == count ? 1 : std::clamp<Extended>(gain, 1, 0x1p20) / gain;
    for (auto* term : {&section.direct, &section.input[0], &section.input[1]}) {
      *term *= section.scale / input_scale;
    }
    input_scale = section.scale;
  }
  return static_cast<double>(std::sqrt(variance));
}

template <typename Coefficient>
StateSpace<Coefficient> state_space(std::span<const Section<Coefficient>> sections, int order) {
  using Wide = ExtendedOf<Coefficient>;
  const int states = static_cast<int>(sections.size()) * order;
  // As each section is added, c and d describe its input.
  StateSpace<Coefficient> all = {Matrix<Wide>(states), std::vector<Wide>(states),
                                 std::vector<Wide>(states), 1};
  int first = 0;
  for (const Section<Coefficient>& section : sections) {
    for (int j = 0; j < order; ++j) {
      for (int k = 0; k < first; ++k) all.a(first + j, k) = section.input[j] * all.c[k];
      all.a(first + j, first + j) = section.s;
      all.b[first + j] = section.input[j] * all.d;
    }
    if (order == 2) {
      all.a(first, first + 1) = section.g;
      all.a(first + 1, first) = section.e;
    }
    for (int k = 0; k < first; ++k) all.c[k] *= section.direct;
    all.c[first] = 1;
    all.d *= section.direct;
    first += order;
  }
  return all;
}

template <typename Coefficient>
std::vector<ExtendedOf<Coefficient>> impulse_states(std::span<const Section<Coefficient>> sections,
                                                    int order, int count) {
  using Wide = ExtendedOf<Coefficient>;
  std::vector<Wide> table;
  table.reserve(count * sections.size() * order);
  std::vector<std::array<Wide, 2>> states(sections.size());
  for (int step = 0; step < count; ++step) {
    Wide u = step == 0 ? 1 : 0;
    for (std::size_t k = 0; k < sections.size(); ++k) {
      const Section<Coefficient>& section = sections[k];
      const auto [w0, w1] = states[k];
      states[k] = {section.s * w0 + section.g * w1 + section.input[0] * u,
                   section.e * w0 + section.s * w1 + section.input[1] * u};
      u = w0 + section.direct * u;
      table.insert(table.end(), states[k].begin(), states[k].begin() + order);
    }
  }
  return table;
}

template std::vector<Section<double>> state_form(std::span<const double>, int);
template std::vector<Section<Complex>> state_form(std::span<const Complex>, int);
template double balance(std::vector<Section<double>>&);
template double balance(std::vector<Section<Complex>>&);
template StateSpace<double> state_space(std::span<const Section<double>>, int);
template StateSpace<Complex> state_space(std::span<const Section<Complex>>, int);
template std::vector<Extended> impulse_states(std::span<const Section<double>>, int, int);
template std::vector<ExtendedOf<Complex>> impulse_states(std::span<const Section<Complex>>, int,
                                                         int);

}  // namespace cisoid::backend
