#include <iostream>

// As <windows.h> defines them.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))

#include <cisoid/cisoid.hpp>

// Braces take a program's own integers, though a compiler may refuse to narrow them.
cisoid::Array peak_density(const std::vector<float>& samples, int rate) {
  const cisoid::Array rows = reshape(cisoid::zeros({samples.size()}), {1, samples.size()});
  const auto [frequencies, density] = welch(rows, {.fs = rate});
  return (cisoid::max)(density)*max(rate, 1);
}

int main() { std::cout << cisoid::convolve(cisoid::array({1, 2, 3}), cisoid::array({1, 10})); }
