// The product of a complex array, far past what its own type can hold.
#include <cisoid/cisoid.hpp>
#include <complex>
#include <iostream>

namespace cs = cisoid;

int main() {
  const cs::Array k = cs::arange(1, 129, {.dtype = cs::float32});
  const cs::Array z = k + std::complex(0.0, 1.0);  // complex64: 1+i, 2+i, ..., 128+i

  const cs::ScaledProduct product = cs::scaled_prod(z);
  std::cout << "scaled: " << product << '\n';
  std::cout << "as complex128: " << product.value() << '\n';
}
