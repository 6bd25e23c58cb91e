// Signals and images that are known between their samples, so that a test can move them exactly.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "support/support.hpp"

namespace cisoid::test {

inline constexpr double turn = 2 * std::numbers::pi;
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

// Seeded draws, the same with any standard library.
class Uniform {
 public:
  explicit Uniform(std::uint64_t seed) : generator_(seed) {}

  double operator()(double least, double most) {
    return least + (most - least) * std::ldexp(static_cast<double>(generator_() >> 11), -53);
  }

  Array column(std::int64_t count, double least, double most) {
    std::vector<double> values(count);
    for (double& value : values) value = (*this)(least, most);
    return reshape(array(values, {.device = Device::cpu()}), {count, 1});
  }

 private:
  std::mt19937_64 generator_;
};

inline Array places(std::int64_t count, double shift) {
  return arange(count, {float64, Device::cpu()}) - shift;
}

inline Array phasor(const Array& turns) { return exp(make_complex(0, turn * turns)); }

// Complex tones between two frequencies, in cycles a sample. They do not wrap.
inline Array tones(std::int64_t n, double delay, double lowest, double highest,
                   std::uint64_t seed = 1) {
  Uniform draw(seed);
  const Array frequencies = draw.column(60, lowest, highest);
  return sum(phasor(frequencies * places(n, delay) + draw.column(60, 0, 1)), {.axis = 0});
}

// A crop of plane waves up to a frequency, in cycles a pixel.
inline Array waves(const Shape& shape, double down, double right, double highest,
                   std::uint64_t seed = 1) {
  Uniform draw(seed);
  const Array phases = draw.column(40, 0, 1);
  const Array rows = phasor(draw.column(40, -highest, highest) * places(shape[0], down) + phases);
  const Array columns = phasor(draw.column(40, -highest, highest) * places(shape[1], right));
  return fuse(
      [&] { return sum(real(expand_dims(rows, 2) * expand_dims(columns, 1)), {.axis = 0}); })();
}

// Gaussian particles, each moved down by `down` and right by `right` plus `shear` times its row.
inline Array particles(const Shape& shape, double down, double right, double shear = 0) {
  constexpr double margin = 12;
  const double height = static_cast<double>(shape[0]) + margin;
  const double width = static_cast<double>(shape[1]) + margin;
  const auto count = static_cast<std::int64_t>((height + margin) * (width + margin) / 20);
  Uniform draw(1);
  const Array y = draw.column(count, -margin, height);
  const Array x = draw.column(count, -margin, width) + shear * y;
  const auto profile = [](const Array& distance) { return exp(-minimum(square(distance), 80)); };
  const Array rows = profile(places(shape[0], down) - y);
  const Array columns = profile(places(shape[1], right) - x);
  return fuse([&] { return sum(expand_dims(rows, 2) * expand_dims(columns, 1), {.axis = 0}); })();
}

inline Array on(Device device, DType dtype, const Array& x) {
  return astype(is_complex(dtype) ? x : real(x), dtype).to(device);
}

// NaN if any difference is.
inline double largest_miss(const Array& got, const Operand& expected) {
  const Array* wanted = expected.array();
  const Array values = astype(got.to(Device::cpu()), float64);
  return max(abs(subtract(values, wanted != nullptr ? wanted->to(Device::cpu()) : expected)))
      .item<double>();
}

inline std::vector<double> doubles(const Array& x) { return x.to_vector<double>(); }

}  // namespace cisoid::test
