#include "design/iir/polynomial.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/interrupt.hpp"

namespace cisoid::design {
namespace {

bool come_in_conjugate_pairs(const std::vector<Complex>& roots) {
  std::vector<std::pair<Extended, Extended>> above;
  std::vector<std::pair<Extended, Extended>> below;
  for (const Complex& root : roots) {
    if (root.imag() == 0) continue;
    (root.imag() > 0 ? above : below).emplace_back(root.real(), std::abs(root.imag()));
  }
  std::ranges::sort(above);
  std::ranges::sort(below);
  return above == below;
}

}  // namespace

Numbers multiply(const Numbers& p, const Numbers& q) {
  Numbers product{std::vector<Complex>(p.size() + q.size() - 1), p.is_complex || q.is_complex};
  core::poll_interrupt();
  for (std::size_t j = 0; j < q.size(); ++j) {
    for (std::size_t i = 0; i < p.size(); ++i) product.values[i + j] += p.values[i] * q.values[j];
  }
  return product;
}

Numbers from_roots(const Numbers& roots, Complex leading) {
  if (leading.imag() != 0 || !come_in_conjugate_pairs(roots.values)) {
    Numbers product{{leading}, true};
    for (const Complex& root : roots.values) product = multiply(product, {{1, -root}});
    return product;
  }
  std::vector<Extended> product(roots.size() + 1);
  product[0] = 1;
  std::size_t degree = 0;
  for (const Complex& root : roots.values) {
    if (root.imag() < 0) continue;
    core::poll_interrupt();
    const bool pair = root.imag() > 0;
    const Extended linear = pair ? -2 * root.real() : -root.real();
    const Extended constant = pair ? std::norm(root) : 0;
    degree += pair ? 2 : 1;
    for (std::size_t k = degree; k > 0; --k) {
      product[k] += linear * product[k - 1] + (k > 1 ? constant * product[k - 2] : 0);
    }
  }
  for (Extended& value : product) value *= leading.real();  // Last, so that whole numbers cancel.
  return {{product.begin(), product.end()}};
}

Numbers without_leading_zeros(Numbers p) {
  const auto first = std::find_if(p.values.begin(), p.values.end() - 1,
                                  [](const Complex& value) { return value != Complex(); });
  p.values.erase(p.values.begin(), first);
  return p;
}

// Schur and Cohn's test: every reflection coefficient is under 1 in magnitude.
bool has_stable_roots(std::vector<Extended> p) {
  for (std::size_t degree = p.size() - 1; degree > 0; --degree) {
    const Extended reflection = p[degree] / p[0];
    if (!(std::abs(reflection) < 1)) return false;
    for (std::size_t i = 0, j = degree; i <= j; ++i, --j) {
      const Extended front = p[i];
      const Extended back = p[j];
      p[i] = front - reflection * back;
      p[j] = back - reflection * front;
    }
  }
  return true;
}

}  // namespace cisoid::design
