// Each method of the CPU's polyphase filter, on each vector set.
#include <limits>

#include "vector_set.hpp"

namespace cisoid::test {
namespace {

using testing::HasSubstr;

// Along the last axis.
Values by_definition(const Array& h, const Array& x, int up, int down) {
  const Values samples = values_of(x);
  const Values taps = values_of(h);
  const std::int64_t n = x.shape().back();
  const std::int64_t outputs = ((n - 1) * up + h.size() + down - 1) / down;
  Values y(x.size() / n * outputs);
  for (std::int64_t at = 0; at < x.size(); ++at) {
    const std::int64_t i = at % n;
    for (std::int64_t k = (down - i * up % down) % down; k < h.size(); k += down) {
      y[at / n * outputs + (i * up + k) / down] +=
          is_complex(x.dtype()) ? samples[at] * taps[k] : samples[at].real() * taps[k].real();
    }
  }
  return y;
}

TEST_P(VectorSet, SlidesShortFilters) {
  for (const DType dtype : {float32, float64, complex64}) {
    for (const auto& [n, taps] : {std::pair(1, 3), {7, 32}, {6200, 2}, {6200, 19}}) {
      const Array h = noise({taps}, dtype, cpu, 2);
      const Array x = noise({2, n + 1}, dtype, cpu)(ellipsis, Slice{1});
      const auto filter = fuse([&](const Array& rows) { return upfirdn(h, rows); });
      if (n > 1000) {
        EXPECT_THAT(filter.explain(x), HasSubstr("neighbouring outputs"));
      }
      for (const Array& view : {x, flip(x)}) {
        EXPECT_LT(relative_l2_error(filter(view), by_definition(h, view, 1, 1)), epsilon(dtype))
            << n;
      }
    }
  }
}

TEST_P(VectorSet, FiltersColumnsAndShortRowsInTheLanes) {
  for (const DType dtype : {float32, complex128}) {
    for (const auto& [up, down, taps] : {std::tuple(1, 1, 41), {3, 2, 2}, {2, 7, 50}}) {
      const Array h = noise({taps}, dtype, cpu, 2);
      const auto filter = fuse([&](const Array& rows) { return upfirdn(h, rows, up, down); });
      const Array columns = transpose(noise({333, 37}, dtype, cpu));
      EXPECT_THAT(filter.explain(columns), HasSubstr("a row in each"));
      for (const Array& x : {columns, noise({2, 35, 9}, dtype, cpu)}) {
        EXPECT_LT(relative_l2_error(filter(x), by_definition(h, x, up, down)), epsilon(dtype))
            << up;
      }
    }
  }
}

TEST_P(VectorSet, ConvolutionsKeepNaNsAndInfiniteTapsToTheirOwnTerms) {
  for (const Array& x :
       {transpose(noise({150, 20}, float32, cpu)), noise({1, 5000}, float32, cpu)}) {
    const Array h = noise({6}, float32, cpu, 2);
    x(0, 70).assign(std::numeric_limits<float>::quiet_NaN());
    EXPECT_EQ(sum(isnan(upfirdn(h, x))).item<int>(), 6);
    h[2].assign(std::numeric_limits<float>::infinity());
    const Array y = upfirdn(h, x);
    EXPECT_EQ(sum(isnan(y)).item<int>(), 6);
    EXPECT_EQ(sum(!isnan(y) && !isinf(y)).item<int>(), 5 * x.shape()[0]);
  }
}

TEST_P(VectorSet, FiltersAPeriodicLoad) {
  const Array h = noise({45}, float32, cpu, 2);
  for (const std::int64_t period : {4, 7, 100, 1500}) {
    const Array x = noise({2, 3000 / period * period}, float32, cpu);
    const Array turns = noise({period}, complex64, cpu, 3);
    const Array gains = noise({x.shape()[1] / period, 1}, float32, cpu, 4);
    for (const std::int64_t start : {0, 3}) {
      const auto mixed = [&](const Array& rows) {
        return reshape(reshape(rows, {2, -1, period}) * turns + gains, {2, -1})(ellipsis,
                                                                                Slice{start, -2});
      };
      const Array y = fuse([&](const Array& rows) { return upfirdn(h, mixed(rows), 1, 3); })(x);
      EXPECT_LT(relative_l2_error(y, by_definition(h, mixed(x), 1, 3)), 2e-6) << period;
    }
  }
}

}  // namespace
}  // namespace cisoid::test
