// The matrix product by its definition.
#pragma once

#include <vector>

#include "cisoid/manipulation.hpp"
#include "support/support.hpp"

namespace cisoid::test {

// Of (batch..., m, k) and (batch..., k, n), in long double.
inline std::vector<Exact> exact_product(const Array& a, const Array& b) {
  const Values left = values_of(a);
  const Values right = values_of(b);
  const std::int64_t m = a.shape().end()[-2];
  const std::int64_t k = a.shape().back();
  const std::int64_t n = b.shape().back();
  std::vector<Exact> product;
  for (std::int64_t row = 0; row < a.size() / k; ++row) {
    for (std::int64_t column = 0; column < n; ++column) {
      // In parts, since std::complex checks each product for NaN.
      long double re = 0;
      long double im = 0;
      for (std::int64_t t = 0; t < k; ++t) {
        const Exact x = left[row * k + t];
        const Exact y = right[(row / m * k + t) * n + column];
        re += x.real() * y.real() - x.imag() * y.imag();
        im += x.real() * y.imag() + x.imag() * y.real();
      }
      product.emplace_back(re, im);
    }
  }
  return product;
}

// Noise whose last two axes lie the other way round in memory.
inline Array transposed_noise(Shape shape, DType dtype, Device device, std::uint64_t seed = 1) {
  std::swap(shape.back(), shape.end()[-2]);
  return moveaxis(noise(shape, dtype, device, seed), -1, -2);
}

}  // namespace cisoid::test
