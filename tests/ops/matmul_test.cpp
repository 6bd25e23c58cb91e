#include "support/matmul.hpp"

#include <limits>

#include "cisoid/cisoid.hpp"
#include "cisoid/matmul.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Matmul);

TEST_P(Matmul, MatchesTheDefinition) {
  struct Case {
    std::int64_t m, k, n;
    DType left, right;
  };
  for (const auto& [m, k, n, left, right] : {Case{1, 1, 1, float64, float64},
                                             {3, 3, 3, complex64, float32},
                                             {1, 300, 70, float32, complex64},
                                             {9, 1, 17, float64, float64},
                                             {33, 31, 270, complex64, complex64},
                                             {131, 201, 24, float32, float32},
                                             {13, 300, 140, float64, complex128},
                                             {5, 9001, 3, complex128, float64}}) {
    SCOPED_TRACE(testing::Message() << m << " x " << k << " x " << n);
    const Array a = noise({2, m, k + 1}, left, device())(Slice{}, Slice{}, Slice{1});
    const Array b = transposed_noise({2, k, n}, right, device(), 2);
    const Array got = matmul(a, b);
    EXPECT_EQ(got.shape(), (Shape{2, m, n}));
    EXPECT_EQ(got.dtype(), result_type(left, right));
    EXPECT_LT(relative_l2_error(got, exact_product(a, b)), epsilon(got.dtype()));
  }
}

TEST_P(Matmul, BroadcastsBatchesAndDropsTheAxesOfVectors) {
  const Array a = noise({3, 1, 20, 7}, float64, device());
  const Array b = noise({4, 7, 18}, float64, device(), 2);
  const auto expected =
      exact_product(broadcast_to(a, {3, 4, 20, 7}), broadcast_to(b, {3, 4, 7, 18}));
  EXPECT_LT(relative_l2_error(matmul(a, b), expected), 1e-14);

  const Array v = noise({7}, float64, device(), 3);
  EXPECT_EQ(matmul(a, v).shape(), (Shape{3, 1, 20}));
  EXPECT_EQ(matmul(v, b).shape(), (Shape{4, 18}));
  EXPECT_EQ(matmul(v, v).shape(), Shape{});
  EXPECT_LT(relative_l2_error(matmul(a, v), sum(a * v, {.axis = -1})), 1e-14);
}

TEST_P(Matmul, AnEmptyDepthGivesZerosAndAnEmptySideNothing) {
  const auto empty = [&](const Shape& shape) { return zeros(shape, {float32, device()}); };
  EXPECT_EQ(values_of(matmul(empty({2, 0}), empty({0, 3}))), Values(6));
  EXPECT_EQ(matmul(empty({0, 2}), empty({2, 3})).shape(), (Shape{0, 3}));
}

TEST_P(Matmul, IntegersWrapAndBoolsAskForAnyPair) {
  const Array hundreds = full({9, 3}, -100, {int8, device()});
  const Array wrapped = matmul(hundreds, transpose(hundreds));
  EXPECT_EQ(wrapped.dtype(), int8);
  EXPECT_EQ(values_of(wrapped), Values(81, 30000 % 256));

  const Array large = full({2}, (std::int64_t{1} << 30) + 1, {int64, device()});
  EXPECT_EQ(matmul(large, large).item<std::int64_t>(), (1LL << 61) + (1LL << 32) + 2);

  const Array truths = ones({256}, {bool_, device()});
  EXPECT_TRUE(matmul(truths, truths).item<bool>());
}

