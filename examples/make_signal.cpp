// Writes two seconds of a 440 Hz tone that swells and fades, as a 16-bit WAV file.
#include <cisoid/cisoid.hpp>
#include <cisoid/io.hpp>
#include <iostream>
#include <numbers>

namespace cs = cisoid;

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: example_make_signal OUT.wav");

  constexpr int rate = 48000;
  const cs::Array radians_per_hertz = cs::arange(2 * rate) * (2 * std::numbers::pi / rate);
  const cs::Array loudness = 0.5 - 0.4 * cs::cos(3 * radians_per_hertz);
  const cs::Array tone = loudness * cs::sin(440 * radians_per_hertz);
  cs::io::write(argv[1], tone, {.rate = rate, .format = "int16"});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
