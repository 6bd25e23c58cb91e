// What a plan stores, what it computes again, and what it writes in place.
#include <string>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

CISOID_DEVICE_SUITE(Recomputation);

template <typename Function, typename... Arrays>
int kernels_of(const Function& function, const Arrays&... arrays) {
  return std::stoi(explain(fuse(function), arrays...));
}

template <typename Function, typename... Arrays>
double error_of_fusing(const Function& function, const Arrays&... arrays) {
  return relative_l2_error(fuse(function)(arrays...), function(arrays...));
}

// Large, but with no memory to speak of.
Array wide(const Shape& shape, Device device) {
  return broadcast_to(ones({}, {float32, device}), shape);
}

TEST_P(Recomputation, ACostlyValueThatIsReadOftenIsStored) {
  const auto costly = [](const Array& a, const Array& b) { return a * cos(exp(sin(b))); };
  const auto cheap = [](const Array& a, const Array& b) { return a * (b + 1); };
  const Array row = noise({4096}, float32, device());
  EXPECT_EQ(kernels_of(costly, wide({4096, 4096}, device()), row), 2);
  EXPECT_EQ(kernels_of(costly, row, row), 1);
  EXPECT_EQ(kernels_of(cheap, wide({4096, 4096}, device()), row), 1);
}

TEST_P(Recomputation, AStencilTakesNoMoreThanAStepForEachTurn) {
  const auto diffuse = [](Array u) {
    for (int turn = 0; turn < 50; ++turn) u = u + 0.1 * (roll(u, 1) + roll(u, -1) - 2 * u);
    return u;
  };
  const Array u = noise({1 << 17}, float32, device());
  EXPECT_LE(kernels_of(diffuse, u), 50);
  EXPECT_LT(error_of_fusing(diffuse, u), 1e-6);
}

TEST_P(Recomputation, ShiftedViewsOfATransformShareOneTemporary) {
  const auto second_difference = [](const Array& a) {
    const Array y = fft(a);
    return slice(y, {2}, 0) - 2 * slice(y, {1, -1}, 0) + slice(y, {0, -2}, 0);
  };
  const Array x = noise({16, 64}, complex64, device());
  EXPECT_THAT(explain(fuse(second_difference), x), StartsWith("2 kernels, 8192 bytes"));
  EXPECT_LT(error_of_fusing(second_difference, x), 1e-6);
}

TEST_P(Recomputation, AFilterWritesAlongTheAxisThatItReads) {
  const Array taps = noise({9}, float32, device());
  const auto turned = [&](const Array& a) { return transpose(upfirdn(taps, a, 2, 1)) + 1; };
  const Array x = noise({200, 200}, float32, device());
  EXPECT_THAT(explain(fuse(turned), x), HasSubstr("2. map"));
  EXPECT_THAT(explain(fuse(turned), transpose(x)), Not(HasSubstr("2. map")));
  EXPECT_LT(error_of_fusing(turned, x), 1e-6);
}

TEST(RecomputationOnTheCpu, AFilterReadsInterleavedSamplesFlatButNotTransposedOnes) {
  const Array taps = noise({9}, float32, Device::cpu());
  const Array turns = noise({4}, float32, Device::cpu());
  const Array x = noise({1 << 18, 2}, float32, Device::cpu());
  const auto mixed = [&](const Array& a) {
    return upfirdn(taps, ravel(reshape(a(ellipsis, 0), {-1, 4}) * turns), 1, 2);
  };
  const auto turned = [&](const Array& a) {
    return upfirdn(taps, ravel(transpose(reshape(a, {512, -1})) * 2), 1, 2);
  };
  EXPECT_EQ(kernels_of(mixed, x), 1);
  EXPECT_EQ(kernels_of(turned, x), 2);
}

TEST_P(Recomputation, RepeatedResultsAreArraysOfTheirOwn) {
  const auto twice = fuse([](const Array& a) { return std::pair(sum(a * a), sum(a * a)); });
  auto [first, second] = twice(make({1, 2, 3}, float64, device()));
  first += 1;
  EXPECT_EQ(first.item<double>(), 15);
  EXPECT_EQ(second.item<double>(), 14);
}

TEST_P(Recomputation, ALoopOfWritesNeedsNoCopies) {
  const auto overlap_add = [](const Array& frames) {
    const std::int64_t count = frames.shape()[0];
    Array y = zeros({count * 4 + 4}, {frames.dtype(), frames.device()});
    for (std::int64_t k = 0; k < count; ++k) slice(y, {k * 4, k * 4 + 8}) += frames[k];
    return y;
  };
  const Array frames = noise({3000, 8}, int32, device());
  EXPECT_THAT(explain(fuse(overlap_add), frames), StartsWith("3001 kernels, no temporary arrays"));
  EXPECT_EQ(error_of_fusing(overlap_add, frames), 0);
}

