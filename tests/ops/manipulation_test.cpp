// Views, and the copies that rearrange elements.
#include "ops/common.hpp"

namespace cisoid::test {
namespace {

CISOID_ARRAY_SUITE(Views);

TEST_P(Views, SlicesFollowPython) {
  const Array x = counting({5});
  constexpr int64_t top = std::numeric_limits<int64_t>::max();
  const std::pair<Slice, Integers> cases[] = {{{}, {0, 1, 2, 3, 4}},
                                              {{1, -1}, {1, 2, 3}},
                                              {{-9, 9, 2}, {0, 2, 4}},
                                              {{3, 1}, {}},
                                              {{5}, {}},
                                              {{.step = -2}, {4, 2, 0}},
                                              {{3, 0, -1}, {3, 2, 1}},
                                              {{9, -9, -3}, {4, 1}},
                                              {{-9, {}, -1}, {}},
                                              {{1, -1, -1}, {}},
                                              {{1, top, top}, {1}},
                                              {{top, -top - 1, -top - 1}, {4}}};
  for (const auto& [range, expected] : cases) {
    EXPECT_EQ(integers(x[range]), expected);
    EXPECT_EQ(integers(slice(x, range)), expected);
  }
}

TEST_P(Views, IndexTakesPositionsEllipsisAndNewAxes) {
  const Array x = counting({2, 3, 4});
  EXPECT_EQ(typed(x(1, -1, 2)), "int32 22");
  EXPECT_EQ(typed(x(ellipsis, 1)), "int32 [[1, 5, 9], [13, 17, 21]]");
  EXPECT_EQ(typed(x(0, ellipsis, newaxis, Slice{.step = -3})),
            "int32 [[[3, 0]], [[7, 4]], [[11, 8]]]");
  EXPECT_EQ(x(0, 0, ellipsis, 0).shape(), Shape{});
  EXPECT_EQ(x[1].data<std::int32_t>(), x.data<std::int32_t>() + 12);
}

TEST_P(Views, AxesMoveWithoutCopying) {
  const Array x = counting({2, 3, 4});
  const auto expect_view = [&](const Array& view, const Shape& shape, const Strides& strides) {
    EXPECT_EQ(view.shape(), shape);
    EXPECT_EQ(view.strides(), strides);
    EXPECT_EQ(view.data<void>(), x.data<void>());
  };
  expect_view(transpose(x), {4, 3, 2}, {1, 4, 12});
  expect_view(transpose(x, {1, -1, 0}), {3, 4, 2}, {4, 1, 12});
  expect_view(swapaxes(x, 0, -2), {3, 2, 4}, {4, 12, 1});
  expect_view(moveaxis(x, -1, 0), {4, 2, 3}, {1, 12, 4});
  expect_view(moveaxis(x, 0, -1), {3, 4, 2}, {4, 1, 12});
  expect_view(squeeze(expand_dims(expand_dims(x, -1), 1)), {2, 3, 4}, {12, 4, 1});
  expect_view(reshape(x[Slice{.step = 1}], {-1, 6}), {4, 6}, {6, 1});
  expect_view(ravel(slice(x, {.step = 2})), {12}, {2});
  EXPECT_EQ(squeeze(counting({1, 2, 1}), -1).shape(), (Shape{1, 2}));
  EXPECT_EQ(expand_dims(x, -1).shape(), (Shape{2, 3, 4, 1}));
}

TEST_P(Views, Flip) {
  EXPECT_EQ(typed(flip(counting({2, 2}))), "int32 [[3, 2], [1, 0]]");
  EXPECT_EQ(typed(flip(counting({2, 2}), -1)), "int32 [[1, 0], [3, 2]]");
  EXPECT_EQ(flip(counting({0, 2})).shape(), (Shape{0, 2}));
}

TEST_P(Views, BroadcastsAndWindowsAreReadOnly) {
  const Array spread = broadcast_to(counting({2, 1}), {1, 2, 3});
  EXPECT_EQ(typed(spread), "int32 [[[0, 0, 0], [1, 1, 1]]]");
  const Array windows = sliding_window_view(counting({4}), {3});
  EXPECT_EQ(typed(windows), "int32 [[0, 1, 2], [1, 2, 3]]");
  EXPECT_FALSE(spread.is_writable() || windows.is_writable() || windows[0].is_writable());
  EXPECT_TRUE(copy(windows).is_writable());
  EXPECT_EQ(typed(sliding_window_view(counting({2, 3}), {2, 2})),
            "int32 [[[[0, 1], [3, 4]], [[1, 2], [4, 5]]]]");
  EXPECT_EQ(typed(sliding_window_view(counting({3, 1}), {2}, {.axis = 0})),
            "int32 [[[0, 1]], [[1, 2]]]");
  EXPECT_EQ(typed(sum(windows * windows, {.axis = -1})), "int64 [5, 14]");
  EXPECT_EQ(broadcast_shapes({3, 1}, {2, 1, 0}), (Shape{2, 3, 0}));
}

TEST_P(Views, RandomViewsCopyAndReshapeInRowMajorOrder) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Sample x = random.view(random.shape(4, 6), complex128, device());
    SCOPED_TRACE(describe(x.array));
    Shape shape = x.array.shape();
    std::ranges::rotate(shape, shape.begin() + random.between(0, x.array.ndim() - 1));
    EXPECT_EQ(values_of(x.array), x.values);
    EXPECT_EQ(values_of(reshape(x.array, shape)), x.values);
    EXPECT_TRUE(ascontiguousarray(x.array).is_contiguous());
  }
}

