// What the tests of the array functions share: inputs, random views and exact comparisons.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cisoid/creation.hpp>
#include <cisoid/elementwise.hpp>
#include <cisoid/fuse.hpp>
#include <cisoid/manipulation.hpp>
#include <cisoid/reduction.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <random>

#include "support/support.hpp"

namespace cisoid::test {

using namespace std::complex_literals;
using std::int64_t;
using Integers = std::vector<int64_t>;

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double pi = std::numbers::pi;
inline constexpr DType every_dtype[] = {bool_,   int8,      int16,     int32,  int64,
                                        uint8,   uint16,    uint32,    uint64, float32,
                                        float64, complex64, complex128};

class ArrayTest : public DeviceTest {
 protected:
  [[nodiscard]] static ArrayOptions here(std::optional<DType> dtype = {}) {
    return {.dtype = dtype, .device = device()};
  }

  [[nodiscard]] static Array of(const Values& values, DType dtype = float64,
                                const std::optional<Shape>& shape = {}) {
    return make(values, dtype, device(), shape);
  }

  // 0, 1, 2, ... in row-major order.
  [[nodiscard]] static Array counting(const Shape& shape, DType dtype = int32) {
    Values values(std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>()));
    std::iota(values.begin(), values.end(), 0.0);
    return of(values, dtype, shape);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a class.
#define CISOID_ARRAY_SUITE(Suite)    \
  class Suite : public ArrayTest {}; \
  INSTANTIATE_TEST_SUITE_P(EveryDevice, Suite, testing::ValuesIn(test_devices()), device_label)
// NOLINTEND(bugprone-macro-parentheses)

inline Integers integers(const Array& x) { return x.to_vector<int64_t>(); }

// An array's type and printed values on one line, as "int32 [[1, 2], [3, 4]]".
inline std::string typed(const Array& x) {
  std::string text = fmt::format("{} {}", name(x.dtype()), to_string(x));
  std::erase(text, '\n');
  text.erase(std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
             text.end());
  return text;
}

inline std::string describe(const Array& x) {
  return fmt::format("{}, shape {}, strides {}", name(x.dtype()), testing::PrintToString(x.shape()),
                     testing::PrintToString(x.strides()));
}

// Every index of a shape, in row-major order.
inline std::vector<Shape> indices_of(const Shape& shape) {
  std::vector<Shape> indices{{}};
  for (const int64_t length : shape) {
    std::vector<Shape> longer;
    for (const Shape& index : indices) {
      for (int64_t k = 0; k < length; ++k) longer.emplace_back(index).push_back(k);
    }
    indices = std::move(longer);
  }
  return indices;
}

// The row-major position of an index. An axis of length 1 broadcasts.
inline int64_t position_of(const Shape& index, const Shape& shape) {
  int64_t position = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    position = position * shape[axis] + (shape[axis] == 1 ? 0 : index[axis]);
  }
  return position;
}

// An array, and its elements in row-major order as worked out on the host.
struct Sample {
  Array array;
  Values values;
};

// Seeded choices for property tests.
class Random {
 public:
  explicit Random(std::uint64_t seed) : generator_(seed) {}

  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(generator_() % static_cast<std::uint64_t>(high - low + 1));
  }

  Shape shape(int64_t most_axes, int64_t longest) {
    Shape lengths(between(1, most_axes));
    for (int64_t& length : lengths) length = between(1, longest);
    return lengths;
  }

  std::vector<int> permutation(int count) {
    std::vector<int> order;
    for (int k = 0; k < count; ++k) order.insert(order.begin() + between(0, k), k);
    return order;
  }

  // At least one axis, in any order.
  std::vector<int> axes(int ndim) {
    std::vector<int> order = permutation(ndim);
    order.resize(between(1, ndim));
    return order;
  }

  // Noise in a view whose axes are transposed, and each strided, reversed or broadcast.
  Sample view(const Shape& shape, DType dtype, Device device) {
    const std::vector<int> order = permutation(static_cast<int>(shape.size()));
    Shape base_shape(shape.size());
    Shape starts;
    Shape steps;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const int64_t step = std::array{1, 1, 1, -1, 2, -3, 0}[between(0, 6)];
      const int64_t margin = between(0, 1);
      base_shape[order[axis]] = margin + (shape[axis] - 1) * std::abs(step) + 1;
      starts.push_back(step < 0 ? base_shape[order[axis]] - 1 - margin : margin);
      steps.push_back(step);
    }
    const Array base = noise(base_shape, dtype, device, generator_());
    const Values base_values = values_of(base);

    Sample sample{transpose(base, order), {}};
    for (int axis = 0; axis < base.ndim(); ++axis) {
      const Slice range{.start = starts[axis], .step = steps[axis] == 0 ? 1 : steps[axis]};
      sample.array = slice(sample.array, range, axis);
    }
    if (sample.array.shape() != shape) sample.array = broadcast_to(sample.array, shape);
    for (const Shape& index : indices_of(shape)) {
      Shape base_index(shape.size());
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        base_index[order[axis]] = starts[axis] + index[axis] * steps[axis];
      }
      sample.values.push_back(base_values[position_of(base_index, base_shape)]);
    }
    return sample;
  }

 private:
  std::mt19937_64 generator_;
};

}  // namespace cisoid::test
