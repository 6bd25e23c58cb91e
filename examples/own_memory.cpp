// Complex times real on memory that the program already has.
#include <cisoid/cisoid.hpp>
#include <cisoid/complex.hpp>
#include <complex>
#include <iostream>
#include <vector>

namespace cs = cisoid;

// A View carries strides, so this works on slices and flips too.
void add_index(cs::View<std::complex<double>, 1> z) {
  for (std::int64_t k = 0; k < z.size(); ++k) z(k) = z(k) + k;
}

// NOLINTNEXTLINE(bugprone-exception-escape): an error should end the example, with its message.
int main() {
  std::cout << std::complex<double>(0, 5) * 2 << '\n';  // The standard has no complex times int.

  std::vector<std::complex<double>> samples = {{0, 5}, {1, 2}};
  cs::Array z = cs::wrap(samples);  // No copy: z is the vector's memory, on the CPU.
  z *= 2;
  std::cout << z << " and in the vector " << samples[0] << '\n';

  add_index(cs::flip(z).view<std::complex<double>, 1>());
  std::cout << z << '\n';
}
