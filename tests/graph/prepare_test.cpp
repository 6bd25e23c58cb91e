#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;

CISOID_DEVICE_SUITE(Prepare);

TEST_P(Prepare, TracesOnceAndReadsItsArraysOnEachCall) {
  Array x = array({1.0, 3.0}, {.device = device()});
  Array offset = array({10.0, 20.0}, {.device = device()});
  double gain = 2;
  int traces = 0;
  auto call = fuse([&](const Array& a) {
                ++traces;
                return std::pair(a / sum(a) * gain + offset, max(a));
              }).prepare(x);
  const auto [shares, largest] = call();
  EXPECT_THAT(shares.to_vector<double>(), ElementsAre(10.5, 21.5));
  x[0].assign(5);
  offset += 1;
  gain = 100;
  call();
  EXPECT_THAT(shares.to_vector<double>(), ElementsAre(12.25, 21.75));
  EXPECT_EQ(largest.item<double>(), 5);
  EXPECT_EQ(traces, 1);
}

TEST_P(Prepare, OutlivesItsArgumentsHandlesAndTheCaches) {
  const Array expected = rfft(noise({3, 100}, float32, device())(ellipsis, Slice{1}));
  auto spectrum = fuse([](const Array& x) {
                    return rfft(x);
                  }).prepare(noise({3, 100}, float32, device())(ellipsis, Slice{1}));
  clear_caches();
  EXPECT_EQ(relative_l2_error(spectrum(), expected), 0);
}

TEST_P(Prepare, ChecksValuesOnEachCall) {
  Array positions = array({1, 0}, {.device = device()});
  auto call = fuse([](const Array& x, const Array& at) {
                return take(x, at);
              }).prepare(array({4, 5}, {.device = device()}), positions);
  EXPECT_THAT(call().to_vector<int>(), ElementsAre(5, 4));
  positions += 1;
  EXPECT_THROW(call(), std::out_of_range);
  positions -= 1;
  EXPECT_THAT(call().to_vector<int>(), ElementsAre(5, 4));
}

TEST_P(Prepare, TakesEmptyArraysAndViews) {
  const Array x = array({1, 2}, {.device = device()});
  EXPECT_EQ(fuse([](const Array& a) { return a + 1; }).prepare(x[Slice{0, 0}])().size(), 0);
  EXPECT_THAT(fuse([](const Array& a) { return flip(a); }).prepare(x)().to_vector<int>(),
              ElementsAre(2, 1));
}

TEST_P(Prepare, IsRefusedInsideAFusedFunction) {
  const Array x = ones({2}, {.device = device()});
  const auto twice = fuse([](const Array& a) { return a + a; });
  auto call = twice.prepare(x);
  EXPECT_ERROR(fuse([&] { return call(); })(), TraceError, "prepared call cannot run inside");
  EXPECT_ERROR(fuse([&] { return twice.prepare(x)(); })(), TraceError, "cannot be called inside");
}

}  // namespace
}  // namespace cisoid::test