TEST_P(Recomputation, ALoopOfWritesKeepsOnlyTheOldValuesThatItNeeds) {
  const auto shuffle = [](const Array& x) {
    Array y = x + 1;
    std::vector<Array> seen;
    for (std::int64_t k = 0; k < 100; ++k) {
      seen.push_back(slice(y, {k, k + 2}) * 2);
      slice(y, {k, k + 3}).assign(flip(slice(y, {k + 1, k + 4})));
    }
    seen.push_back(y);
    return concatenate(seen);
  };
  const Array x = noise({100000}, int32, device());
  EXPECT_EQ(error_of_fusing(shuffle, x), 0);
  const std::string plan = explain(fuse(shuffle), x);
  EXPECT_LT(std::stoll(plan.substr(plan.find(", ") + 2)), 2 * x.size() * itemsize(int32));
}

TEST_P(Recomputation, TwoCopiesOfOneArrayDoNotShareItsMemory) {
  const auto before_and_after = fuse([](const Array& x) {
    Array y = cumsum(x);
    const Array before = concatenate({y});
    y[0].assign(9);
    return std::pair(before, y);
  });
  const auto [before, after] = before_and_after(make({1, 2, 3}, int64, device()));
  EXPECT_EQ(before.to_vector<int>(), (std::vector{1, 3, 6}));
  EXPECT_EQ(after.to_vector<int>(), (std::vector{9, 3, 6}));

  const auto in_two_shapes = fuse([](const Array& x) {
    const Array y = concatenate({x, x});
    return std::pair(copy(y), copy(reshape(y, {2, 2})));
  });
  auto [flat, square] = in_two_shapes(make({1, 2}, int64, device()));
  flat += 1;
  EXPECT_EQ(square.to_vector<int>(), (std::vector{1, 2, 1, 2}));
}

TEST_P(Recomputation, AWriteToAllOfATransposeLeavesItsSourceAlone) {
  const auto overwritten = fuse([](const Array& x) {
    const Array y = x * 10;
    const Array swapped = concatenate({slice(x, {1}, 0), slice(x, {0, 1}, 0)});
    transpose(y).assign(transpose(swapped));
    return y;
  });
  EXPECT_EQ(overwritten(make({1, 2, 3, 4}, int64, device(), Shape{2, 2})).to_vector<int>(),
            (std::vector{3, 4, 1, 2}));
}

TEST_P(Recomputation, AStoreMayNeedAVeryLongChainOfLaterValues) {
  const auto formula = [](const Array& x) {
    const Array first = cumsum(x);
    Array later = x;
    for (int k = 0; k < 20000; ++k) later = later + x;
    return first + later;
  };
  EXPECT_EQ(fuse(formula)(make({1, 2}, int64, device())).to_vector<std::int64_t>(),
            (std::vector<std::int64_t>{20002, 40005}));
}

CISOID_DEVICE_SUITE(ShortReductions);

Array filter_bank(const Array& x, const Array& h, std::int64_t channels) {
  const Array frames = slice(sliding_window_view(x, {h.size()}), {.step = channels}, 0) * h;
  return fft(sum(reshape(frames, {frames.shape()[0], -1, channels}), {.axis = 1}));
}

TEST_P(ShortReductions, APolyphaseFilterBankIsOneKernel) {
  const Array x = noise({5000}, complex64, device());
  for (const std::int64_t taps : {3, 8, 32}) {
    const Array h = noise({taps * 64}, float32, device(), 2);
    EXPECT_THAT(explain(fuse(filter_bank), x, h, 64), StartsWith("1 kernel, no temporary arrays"));
    const Array exact = filter_bank(astype(x, complex128), astype(h, float64), 64);
    EXPECT_LT(relative_l2_error(fuse(filter_bank)(x, h, 64), exact), 3e-7);
  }
}

TEST_P(ShortReductions, KeepTheWidthThatTheirResultHas) {
  const auto wide_sums = [](const Array& x) {
    return cumsum(sum(x, {.axis = 1, .dtype = float64}));
  };
  const Array x = make({1e8, 1, -1e8, 1, 1e8, -1e8}, float32, device(), Shape{2, 3});
  EXPECT_THAT(explain(fuse(wide_sums), x), Not(HasSubstr("reduce")));
  EXPECT_EQ(fuse(wide_sums)(x).to_vector<double>(), (std::vector<double>{1, 2}));

  const auto counts = [](const Array& a) { return max(sum(a, {.axis = 1})); };
  EXPECT_EQ(fuse(counts)(make({100, 100, 100, 1, 2, 3}, int8, device(), Shape{2, 3})).item<int>(),
            300);
}

TEST_P(ShortReductions, AnExtremeKeepsItsNaNAndItsPosition) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const Array x = make({1, 5, 2, 7, nan, 9}, float32, device(), Shape{2, 3});
  const auto values =
      fuse([](const Array& a) { return cumsum(max(a, {1})); })(x).to_vector<float>();
  EXPECT_EQ(values[0], 5);
  EXPECT_TRUE(std::isnan(values[1]));
  EXPECT_EQ(
      fuse([](const Array& a) { return cumsum(argmax(a, {1})); })(x).to_vector<std::int64_t>(),
      (std::vector<std::int64_t>{1, 2}));
}

}  // namespace
}  // namespace cisoid::test
