// assign_at, against a loop on the host.
#include <cisoid/assignment.hpp>

#include "ops/common.hpp"

namespace cisoid::test {
namespace {

CISOID_ARRAY_SUITE(AssignAt);

TEST_P(AssignAt, IsALoopOverThePicksOnAnyView) {
  Random random(11);
  for (int trial = 0; trial < 12; ++trial) {
    const Shape shape = {random.between(1, 4), random.between(1, 9), random.between(1, 5)};
    const DType dtype = std::array{int8, float32, complex128}[trial % 3];
    auto [x, expected] = random.view(shape, dtype, device());
    if (!x.is_writable()) x = copy(x);
    const int64_t count = random.between(1, 20);
    Integers picks(count);
    for (int64_t& pick : picks) pick = random.between(-shape[1], shape[1] - 1);
    const Sample values = random.view({shape[0], count, shape[2]}, dtype, device());
    for (const Shape& index : indices_of(values.array.shape())) {
      const Shape target = {index[0], (picks[index[1]] + shape[1]) % shape[1], index[2]};
      expected[position_of(target, shape)] =
          values.values[position_of(index, values.array.shape())];
    }

    const auto written = [&](const Array& y) {
      assign_at(y, {array(picks, here())}, values.array, {.axis = -2});
      return y;
    };
    EXPECT_EQ(values_of(fuse([&] { return written(copy(x)); })()), expected) << describe(x);
    EXPECT_EQ(values_of(written(x)), expected) << describe(x);
  }
}

TEST_P(AssignAt, TheLastOfManyRepeatsWins) {
  constexpr int64_t count = 300'007;
  const Array x = zeros({100}, here(int32));
  assign_at(x, {counting({count}) % 100}, counting({count}));
  Integers expected(100);
  for (int64_t k = count - 100; k < count; ++k) expected[k % 100] = k;
  EXPECT_EQ(integers(x), expected);
}

TEST_P(AssignAt, IndicesBroadcastAndValuesAreReadFirst) {
  const Array x = counting({2, 3});
  assign_at(x, {of({1, 0}, uint8, Shape{2, 1}), of({0, 2}, int64)}, x(Slice{}, Slice{0, 2}));
  EXPECT_EQ(typed(x), "int32 [[3, 1, 4], [0, 4, 1]]");
  assign_at(x, {of({1}, int8, Shape{})}, 7.9);
  assign_at(x, {zeros({0}, here(int64))}, 9);
  EXPECT_EQ(typed(x), "int32 [[3, 1, 4], [7, 7, 7]]");
}

TEST_P(AssignAt, TakesNoMemoryOfTheArraysSize) {
  const Array x = zeros({1 << 22}, here(int8));
  const Array picks = of({5, -1, 5}, int64);
  reset_peak_bytes(device());
  const int64_t before = device_info(device()).in_use_bytes;
  assign_at(x, {picks}, 1);
  EXPECT_LT(device_info(device()).peak_bytes - before, x.size() / 4);
  EXPECT_EQ(sum(x).item<int64_t>(), 2);
}

TEST_P(AssignAt, WritesNothingWhenItRefuses) {
  const Array x = counting({3});
  const Array picks = of({0, 1}, int64);
  EXPECT_THROW(assign_at(x, {picks * 3}, 9), std::out_of_range);
  EXPECT_THROW(assign_at(x, {picks, picks}, 9), std::out_of_range);
  EXPECT_THROW(assign_at(x, {picks * 1.0}, 9), DTypeError);
  EXPECT_THROW(assign_at(x, {picks}, 1i), DTypeError);
  EXPECT_THROW(assign_at(x, {picks}, x), std::invalid_argument);
  EXPECT_THROW(assign_at(broadcast_to(x, {2, 3}), {picks}, 9), std::invalid_argument);
  const auto write_to = [&](const Array& y, const Array& where) {
    assign_at(y, {where}, 9);
    return y;
  };
  EXPECT_THROW(fuse(write_to)(x, picks), TraceError);
  EXPECT_THROW(fuse([&] { return write_to(copy(x), picks - 4); })(), std::out_of_range);
  EXPECT_EQ(typed(x), "int32 [0, 1, 2]");
}

}  // namespace
}  // namespace cisoid::test
