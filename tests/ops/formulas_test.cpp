// Differences, repeats, look-ups, conversions and typed views.
#include "cisoid/conversions.hpp"
#include "cisoid/differences.hpp"
#include "cisoid/search.hpp"
#include "cisoid/tiling.hpp"
#include "cisoid/typed_views.hpp"
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using Invalid = std::invalid_argument;

CISOID_DEVICE_SUITE(Formulas);

TEST_P(Formulas, DifferencesMatchRepeatedSubtraction) {
  const Array x = Draws(1).view({11}, int32, device());
  Values expected = values_of(x);
  for (int n = 0; n < 13; ++n) {
    const Array got = diff(x, {.n = n});
    EXPECT_EQ(values_of(got), expected) << n;
    std::adjacent_difference(expected.begin(), expected.end(), expected.begin());
    if (!expected.empty()) expected.erase(expected.begin());
  }
  const Array y = make({1, 4, 9, 2}, int8, device(), Shape{2, 2});
  expect_values(diff(y, {.axis = 0, .prepend = y(0, 0)}), {0, 3, 8, -2});
  expect_values(ptp(y, {.axis = 1}), {3, 7});
  EXPECT_ERROR(diff(y, {.n = -1}), Invalid, "diff: n is -1");
}

TEST_P(Formulas, RepeatsFollowTheirIndices) {
  const Array x = transpose(make({1, 3, 2, 4}, float32, device(), Shape{2, 2}));
  expect_values(tile(x, 2), {1, 2, 1, 2, 3, 4, 3, 4});
  EXPECT_EQ(tile(x, {3, 0, 1}).shape(), (Shape{3, 0, 2}));
  expect_values(repeat(x, 2, {.axis = 1}), {1, 1, 2, 2, 3, 3, 4, 4});
  expect_values(repeat(x, {0, 2, 1, 0}), {2, 2, 3});
  expect_values(outer(x[1], x), {3, 6, 9, 12, 4, 8, 12, 16});
  const std::int64_t huge = std::int64_t{1} << 58;
  EXPECT_ERROR(tile(x, {huge, huge}), Invalid, "tile");
  EXPECT_ERROR(repeat(x, {huge, huge, huge, huge}), Invalid, "repeat");
}

TEST_P(Formulas, SearchesMatchTheStandardLibrarys) {
  const Array v = Draws(2).view({3, 37}, int16, device());
  for (const std::int64_t n : {0, 1, 2, 8, 9, 1001}) {
    std::vector<int> table = noise({n}, int32, device()).to_vector<int>();
    std::ranges::sort(table);
    Values left;
    Values right;
    for (const int value : v.to_vector<int>()) {
      left.emplace_back(std::ranges::lower_bound(table, value) - table.begin());
      right.emplace_back(std::ranges::upper_bound(table, value) - table.begin());
    }
    const Array a = array(table, {.device = device()});
    expect_values(searchsorted(a, v), left);
    expect_values(searchsorted(a, v, {.side = "right"}), right);
  }
}

TEST_P(Formulas, InterpolatesBetweenNeighbours) {
  const Array x = make({-1, 0, 0.5, 2, 3, 4}, float32, device());
  const Array xp = make({0, 1, 3}, int8, device());
  const Array fp = make({10, 20, 0}, int8, device());
  expect_values(interp(x, xp, fp), {10, 10, 15, 10, 0, 0});
  expect_values(interp(x, xp, fp, {.left = 1, .right = 2}), {1, 10, 15, 10, 0, 2});
  expect_values(interp(x, flip(xp), flip(fp), {.period = 5}), {5, 10, 15, 10, 0, 5});
  EXPECT_ERROR(fuse([&](const Array& t) { return interp(x, t, fp, {.period = 5}); })(xp),
               TraceError, "interp: with a period");
}

TEST_P(Formulas, ConvertsUnitsAndSpecialValues) {
  const Array x = make({180, NAN, INFINITY, -INFINITY}, float32, device());
  expect_values(nan_to_num(x, {.nan = 1, .posinf = 2, .neginf = 3}), {180, 1, 2, 3});
  EXPECT_EQ(nan_to_num(x)[3].item<float>(), std::numeric_limits<float>::lowest());
  expect_values(deg2rad(x[0]), {std::numbers::pi});
  expect_values(rad2deg(x[0]), {180 * 180 / std::numbers::pi});
}

TEST_P(Formulas, TypedViewsShareMemory) {
  const Array x = make({1, 2, 3, 4, 5, 6}, float32, device());
  const Array z = view_as(x[Slice{2}], complex64);
  expect_values(z, {{3, 4}, {5, 6}});
  real_view(z).assign(imag_view(flip(z)));
  expect_values(x, {1, 2, 6, 4, 4, 6});
  EXPECT_ERROR(view_as(x[Slice{1, 3}], complex64), Invalid, "copy it first");
}

}  // namespace
}  // namespace cisoid::test
