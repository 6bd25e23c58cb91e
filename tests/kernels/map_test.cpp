#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(MapKernel);

TEST_P(MapKernel, MovesVectorsAndTheirTail) {
  const auto scale = [](const Array& z, const Array& k) { return z * k; };
  for (const std::int64_t n : {2, 1023, 1024, 1025, 5001}) {
    EXPECT_TRUE(
        matches_reference(scale, noise({n}, complex64, device()), noise({n}, int32, device())));
  }
}

TEST_P(MapKernel, ReversesWithAndWithoutVectors) {
  const auto reversed = [](const Array& x) { return copy(flip(x)); };
  for (const std::int64_t n : {4100, 4099}) {
    EXPECT_TRUE(matches_reference(reversed, noise({n}, float64, device())));
    EXPECT_TRUE(matches_reference(reversed, noise({n + 4}, int8, device())));
  }
}

TEST_P(MapKernel, TakesRowsOfEveryWidth) {
  const auto offset = [](const Array& x, const Array& row) { return x + row; };
  for (const std::int64_t n : {3, 20, 200, 1501}) {
    EXPECT_TRUE(matches_reference(offset, noise({37, n}, float32, device()),
                                  noise({n}, float32, device())));
  }
}

TEST_P(MapKernel, FollowsPadsGathersAndReshapes) {
  const auto shuffled = [](const Array& x) {
    const Array padded = pad(transpose(x) + 1, {{1, 2}, {3, 0}});
    return roll(reshape(padded, {-1, 2}), 5, {.axis = 0}) * 2;
  };
  EXPECT_TRUE(matches_reference(shuffled, noise({33, 50}, float32, device())));
}

TEST_P(MapKernel, Transposes) {
  const auto turned = [](const Array& x) { return copy(flip(moveaxis(x, -1, 0), 0)); };
  for (const Shape& shape : {Shape{76, 67}, Shape{3, 35, 9}})
    EXPECT_TRUE(matches_reference(turned, noise(shape, float32, device())));
}

TEST_P(MapKernel, PadsAColumnThatIsBroadcast) {
  const auto shifted = [](const Array& x) {
    return x - pad(x(Slice{2, -1}, Slice{0, 1}), {{1, 2}, {0, 0}});
  };
  EXPECT_TRUE(matches_reference(shifted, noise({9, 1030}, float32, device())));
}

TEST_P(MapKernel, Scatters) {
  const Array x = noise({3001}, bool_, device());
  EXPECT_EQ(values_of(nonzero(x).front()), values_of(nonzero(x.to(Device::cpu())).front()));
}

TEST_P(MapKernel, ReadsAndWritesAtAnyAlignment) {
  constexpr std::int64_t n = 700;
  const Array z = noise({n}, complex64, device());
  const Array bytes = zeros({8 * n + 8}, {uint8, device()});
  for (const int offset : {1, 2, 4}) {
    Array shifted = wrap(static_cast<void*>(bytes.data<std::uint8_t>() + offset), complex64, {n});
    shifted.assign(z);
    EXPECT_EQ(values_of(-shifted), values_of(-z));
  }
}

// Every operation, in a few kernels for each type.
TEST_P(MapKernel, ComputesEachFloatingPointFunction) {
  const auto trigonometry = [](const Array& x) {
    return sin(x) + cos(x) + tan(x) + sinh(x) + cosh(x) + tanh(x) + sinc(x);
  };
  const auto inverses = [](const Array& x) {
    return arcsin(x) + 2 * arccos(x) + arctan(x) + sqrt(x) + log(x) + log2(x) + log10(x) + log1p(x);
  };
  const auto others = [](const Array& x) {
    return exp(x) + expm1(x) + power(x, x) + 1 / x + abs(x) + sign(x) + rint(4 * x) +
           minimum(x, 0.4) + maximum(x, 0.4) + ldexp(-x, 2) + conj(x) + angle(x) +
           where(isnan(x) || isinf(x) || x == 2, 0, x);
  };
  const auto real_only = [](const Array& x) {
    return floor(8 * x) + ceil(8 * x) + trunc(8 * x) + floor_divide(x, 0.125) +
           remainder(x, 0.125) + hypot(x, 2) + arctan2(x, 3);
  };
  for (const DType dtype : {float32, float64, complex64, complex128}) {
    SCOPED_TRACE(name(dtype));
    const Array x = astype(0.5 + 0.1 * noise({200}, dtype, Device::cpu()), dtype).to(device());
    EXPECT_TRUE(matches_reference(trigonometry, x));
    EXPECT_TRUE(matches_reference(inverses, x));
    EXPECT_TRUE(matches_reference(others, x));
    if (!is_complex(dtype)) {
      EXPECT_TRUE(matches_reference(real_only, x));
    }
  }
}

TEST_P(MapKernel, ComputesEachIntegerFunction) {
  const auto mixed = [](const Array& a, const Array& b) {
    return a * b + floor_divide(a, b) + a % b - power(a, b & 3) + (a | b) + (~a ^ b) +
           left_shift(a, b & 7) + right_shift(a, b) + abs(a) + sign(b) + (a < b) + (a <= b) +
           (a != b) + astype(a * 1e3, a.dtype());
  };
  for (const DType dtype : {int8, uint16, int64}) {
    EXPECT_TRUE(matches_reference(mixed, noise({300}, dtype, device(), 1),
                                  noise({300}, dtype, device(), 2)));
  }
}

TEST_P(MapKernel, DividesIndicesWhereAReshapeIsNoView) {
  for (const Shape& shape : {Shape{3, 4, 5}, Shape{2, 7, 1025}, Shape{641, 2, 64}}) {
    const auto flat = [](const Array& x, const Array& row) {
      return pad(ravel(transpose(x) * row), {{3, 2}}) + 1;
    };
    EXPECT_TRUE(
        matches_reference(flat, noise(shape, int32, device()), noise({shape[0]}, int32, device())));
  }
}

}  // namespace
}  // namespace cisoid::test
