#include "design/iir/transformations.hpp"

#include <algorithm>
#include <cmath>

namespace cisoid::design {
namespace {

int zeros_at_infinity(const Factored& filter) {
  return static_cast<int>(filter.poles.size() - filter.zeros.size());
}

// The product of (x - zero) over the product of (x - pole), times the gain.
Complex value_at(const Factored& filter, Extended x) {
  Complex ratio = 1;
  for (std::size_t i = 0; i < filter.poles.size(); ++i) {
    ratio /= x - filter.poles.values[i];
    if (i < filter.zeros.size()) ratio *= x - filter.zeros.values[i];
  }
  // Conjugate pairs leave only rounding in the imaginary part.
  if (std::abs(ratio.imag()) <= 1e-12 * std::abs(ratio.real())) ratio.imag(0);
  return filter.gain * ratio;
}

// s -> s / factor
Factored scaled(Factored filter, Extended factor) {
  filter.gain *= std::pow(factor, zeros_at_infinity(filter));
  for (Numbers* roots : {&filter.zeros, &filter.poles}) {
    for (Complex& root : roots->values) root *= factor;
  }
  return filter;
}

// s -> factor / s
Factored inverted(Factored filter, Extended factor) {
  filter.gain = value_at(filter, 0);
  for (Numbers* roots : {&filter.zeros, &filter.poles}) {
    for (Complex& root : roots->values) root = factor * std::conj(root) / std::norm(root);
  }
  filter.zeros.values.resize(filter.poles.size());
  return filter;
}

// s -> s + centre^2 / s. Each root becomes two, whose product is centre^2.
Factored mirrored(Factored filter, Extended centre) {
  const int missing = zeros_at_infinity(filter);
  const Extended square = centre * centre;
  for (Numbers* roots : {&filter.zeros, &filter.poles}) {
    const std::size_t count = roots->size();
    roots->values.resize(2 * count);
    roots->is_complex = true;
    for (std::size_t i = 0; i < count; ++i) {
      const Complex half = roots->values[i] / Extended{2};
      const Complex offset = std::sqrt(half * half - square);
      Complex& first = roots->values[i] = half + offset;
      Complex& second = roots->values[count + i] = half - offset;
      // In a wide band the smaller one has cancelled.
      if (std::norm(first) > 4 * square) second = square / first;
      if (std::norm(second) > 4 * square) first = square / second;
    }
  }
  filter.zeros.values.resize(filter.zeros.size() + missing);
  return filter;
}

// Puts top / bottom in place of the variable, and clears the fractions. They are equally long.
Rational substituted(const Rational& filter, const Numbers& top, const Numbers& bottom) {
  const std::size_t length = std::max(filter.b.size(), filter.a.size());
  const auto horner = [&](Numbers p) {
    p.values.insert(p.values.begin(), length - p.size(), 0);
    Numbers sum{{p.values[0]}, p.is_complex};
    Numbers power{{1}};
    for (std::size_t k = 1; k < length; ++k) {
      sum = multiply(sum, top);
      power = multiply(power, bottom);
      for (std::size_t i = 0; i < sum.size(); ++i) sum.values[i] += p.values[k] * power.values[i];
    }
    return sum;
  };
  return {horner(filter.b), horner(filter.a)};
}

}  // namespace

Factored transformed(Factored filter, const Target& target) {
  const bool two_edges = has_two_edges(target.type);
  const bool inverts = target.type == BandType::highpass || target.type == BandType::bandstop;
  filter =
      (inverts ? inverted : scaled)(std::move(filter), two_edges ? target.width : target.centre);
  return two_edges ? mirrored(std::move(filter), target.centre) : filter;
}

Factored digitised(Factored filter, Extended fs) {
  filter.gain = value_at(filter, 2 * fs);
  for (Numbers* roots : {&filter.zeros, &filter.poles}) {
    for (Complex& root : roots->values) root = (2 * fs + root) / (2 * fs - root);
  }
  filter.zeros.values.resize(filter.poles.size(), -1);
  return filter;
}

Rational transformed(const Rational& filter, const Target& target) {
  Numbers top{{1, 0}};
  Numbers bottom{{0, target.centre}};
  if (has_two_edges(target.type)) {
    top = {{1, 0, target.centre * target.centre}};
    bottom = {{0, target.width, 0}};
  }
  const bool inverts = target.type == BandType::highpass || target.type == BandType::bandstop;
  return inverts ? substituted(filter, bottom, top) : substituted(filter, top, bottom);
}

Rational digitised(const Rational& filter, Extended fs) {
  return substituted(filter, {{2 * fs, -2 * fs}}, {{1, 1}});
}

}  // namespace cisoid::design
