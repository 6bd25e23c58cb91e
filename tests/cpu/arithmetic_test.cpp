// The interpreter's shortcuts: scalar operands, products inside others or sums, and folded
// reductions.
#include <bit>
#include <cmath>
#include <limits>

#include "vector_set.hpp"

namespace cisoid::test {
namespace {

// Unlike values, these tell the two zeros apart, and find NaNs equal.
std::vector<std::uint64_t> bits_of(const Array& x) {
  std::vector<std::uint64_t> bits;
  for (const std::complex<double>& value : values_of(x)) {
    for (const double part : {value.real(), value.imag()}) {
      bits.push_back(std::isnan(part) ? 1 : std::bit_cast<std::uint64_t>(part));
    }
  }
  return bits;
}

// Noise, with a special number at every `spacing`-th place.
Array awkward(const Shape& shape, DType dtype, std::size_t spacing) {
  using Limits = std::numeric_limits<double>;
  const std::array special = {0.0, -0.0, Limits::quiet_NaN(), Limits::infinity(), -1.0};
  Values values = values_of(noise(shape, dtype, cpu, spacing));
  for (std::size_t k = 0; k * spacing < values.size(); ++k) {
    values[k * spacing] = special[k % special.size()];
  }
  return make(values, dtype, cpu, shape);
}

std::vector<Array> formulas(const Array& x, const Array& y, const Array& z) {
  const Array shared = x * z;
  return {x + y,
          x - y,
          x * y + z,
          z + y * x,
          x * y - z,
          z - y * x,
          x * x - y * z,
          x / y,
          (x - y) / y,
          minimum(x, y),
          maximum(x, y),
          shared + shared,
          shared - (shared * y + x)};
}

TEST_P(VectorSet, ArithmeticHasTheSameBitsWhicheverOperandsAreScalars) {
  const Shape shape = {15, 1100};
  for (const DType dtype : {float32, float64}) {
    for (int scalars = 0; scalars < 8; ++scalars) {
      const auto operand = [&](int k) {
        return awkward({shape[0], (scalars >> k) % 2 == 1 ? 1 : shape[1]}, dtype, 1 + k);
      };
      const auto full = [&](int k) { return copy(broadcast_to(operand(k), shape)); };
      const std::vector<Array> expected = formulas(full(0), full(1), full(2));
      for (std::size_t k = 0; k < expected.size(); ++k) {
        const auto one = [&](const Array& x, const Array& y, const Array& z) {
          return formulas(x, y, z)[k];
        };
        const Array got = fuse(one)(operand(0), operand(1), operand(2));
        EXPECT_TRUE(bits_of(broadcast_to(got, shape)) == bits_of(expected[k]))
            << "formula " << k << ", scalars " << scalars;
      }
    }
  }
}

std::vector<Array> complex_products(const Array& x, const Array& y, const Array& scale) {
  const Array shared = conj(y);
  return {x * conj(y),
          conj(x) * y,
          conj(x) * conj(y),
          x * conj(x),
          x * (y * scale),
          (x * scale) * conj(y),
          x * (conj(y) * scale),
          x * conj(y * scale),
          (x * conj(y)) * ((y * conj(x)) * scale),
          make_complex(imag(x), real(x)) * conj(x + y),
          shared + x * (shared * scale)};
}

TEST_P(VectorSet, ComplexProductsHaveTheBitsOfTheirSeparateSteps) {
  for (const auto& [part, dtype] : {std::pair(float32, complex64), {float64, complex128}}) {
    for (int scalars = 0; scalars < 8; ++scalars) {
      const auto shape = [&](int k) { return Shape{15, (scalars >> k) % 2 == 1 ? 1 : 1100}; };
      const Array x = awkward(shape(0), dtype, 11);
      const Array y = awkward(shape(1), dtype, 7);
      const Array scale = awkward(shape(2), part, 4);
      const std::vector<Array> expected = complex_products(x, y, scale);
      for (std::size_t k = 0; k < expected.size(); ++k) {
        const Array got = fuse([&] { return complex_products(x, y, scale)[k]; })();
        EXPECT_TRUE(bits_of(got) == bits_of(expected[k]))
            << "formula " << k << ", scalars " << scalars;
      }
    }
  }
}

TEST_P(VectorSet, ArithmeticKeepsTheOrderOfItsOperands) {
  for (const DType dtype : {float32, float64}) {
    const Array x = full({37}, 8, {dtype, cpu});
    const auto each = fuse([](const Array& y) {
      return std::vector{2 - y, y - 2, 2 / y, y / 2, 1 - 3 * y, y * y - 1, y - y * (y + 1)};
    });
    const std::array expected = {-6.0, 6.0, 0.25, 4.0, -23.0, 63.0, -64.0};
    const std::vector<Array> got = each(x);
    for (std::size_t k = 0; k < expected.size(); ++k) {
      EXPECT_EQ(values_of(got[k]), Values(37, expected[k])) << k;
    }
  }
}

// Rows that are shorter than a fold, hold a few folds or hold many, with gaps between them or none.
std::vector<Array> folded_views(const Array& x) {
  std::vector<Array> views;
  for (const std::int64_t width : {31, 64, 75, 130, 1500}) {
    views.push_back(x(Slice{}, Slice{0, width}));
    views.push_back(copy(views.back()));
  }
  return views;
}

TEST_P(VectorSet, SumsOfProductsAgreeWithScalarCode) {
  const auto dot = fuse([](const Array& x, const Array& y) { return sum(x * y); });
  for (const DType dtype : {float32, float64}) {
    for (const Array& x : folded_views(astype(noise({29, 1501}, int32, cpu), dtype))) {
      const Array y = astype(noise({29, 1}, int32, cpu, 2), dtype);
      const Values left = values_of(x);
      const Values right = values_of(broadcast_to(y, x.shape()));
      std::complex<double> total = 0;
      for (std::size_t k = 0; k < left.size(); ++k) total += left[k] * right[k];
      EXPECT_EQ(values_of(dot(x, y)), Values{total}) << x.shape()[1];
    }
  }
}

TEST_P(VectorSet, ArgmaxIsTheFirstOfEqualPeaks) {
  for (const DType dtype : {float32, float64, int32}) {
    for (const Array& x : folded_views(astype(noise({29, 1501}, int32, cpu), dtype))) {
      const Values values = values_of(x);
      const auto first = std::ranges::max_element(values, {}, [](auto z) { return z.real(); });
      EXPECT_EQ(argmax(x).item<std::int64_t>(), first - values.begin()) << x.shape()[1];
    }
  }
}

}  // namespace
}  // namespace cisoid::test
