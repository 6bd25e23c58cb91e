#include "design/iir/sections.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/check.hpp"
#include "core/interrupt.hpp"

namespace cisoid::design {
namespace {

// Choices are made among rounded values, so that roots which print alike are tied.
using Point = std::complex<double>;

// One real root, or the upper one of a conjugate pair.
struct Root {
  Complex value;
  Point rounded;

  [[nodiscard]] bool is_pair() const { return value.imag() != 0; }
};

enum class Wanted { any, real, pair };

// The roots that no section has yet: the pairs and then the real ones, each from left to right.
class Pool {
 public:
  Pool(std::string_view function, const std::vector<Complex>& values) {
    std::vector<Point> lower;
    for (const Complex& value : values) {
      const Point point(value);
      if (std::abs(point.imag()) <= tolerance * std::abs(point)) {
        roots_.push_back({value.real(), point.real()});
      } else if (point.imag() > 0) {
        roots_.push_back({value, point});
        ++pairs_;
      } else {
        lower.push_back(point);
      }
    }
    std::ranges::sort(roots_, {}, [](const Root& root) {
      return std::tuple(!root.is_pair(), root.rounded.real(), root.rounded.imag());
    });
    const auto refuse = [&](Point root) {
      core::fail(function, "the root {}{:+}i has no conjugate, but sections have real coefficients",
                 root.real(), root.imag());
    };
    for (std::size_t i = 0; i < pairs_; ++i) {
      const Point mirror = std::conj(roots_[i].rounded);
      const auto match = std::ranges::min_element(
          lower, {}, [&](Point other) { return std::norm(other - mirror); });
      if (match == lower.end() || std::abs(*match - mirror) > tolerance * std::abs(mirror)) {
        refuse(roots_[i].rounded);
      }
      lower.erase(match);
    }
    if (!lower.empty()) refuse(lower.front());
  }

  [[nodiscard]] std::size_t pairs() const { return pairs_; }
  [[nodiscard]] std::size_t reals() const { return roots_.size() - pairs_; }
  [[nodiscard]] bool empty() const { return roots_.empty(); }

  // Moves the first of the wanted roots with the least cost, if there is one, into a section.
  template <typename Cost>
  void take(Wanted wanted, const Cost& cost, std::vector<Root>& section) {
    const auto first_real = roots_.begin() + static_cast<std::ptrdiff_t>(pairs_);
    const auto end = wanted == Wanted::pair ? first_real : roots_.end();
    const auto best =
        std::ranges::min_element(wanted == Wanted::real ? first_real : roots_.begin(), end, {},
                                 [&](const Root& root) { return cost(root.rounded); });
    if (best == end) return;
    if (best->is_pair()) --pairs_;
    section.push_back(*best);
    roots_.erase(best);
  }

 private:
  // Relative: how far rounding may have taken a root from the real axis, or from its conjugate.
  static constexpr double tolerance = 100 * std::numeric_limits<double>::epsilon();

  std::vector<Root> roots_;
  std::size_t pairs_ = 0;
};

// The polynomial of a pair, or of up to two real roots. Its leading 1 comes as late as it can.
std::array<Extended, 3> expand(const std::vector<Root>& roots) {
  if (roots.empty()) return {0, 0, 1};
  const Complex first = roots[0].value;
  if (roots[0].is_pair()) return {1, -2 * first.real(), std::norm(first)};
  if (roots.size() == 1) return {0, 1, -first.real()};
  const Extended second = roots[1].value.real();
  return {1, -first.real() - second, first.real() * second};
}

}  // namespace

std::vector<Section> pair_roots(std::string_view function, Factored filter,
                                const SectionOptions& options) {
  const auto pairing =
      options.pairing.value_or(options.analog ? Pairing::minimal : Pairing::nearest);
  if (options.analog && pairing != Pairing::minimal) {
    core::fail(function, "an analog filter's pairing must be \"minimal\", not \"{}\"",
               pairing.name());
  }
  if (pairing != Pairing::minimal) {
    std::size_t order = std::max({filter.zeros.size(), filter.poles.size(), std::size_t{1}});
    if (pairing == Pairing::nearest) order += order % 2;
    filter.zeros.values.resize(order);
    filter.poles.values.resize(order);
  } else if (filter.zeros.size() > filter.poles.size()) {
    core::fail(function,
               "minimal pairing must have len(p)>=len(z), but there are {} poles and {} zeros",
               filter.poles.size(), filter.zeros.size());
  } else if (filter.poles.size() == 0) {
    return {options.analog ? Section{0, 0, 1, 0, 0, 1} : Section{1, 0, 0, 1, 0, 0}};
  }

  const auto damping = [&](Point pole) {
    return std::abs(options.analog ? pole.real() : 1 - std::sqrt(std::norm(pole)));
  };
  Pool poles(function, filter.poles.values);
  Pool zeros(function, filter.zeros.values);
  std::vector<Section> sections;
  while (!poles.empty()) {
    core::poll_interrupt();
    std::vector<Root> below;
    poles.take(Wanted::any, damping, below);
    if (!below[0].is_pair()) poles.take(Wanted::real, damping, below);
    const bool first_order = below.size() == 1 && !below[0].is_pair();

    // A pair of zeros needs a section with two poles, so it cannot be left for later if none will
    // be.
    const bool pair_is_due = zeros.pairs() > poles.pairs() + poles.reals() / 2;
    const auto distance = [&](Point zero) { return std::norm(zero - below[0].rounded); };
    std::vector<Root> above;
    zeros.take(first_order   ? Wanted::real
               : pair_is_due ? Wanted::pair
                             : Wanted::any,
               distance, above);
    if (!first_order && !above.empty() && !above[0].is_pair()) {
      zeros.take(Wanted::real, distance, above);
    }
    if (first_order && pairing != Pairing::minimal) {
      above.emplace_back();
      below.emplace_back();
    }
    const auto b = expand(above);
    const auto a = expand(below);
    sections.push_back({b[0], b[1], b[2], a[0], a[1], a[2]});
  }
  std::ranges::reverse(sections);
  return sections;
}

}  // namespace cisoid::design