TEST_P(Views, RefuseBadArguments) {
  const Array x = counting({2, 3});
  using std::invalid_argument;
  EXPECT_ERROR(x[2], std::out_of_range, "index: 2 is out of bounds for axis 0 of length 2");
  EXPECT_ERROR(x(0, -4), std::out_of_range, "-4 is out of bounds for axis 1");
  EXPECT_ERROR(x(0, 0, 0), std::out_of_range, "3 indices are too many");
  EXPECT_ERROR(x(ellipsis, ellipsis), std::out_of_range, "only one ellipsis");
  EXPECT_ERROR(slice(x, {.step = 0}), invalid_argument, "step must not be 0");
  EXPECT_ERROR(reshape(x, {4, -1}), invalid_argument,
               "6 elements of shape (2, 3) do not make shape (4, -1)");
  EXPECT_ERROR(reshape(x, {-1, -1}), invalid_argument, "more than one -1");
  EXPECT_ERROR(reshape(x, {-2, -3}), invalid_argument, "negative length");
  EXPECT_ERROR(reshape(counting({0}), {0, -1}), invalid_argument, "do not make shape (0, -1)");
  EXPECT_ERROR(transpose(x, 0), invalid_argument, "transpose: 1 axes are named");
  EXPECT_ERROR(transpose(x, {0, -2}), invalid_argument, "repeat axis 0");
  EXPECT_ERROR(moveaxis(x, 0, 2), AxisError, "moveaxis: axis 2 is out of bounds");
  EXPECT_ERROR(expand_dims(x, -4), AxisError, "expand_dims: axis -4");
  EXPECT_ERROR(squeeze(x, 0), invalid_argument, "does not have length 1");
  EXPECT_ERROR(broadcast_to(x, {3}), invalid_argument, "(2, 3) does not broadcast to (3,)");
  EXPECT_ERROR(broadcast_to(x, {1, 3}), invalid_argument, "does not broadcast");
  EXPECT_ERROR(sliding_window_view(x, {2}), invalid_argument, "each of the 2 axes");
  EXPECT_ERROR(sliding_window_view(x, {1, 4}), invalid_argument, "a window of 4 does not fit");
}

CISOID_ARRAY_SUITE(Copies);

