// Circular 2-D correlation by FFT, and the shift between two images from its peak.
#include <cisoid/cisoid.hpp>
#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

namespace cs = cisoid;

cs::Array speckle(int height, int width) {
  std::mt19937 generator(1);
  std::normal_distribution<float> normal;
  std::vector<float> pixels(height * width);
  for (float& pixel : pixels) pixel = normal(generator);
  return cs::reshape(cs::array(pixels), {height, width});
}

int main() {
  const cs::Array ones = cs::ones({5, 5}, {.dtype = cs::float32});
  std::cout << cs::circular_correlate(ones, ones) << '\n';

  constexpr int height = 96;
  constexpr int width = 128;
  const cs::Array before = speckle(height, width);
  const cs::Array after = cs::roll(before, {7, 20}, {.axis = {0, 1}});

  const auto peak = cs::argmax(cs::circular_correlate(after, before)).item<std::int64_t>();
  std::cout << "moved down " << peak / width << " and right " << peak % width << '\n';
}