TEST_P(Matmul, LongSumsDoNotDrift) {
  for (const auto& [side, depth] : {std::pair(1, 3'000'000), {8, 3'000'000}, {100, 200'000}}) {
    const Array tenths = broadcast_to(full({}, 0.1, {float32, device()}), {side, depth});
    const Array got = matmul(tenths, broadcast_to(ones({}, {float32, device()}), {depth, side}));
    EXPECT_LT(relative_l2_error(got, Values(got.size(), double{0.1F} * depth)), 2e-6) << side;
  }
}

TEST_P(Matmul, ANaNOrAnInfinityStaysInItsRowOrColumn) {
  const Array a = ones({13, 5001}, {float32, device()});
  const Array b = ones({5001, 21}, {float32, device()});
  a(3, 0).assign(std::numeric_limits<float>::quiet_NaN());
  b(7, 20).assign(std::numeric_limits<float>::infinity());
  const Array got = matmul(a, b);
  EXPECT_EQ(sum(isnan(got)).item<int>(), 21);
  EXPECT_EQ(sum(isinf(got)).item<int>(), 12);
  EXPECT_EQ(sum(got == 5001).item<int>(), 12 * 20);
}

TEST_P(Matmul, SkipsABanksZerosButNotTheNaNsThatMeetThem) {
  const Array bin = reshape(arange(300, {.device = device()}), {-1, 1});
  const Array band = arange(70, {.device = device()});
  const Array bank = where(abs(bin - 3 * band) < 5, noise({300, 70}, float32, device()), 0);
  const Array x = noise({290, 300}, float32, device(), 2);
  const auto expected = exact_product(x, bank);
  const Array bank_first = copy(transpose(bank));
  EXPECT_LT(relative_l2_error(matmul(x, bank), expected), 2e-6);
  EXPECT_LT(relative_l2_error(transpose(matmul(bank_first, transpose(x))), expected), 2e-6);

  x(7, 299).assign(std::numeric_limits<float>::infinity());
  x(200, 0).assign(std::numeric_limits<float>::quiet_NaN());
  EXPECT_EQ(sum(isnan(matmul(x, bank))).item<int>(), 2 * 70);
  EXPECT_EQ(sum(isnan(matmul(bank_first, transpose(x)))).item<int>(), 2 * 70);
}

TEST_P(Matmul, TakesInTheElementwiseWorkAroundIt) {
  const auto power = [](const Array& w, const Array& x) {
    return square(abs(matmul(conj(w), x + 1)));
  };
  const Array w = noise({12, 19}, complex128, device());
  const Array x = noise({19, 301}, complex128, device(), 2);
  EXPECT_THAT(fuse(power).explain(w, x), testing::StartsWith("1 kernel,"));
  EXPECT_LT(relative_l2_error(fuse(power)(w, x), power(w, x)), 1e-14);
}

TEST_P(Matmul, ComputesACostlyOperandOnce) {
  const auto steered = [](const Array& phases, const Array& x) { return matmul(sin(phases), x); };
  const Array phases = transposed_noise({12, 19}, float64, device());
  const Array x = noise({2, 19, 301}, float64, device(), 2);
  EXPECT_THAT(fuse(steered).explain(phases, x), testing::StartsWith("2 kernels, 1824 bytes"));
  EXPECT_LT(relative_l2_error(fuse(steered)(phases, x), steered(phases, x)), 1e-14);
}

TEST_P(Matmul, MayWriteOverAnOperand) {
  const Array a = noise({300, 300}, float32, device());
  const Array expected = matmul(a, a);
  matmul(a, a, {.out = a});
  EXPECT_EQ(values_of(a), values_of(expected));
}

TEST_P(Matmul, RefusesShapesThatDoNotFit) {
  const auto of = [&](const Shape& shape) { return zeros(shape, {float32, device()}); };
  EXPECT_ERROR(matmul(of({}), of({1})), std::invalid_argument, "matmul: shapes are () and (1,)");
  EXPECT_ERROR(matmul(of({2, 3}), of({2, 3})), std::invalid_argument, "3 columns meet 2 rows");
  EXPECT_ERROR(matmul(of({2, 1, 1}), of({3, 1, 1})), std::invalid_argument, "do not broadcast");
}

}  // namespace
}  // namespace cisoid::test
