#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(RowGroupKernel);

TEST_P(RowGroupKernel, StandardisesRowsOfEachSort) {
  const auto standardised = [](const Array& x) {
    return (x - mean(x, {.axis = -1, .keepdims = true})) / std(x, {.axis = -1, .keepdims = true});
  };
  // A team of a block, in vectors; and many teams in a block, the last of which have no row.
  EXPECT_TRUE(matches_reference(standardised, noise({3, 3100}, float32, device())));
  EXPECT_TRUE(matches_reference(standardised, noise({37, 101}, complex64, device())));
}

TEST_P(RowGroupKernel, HandsOnWholeRowsAndPositions) {
  const auto formula = [](const Array& x) {
    const Array y = concatenate({flip(x, -1) - min(x, {-1, true})});
    return slice(y, {5}, -1) * argmax(y, {-1, true});
  };
  const Array x = slice(noise({3, 6, 300}, float64, device()), {1}, 1);
  EXPECT_THAT(explain(fuse(formula), x),
              testing::StartsWith(device().is_cuda() ? "1 kernel" : "4 kernels"));
  EXPECT_TRUE(matches_reference(formula, x));
}

TEST_P(RowGroupKernel, SumsPastTheRangeAndPrecisionOfSingle) {
  Values values(128, 3e38);
  for (int k = 0; k < 64; ++k) values[k] = k == 5 ? 1e8 : k == 41 ? -1e8 : 1;
  const Array x = make(values, float32, device(), Shape{2, 64});
  const auto mean_in_each_place = [](const Array& a) {
    return mean(a, {.axis = -1, .keepdims = true}) + a * 0;
  };
  const std::vector<float> means = fuse(mean_in_each_place)(x).to_vector<float>();
  EXPECT_EQ(means.front(), 62.0F / 64);
  EXPECT_EQ(means.back(), 3e38F);
}

}  // namespace
}  // namespace cisoid::test
