// The README's program: a matched filter finds how late an echo is.
// NOLINTBEGIN(bugprone-exception-escape): an error should end the example, with its message.
#include <cisoid/cisoid.hpp>
#include <iostream>
namespace cs = cisoid;

int main() {
  auto match = cs::fuse([](const cs::Array& x, const cs::Array& spectrum) {
    return cs::abs(cs::ifft(cs::fft(x) * cs::conj(spectrum)));  // One kernel.
  });
  const cs::Array t = cs::arange(4096, {cs::float32});  // On the GPU, if there is one.
  const cs::Array pulse = cs::cos(3e-4 * t * t);
  const cs::Array echo = cs::roll(pulse, {100});
  std::cout << cs::argmax(match(echo, cs::fft(pulse))) << '\n';  // 100
}
// NOLINTEND(bugprone-exception-escape)