TEST_P(Copies, AreNewArraysEvenWhereNothingChanges) {
  const Array x = counting({3});
  for (Array y :
       {copy(x), astype(x, int32), concatenate({x}), pad(x, {{0, 0}}), roll(x, 3), real(x), conj(x),
        floor(x), power(x, 1), sum(x, {.axis = std::vector<int>(), .dtype = int32})}) {
    EXPECT_EQ(typed(y), "int32 [0, 1, 2]");
    y.assign(9);
  }
  EXPECT_EQ(typed(x), "int32 [0, 1, 2]");
  EXPECT_EQ(ascontiguousarray(x).data<void>(), x.data<void>());
}

TEST_P(Copies, CastsTruncateAndSaturate) {
  const Array x = of({-1.9, 2.9, 300, -1e30, inf, nan, 0});
  EXPECT_EQ(typed(astype(x, int8)), "int8 [-1, 2, 127, -128, 127, 0, 0]");
  EXPECT_EQ(typed(astype(x, uint8)), "uint8 [0, 2, 255, 0, 255, 0, 0]");
  EXPECT_EQ(typed(astype(of({0x1p63, -0x1p63}, float32), int64)),
            "int64 [9223372036854775807, -9223372036854775808]");
  EXPECT_EQ(typed(astype(x, bool_)), "bool [true, true, true, true, true, true, false]");
  EXPECT_EQ(typed(astype(of({-1, 256}, int32), uint8)), "uint8 [255, 0]");
  EXPECT_EQ(typed(astype(of({1i, 0}, complex64), bool_)), "bool [true, false]");
  EXPECT_ERROR(astype(of({1i}, complex64), float32), DTypeError, "take real or abs");
}

TEST_P(Copies, ConcatenateAndStack) {
  const Array x = counting({2, 2});
  EXPECT_EQ(typed(concatenate({x, counting({0, 2}), flip(x)[Slice{1}]})),
            "int32 [[0, 1], [2, 3], [1, 0]]");
  EXPECT_EQ(typed(concatenate({x, transpose(x)}, {.axis = -1})),
            "int32 [[0, 1, 0, 2], [2, 3, 1, 3]]");
  EXPECT_EQ(typed(concatenate({of({16777217}, int32), of({0.5}, float32)})),
            "float64 [16777217, 0.5]");
  EXPECT_EQ(concatenate({counting({0, 2}), counting({0, 1})}, {.axis = 1}).shape(), (Shape{0, 3}));
  EXPECT_EQ(typed(stack({x[0], x[1]}, {.axis = -1})), "int32 [[0, 2], [1, 3]]");
  EXPECT_EQ(typed(stack({x(1, 1), x(0, 1)})), "int32 [3, 1]");
}

TEST_P(Copies, StackTakesManyArrays) {
  const Array x = counting({300, 2});
  std::vector<Array> rows(300);
  for (int k = 0; k < 300; ++k) rows[k] = x[k];
  EXPECT_EQ(integers(stack(rows)), integers(x));
}

// The position that point k of a padded axis copies, found by walking from the first element.
int64_t walk(PadMode mode, int64_t n, int64_t k) {
  int64_t position = 0;
  int64_t direction = k < 0 ? -1 : 1;
  for (int64_t steps = std::abs(k); steps > 0 && n > 1; --steps) {
    if (position + direction >= 0 && position + direction < n) {
      position += direction;
    } else if (mode == PadMode::wrap) {
      position = n - 1 - position;
    } else if (mode != PadMode::edge) {
      direction = -direction;
      if (mode == PadMode::reflect) position += direction;
    }
  }
  return position;
}

TEST_P(Copies, PadModesAtEveryWidth) {
  for (const PadMode mode : {PadMode::edge, PadMode::reflect, PadMode::symmetric, PadMode::wrap}) {
    for (const int64_t n : {1, 2, 5}) {
      for (const PadWidth width : {PadWidth{1, 0}, {n - 1, n - 1}, {n, n}, {0, n + 1}, {17, 23}}) {
        Integers expected;
        for (int64_t k = -width.before; k < n + width.after; ++k)
          expected.push_back(walk(mode, n, k));
        EXPECT_EQ(integers(pad(counting({n}, int64), {width}, {.mode = mode})), expected)
            << Choice(mode).name() << ", n = " << n << ", before = " << width.before;
      }
    }
  }
}

