// MATLAB's resample, its filter rebuilt from firls and kaiser, and the moves that a port needs.
#include <cisoid/cisoid.hpp>
#include <iostream>

namespace cs = cisoid;

int main() {
  constexpr int p = 3;
  constexpr int q = 2;
  const cs::Array x = cs::array({1.0, 2.0, 3.0, 4.0});
  const auto [y, b] = cs::matlab::resample(x, p, q, {.legacy_scaling = true});
  std::cout << "resampled: " << y << '\n';

  // The ideal low-pass filter under a Kaiser window, reaching 10 of the slower samples each way.
  constexpr int m = p > q ? p : q;
  const cs::Array ideal = cs::matlab::firls(20 * m, {0, 1.0 / m, 1.0 / m, 1}, {1, 1, 0, 0});
  const cs::Array taps = p * ideal * cs::matlab::kaiser(20 * m + 1, {.beta = 5});
  std::cout << "largest difference between the filters: " << cs::max(cs::abs(taps - b)) << '\n';

  // An assignment that overlaps its source acts as if the source were copied first.
  cs::Array line = cs::arange(1'000'000);
  line.assign(cs::flip(line));
  std::cout << "reversed: " << line << '\n';
  line[cs::Slice{1}].assign(line[cs::Slice{0, -1}]);  // line[1:] = line[:-1]
  std::cout << "delayed: " << line << '\n';
}
