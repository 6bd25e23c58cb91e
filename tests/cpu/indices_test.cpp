// Gathers whose indices the interpreter follows as linear, against the same indices in memory.
#include <random>

#include "vector_set.hpp"

namespace cisoid::test {
namespace {

// A random formula of two coordinates.
Array random_index(const Array& row, const Array& column, std::mt19937& random, int depth) {
  const auto number = [&](int size) { return static_cast<int>(random() % (2 * size + 1)) - size; };
  if (depth == 0) return row * (number(1) * number(300)) + column * number(2) + number(2000);
  const Array a = random_index(row, column, random, depth - 1);
  const Array b = random_index(row, column, random, static_cast<int>(random() % depth));
  switch (random() % 9) {
    case 0: return a - b;
    case 1: return abs(a);
    case 2: return minimum(a, -b);
    case 3: return maximum(a, number(500));
    case 4: return a % number(3000);
    case 5: return floor_divide(a, random() % 2 == 0 ? 2 : number(3000));
    case 6: return where(a < 0 || !(b <= 700), a, b);
    case 7: return a * (random() % 4 == 0 ? 1 << 30 : 3);
    default: return astype(a, a.dtype() == int32 ? int64 : int32);
  }
}

TEST(LinearIndices, GatherWhatIndicesInMemoryDo) {
  const std::array<Shape, 4> shapes = {Shape{1, 20011}, {40, 500}, {3, 2100}, {300, 9}};
  const std::array dtypes = {int8, float32, complex64, complex128, float64};
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Shape& shape = shapes[seed % shapes.size()];
    const Array table = noise({2500}, dtypes[seed % dtypes.size()], cpu);
    const auto indices = [&] {
      std::mt19937 random(seed);
      const Array row = reshape(arange(shape[0], {int32, cpu}), {-1, 1});
      return random_index(row, arange(shape[1], {int32, cpu}), random,
                          static_cast<int>(1 + seed % 3));
    };
    const auto picked = [&](const Array& k) {
      const Array y = take(table, k, {.mode = seed % 7 < 3 ? TakeMode::clip : TakeMode::wrap});
      return seed % 11 < 6 ? y : where(k < 0, y, y + astype(k, y.dtype()));
    };
    const Array expected = picked(indices());
    EXPECT_TRUE(all(fuse([&] { return picked(indices()); })() == expected).item<bool>()) << seed;
  }
}

TEST_P(VectorSet, RollsAndPadsMoveEachElement) {
  constexpr std::int64_t rows = 45;
  constexpr std::int64_t width = 411;
  for (const DType dtype : {int8, int16, float32, complex64, complex128}) {
    const Array x = noise({rows, width}, dtype, cpu);
    const Values values = values_of(x);
    const auto expect_from = [&](const Array& y, const auto& source) {
      Values expected;
      for (std::int64_t i = 0; i < y.shape()[0]; ++i) {
        for (std::int64_t k = 0; k < y.shape()[1]; ++k)
          expected.push_back(values[source(i, rows) * width + source(k, width)]);
      }
      EXPECT_TRUE(values_of(y) == expected) << dtype;
    };
    expect_from(fftshift(x), [](auto i, auto n) { return (i + n - n / 2) % n; });
    expect_from(pad(x, {{40, 9}}, {.mode = PadMode::edge}),
                [](auto i, auto n) { return std::clamp<std::int64_t>(i - 40, 0, n - 1); });
    expect_from(pad(x, {{40, 40}}, {.mode = PadMode::reflect}),
                [](auto i, auto n) { return n - 1 - std::abs(n - 1 - std::abs(i - 40)); });
  }
}

TEST(Interp, AgreesWithItsFusedFormOnPointsInAnyOrder) {
  const Array knots = cumsum(abs(astype(noise({300}, int8, cpu) / 30, int32)));
  for (const DType dtype : {float64, complex128}) {
    const Array heights = noise({300}, dtype, cpu);
    for (const Array& x : {linspace(-5, 500, 5001, {.device = cpu}), arange(500, {float64, cpu}),
                           noise({999}, float32, cpu) * 300}) {
      const auto line = [&](const Array& t) { return interp(t, knots, heights, {.left = 7}); };
      EXPECT_LT(relative_l2_error(line(x), fuse(line)(x)), 1e-15);
    }
  }
}

}  // namespace
}  // namespace cisoid::test