TEST_P(Copies, PadTakesConstantsAndSeveralAxes) {
  const Array x = counting({2, 2});
  EXPECT_EQ(typed(pad(of({1, 2}, int32), {{1, 2}})), "int32 [0, 1, 2, 0, 0]");
  EXPECT_EQ(typed(pad(x, {{1, 0}, {0, 1}}, {.constant_values = 7})),
            "int32 [[7, 7, 7], [0, 1, 7], [2, 3, 7]]");
  EXPECT_EQ(typed(pad(x, {{1, 0}}, {.mode = "reflect"})),
            "int32 [[3, 2, 3], [1, 0, 1], [3, 2, 3]]");
  EXPECT_EQ(typed(pad(of({}), {{1, 1}}, {.constant_values = nan})), "float64 [nan, nan]");
  EXPECT_EQ(typed(pad(of({1}), {{1, 0}}, {.constant_values = -0.0})), "float64 [-0, 1]");
  EXPECT_EQ(typed(fuse([](const Array& y) { return pad(y + 5, {{1, 1}}); })(x[0])),
            "int32 [0, 5, 6, 0]");
}

TEST_P(Copies, Roll) {
  const Array x = counting({2, 3});
  EXPECT_EQ(typed(roll(x, 1)), "int32 [[5, 0, 1], [2, 3, 4]]");
  EXPECT_EQ(typed(roll(transpose(x), -1)), "int32 [[3, 1], [4, 2], [5, 0]]");
  EXPECT_EQ(typed(roll(x, -7, {.axis = 1})), "int32 [[1, 2, 0], [4, 5, 3]]");
  EXPECT_EQ(typed(roll(x, {1, 2}, {.axis = {0, 1}})), "int32 [[4, 5, 3], [1, 2, 0]]");
  EXPECT_EQ(typed(roll(x, 1, {.axis = {1, 1}})), "int32 [[1, 2, 0], [4, 5, 3]]");
  EXPECT_EQ(typed(roll(x[0], std::numeric_limits<int64_t>::min())), "int32 [2, 0, 1]");
  EXPECT_EQ(roll(counting({0, 3}), 1).shape(), (Shape{0, 3}));
}

TEST_P(Copies, Take) {
  const Array x = counting({2, 3});
  EXPECT_EQ(typed(take(x, of({5, -6, 1, 1}, int8, Shape{2, 2}))), "int32 [[5, 0], [1, 1]]");
  EXPECT_EQ(typed(take(x, of({2, 0}, uint64), {.axis = 1})), "int32 [[2, 0], [5, 3]]");
  EXPECT_EQ(typed(take(x, of({-1}, int64)[0], {.axis = 0})), "int32 [3, 4, 5]");
  EXPECT_EQ(typed(take(x, of({-7, 6}, int64), {.mode = "wrap"})), "int32 [5, 0]");
  EXPECT_EQ(typed(take(x, of({-1, 6}, int64), {.mode = "clip"})), "int32 [0, 5]");
  EXPECT_EQ(typed(take(x, of({0x1p63}, uint64), {.mode = "clip"})), "int32 [5]");
  EXPECT_EQ(typed(take(counting({300}), of({-1}, int8))), "int32 [299]");
  EXPECT_EQ(take(x, of({}, int32), {.axis = 1}).shape(), (Shape{2, 0}));
}

