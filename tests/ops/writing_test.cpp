// assign, compound operators and out.
#include "ops/common.hpp"

namespace cisoid::test {
namespace {

CISOID_ARRAY_SUITE(Writing);

constexpr int64_t many = 300'007;  // More than one block or thread's share on any device.

template <typename Formula>
Integers tabulate(int64_t count, const Formula& formula) {
  Integers values(count);
  for (int64_t k = 0; k < count; ++k) values[k] = formula(k);
  return values;
}

TEST_P(Writing, AssignBroadcastsAndCasts) {
  Array x = zeros({2, 3}, here(int32));
  x.assign(of({1.9, -2.9, 3}));
  EXPECT_EQ(typed(x), "int32 [[1, -2, 3], [1, -2, 3]]");
  x(Slice{}, 1).assign(8);
  x[0][Slice{.step = -2}].assign(counting({1, 1, 2}));
  x[Slice{0, 0}].assign(5);
  EXPECT_EQ(typed(x), "int32 [[1, 8, 0], [1, 8, 3]]");
}

TEST_P(Writing, AShiftOntoItselfDoesNotReadWhatItWrote) {
  for (const int64_t n : {int64_t{4}, many}) {
    const Array x = counting({n});
    x[Slice{1}].assign(x[Slice{0, -1}]);
    EXPECT_TRUE(integers(x) == tabulate(n, [](int64_t k) { return std::max<int64_t>(k - 1, 0); }));
    const Array y = counting({n});
    y[Slice{0, -1}].assign(y[Slice{1}]);
    EXPECT_TRUE(integers(y) == tabulate(n, [n](int64_t k) { return std::min(k + 1, n - 1); }));
  }
}

TEST_P(Writing, ReversingAndTransposingInPlace) {
  Array x = counting({many});
  x.assign(flip(x));
  EXPECT_TRUE(integers(x) == tabulate(many, [](int64_t k) { return many - 1 - k; }));
  Array square = counting({513, 513});
  square -= transpose(square);
  EXPECT_TRUE(integers(square) ==
              tabulate(513 * 513, [](int64_t k) { return 512 * (k / 513 - k % 513); }));
}

TEST_P(Writing, AnOperandThatIsBroadcastFromTheDestination) {
  Array x = counting({many});
  x -= x[5];
  EXPECT_TRUE(integers(x) == tabulate(many, [](int64_t k) { return k - 5; }));
}

TEST_P(Writing, OverlapThroughSeparatelyWrappedMemory) {
  const Array base = counting({many});
  auto* data = base.data<std::int32_t>();
  wrap(data + 1, {many - 1}) += wrap(data, {many - 1});
  EXPECT_TRUE(integers(base) == tabulate(many, [](int64_t k) { return k == 0 ? 0 : 2 * k - 1; }));
}

TEST_P(Writing, CompoundOperatorsKeepTheTypeAndTheMemory) {
  Array x = of({2, 4}, float32);
  const Array alias = x;
  x += of({1, 2}, float64);
  x -= 1;
  x *= of({3}, int64);
  x /= 4;
  EXPECT_EQ(typed(alias), "float32 [1.5, 3.75]");
}

TEST_P(Writing, OutIsWrittenAndReturned) {
  const Array x = counting({3});
  const Array wide = zeros({6}, here(complex64));
  const Array result = multiply(x, 2, {.out = wide[Slice{.step = -2}]});
  EXPECT_EQ(typed(wide), "complex64 [0+0i, 4+0i, 0+0i, 2+0i, 0+0i, 0+0i]");
  EXPECT_EQ(result.data<void>(), wide[5].data<void>());
  negative(flip(x), {.out = x});
  EXPECT_EQ(typed(x), "int32 [-2, -1, 0]");
  less(x, 0, {.out = x});
  EXPECT_EQ(typed(x), "int32 [1, 1, 0]");
  add(2, 3, {.out = x[2]});
  clip(x, 2, 4, {.out = x});
  EXPECT_EQ(typed(x), "int32 [2, 2, 4]");
}

TEST_P(Writing, InPlaceArithmeticAllocatesNoTemporary) {
  Array x = counting({many}, float32);
  const Array y = counting({many}, int16);
  reset_peak_bytes(device());
  const int64_t before = device_info(device()).in_use_bytes;
  x *= y;
  EXPECT_LT(device_info(device()).peak_bytes - before, many);
}

TEST_P(Writing, RandomOverlappingAssignmentsActAsIfCopiedFirst) {
  Random random(3);
  constexpr int64_t n = 5000;
  for (int trial = 0; trial < 20; ++trial) {
    const int64_t count = random.between(1, n / 3);
    const auto draw = [&] {
      const int64_t step = std::array{1, -1, 3}[random.between(0, 2)];
      const int64_t start =
          step > 0 ? random.between(0, n - step * count) : random.between(count, n - 1);
      return Slice{start, start + step * count, step};
    };
    const Slice to = draw();
    const Slice from = draw();
    Integers expected = tabulate(n, [](int64_t k) { return k; });
    for (int64_t k = 0; k < count; ++k)
      expected[*to.start + k * to.step] = *from.start + k * from.step;

    const auto move = [&](const Array& x) {
      const Array y = copy(x);
      y[to].assign(y[from]);
      return y;
    };
    EXPECT_TRUE(integers(move(counting({n}))) == expected) << "trial " << trial;
    EXPECT_TRUE(integers(fuse(move)(counting({n}))) == expected) << "fused trial " << trial;
  }
}

TEST_P(Writing, RefusalsLeaveTheDestinationAlone) {
  Array x = counting({3});
  using std::invalid_argument;
  EXPECT_ERROR(x.assign(counting({2})), invalid_argument,
               "assign: shape (2,) does not broadcast to (3,)");
  EXPECT_ERROR(x.assign(of({1i}, complex64)), DTypeError, "assign: complex64 to int32");
  EXPECT_ERROR(x.assign(1LL << 31), std::overflow_error, "assign: 2147483648 does not fit int32");
  EXPECT_ERROR(x /= 2, DTypeError, "a float64 result does not fit");
  EXPECT_ERROR(x += counting({2, 3}), invalid_argument, "add: the destination has shape (3,)");
  EXPECT_ERROR(broadcast_to(x, {2, 3}) += 1, invalid_argument, "read-only");
  EXPECT_ERROR(sqrt(x, {.out = x}), DTypeError, "sqrt: ");
  EXPECT_EQ(typed(x), "int32 [0, 1, 2]");
}

}  // namespace
}  // namespace cisoid::test
