// What the signal tests share.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <random>

#include "signal/reference.hpp"

namespace cisoid::test {

using reference::expect_filtered;
using reference::expect_matches;

inline constexpr Mode modes[] = {Mode::full, Mode::same, Mode::valid};
inline constexpr Method methods[] = {Method::automatic, Method::direct, Method::fft};

inline std::string label(Choice<Mode> mode, Choice<Method> method) {
  return std::string(mode.name()) + ", " + std::string(method.name());
}

inline void expect_values(const Array& got, const Values& expected) {
  EXPECT_LE(relative_l2_error(got, expected), is_inexact(got.dtype()) ? epsilon(got.dtype()) : 0.0)
      << got;
}

// Seeded draws for property tests.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : generator_(seed) {}

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(generator_() % (most - least + 1));
  }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

  // Noise that is contiguous, reversed, transposed, or strided from an odd address.
  Array view(Shape shape, DType dtype, Device device) {
    const std::uint64_t seed = generator_();
    switch (between(0, 3)) {
      case 0: return noise(shape, dtype, device, seed);
      case 1: return flip(noise(shape, dtype, device, seed));
      case 2: return transpose(noise({shape.rbegin(), shape.rend()}, dtype, device, seed));
      default: shape.back() *= 2; return slice(noise(shape, dtype, device, seed), {1, {}, 2});
    }
  }

 private:
  std::mt19937_64 generator_;
};

// The most device memory that a call holds at once, as a multiple of its result's size.
inline double peak_over_result(Device device, const std::function<Array()>& call) {
  static_cast<void>(call());  // Makes the cached tables.
  synchronize(device);
  const std::int64_t before = device_info(device).in_use_bytes;
  reset_peak_bytes(device);
  const Array result = call();
  return static_cast<double>(device_info(device).peak_bytes - before) /
         static_cast<double>(result.size() * itemsize(result.dtype()));
}

}  // namespace cisoid::test