TEST_P(Copies, TakeChecksItsIndicesInsideFuseToo) {
  const Array x = counting({3});
  EXPECT_ERROR(take(x, of({0, 3}, int64)), std::out_of_range, "take: an index is out of bounds");
  EXPECT_ERROR(take(x, of({-4, 0}, int64)), std::out_of_range, "from -3 to 2");
  EXPECT_ERROR(take(x, full({1}, ~std::uint64_t{0}, here())), std::out_of_range, "out of bounds");
  const auto pick = fuse([](const Array& y, const Array& k) { return take(y, k + 1); });
  const Array result = of({7}, int32);
  EXPECT_ERROR(pick(x, of({2}, int64), out(result)), std::out_of_range, "out of bounds");
  EXPECT_EQ(typed(result), "int32 [7]");
  EXPECT_EQ(typed(pick(x, of({1}, int64))), "int32 [2]");
}

TEST_P(Copies, RandomViewsRollPadAndJoinAsDefined) {
  Random random(2);
  for (int trial = 0; trial < 10; ++trial) {
    const Shape shape = random.shape(3, 7);
    const Sample x = random.view(shape, complex128, device());
    const int axis = random.axes(x.array.ndim()).front();
    const int64_t n = shape[axis];
    const int64_t shift = random.between(0, n - 1);
    SCOPED_TRACE(fmt::format("{}, axis {}, shift {}", describe(x.array), axis, shift));
    Shape doubled = shape;
    doubled[axis] *= 2;
    Values expected;
    for (Shape index : indices_of(doubled)) {
      index[axis] = (index[axis] + n - shift) % n;
      expected.push_back(x.values[position_of(index, shape)]);
    }

    std::vector<PadWidth> widths(shape.size());
    widths[axis] = {shift, n - shift};
    EXPECT_EQ(values_of(pad(x.array, widths, {.mode = "wrap"})), expected);
    const auto twice = fuse([&](const Array& y) {
      const Array rolled = roll(y, shift, {.axis = axis});
      return concatenate({rolled, rolled}, {.axis = axis});
    });
    EXPECT_EQ(values_of(twice(x.array)), expected);
  }
}

TEST_P(Copies, RefuseBadArguments) {
  const Array x = counting({2, 3});
  using std::invalid_argument;
  EXPECT_ERROR(concatenate({}), invalid_argument, "at least one array");
  EXPECT_ERROR(concatenate({x, transpose(x)}), invalid_argument,
               "(2, 3) and (3, 2) may differ only on axis 0");
  EXPECT_ERROR(concatenate({x, x[0]}, {.axis = 1}), invalid_argument, "may differ only");
  EXPECT_ERROR(stack({x, x[0]}), invalid_argument, "stack: shapes (2, 3) and (3,)");
  EXPECT_ERROR(pad(x, {{-1, 0}}), invalid_argument, "pad: the widths are -1 and 0");
  EXPECT_ERROR(pad(x, {{1LL << 40, 0}}), invalid_argument, "over the limit");
  EXPECT_ERROR(pad(x, {{1, 1}, {1, 1}, {1, 1}}), invalid_argument, "3 widths");
  EXPECT_ERROR(pad(of({}), {{1, 1}}, {.mode = "edge"}), invalid_argument, "empty axis 0");
  EXPECT_ERROR(pad(x, {{1, 1}}, {.mode = "mean"}), invalid_argument, "'mean' is not one of");
  EXPECT_ERROR(pad(x, {{1, 1}}, {.mode = "edge", .constant_values = 1}), invalid_argument,
               "only for mode constant");
  EXPECT_ERROR(pad(x, {{1, 1}}, {.constant_values = 1LL << 40}), std::overflow_error, "pad: ");
  EXPECT_ERROR(roll(x, {1, 2, 3}, {.axis = {0, 1}}), invalid_argument, "3 shifts");
  EXPECT_ERROR(roll(x, 1, {.axis = 2}), AxisError, "roll: axis 2");
  EXPECT_ERROR(take(x, of({0})), DTypeError, "the indices are float64");
  EXPECT_ERROR(take(of({}), of({0}, int32), {.mode = "wrap"}), std::out_of_range, "is empty");
}

}  // namespace
}  // namespace cisoid::test
