#include "checks.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/fuse.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Firwin2);

TEST_P(Firwin2, GivesSciPysTapsForEverySymmetry) {
  const auto taps = [](std::int64_t numtaps, const Reals& gain, bool antisymmetric) {
    return reals_of(firwin2(numtaps, {0, 2, 2, 4}, gain,
                            {.antisymmetric = antisymmetric, .fs = 8, .device = device()}));
  };
  EXPECT_THAT(taps(5, {1, 1, 0, 0.5}, false), is_near({0.004267766952966, 0.114250688799452, 0.625,
                                                       0.114250688799452, 0.004267766952966}));
  EXPECT_THAT(taps(4, {1, 1, 0.5, 0}, false),
              is_near({0.002427669266947, 0.394601991724801, 0.3946019917248, 0.002427669266947}));
  EXPECT_THAT(taps(5, {0, 1, 0.5, 0}, true), is_near({0.006035533905933, 0.166266057179386, 0,
                                                      -0.166266057179386, -0.006035533905933}));
  EXPECT_THAT(taps(4, {0, 1, 0.5, 1}, true), is_near({0.004105145557435, 0.368556929405265,
                                                      -0.368556929405265, -0.004105145557435}));
}

TEST_P(Firwin2, FollowsTheLinesBetweenItsPoints) {
  const Values taps = values_of(
      firwin2(401, {0, 0.3, 0.6, 1}, {1, 2, 0, 0.5}, {.nfreqs = 1000, .device = device()}));
  for (const auto& [frequency, gain] : {std::pair(0.15, 1.5), {0.45, 1.0}, {0.8, 0.25}}) {
    EXPECT_NEAR(gain_at(taps, frequency), gain, 1e-4);
  }
}

TEST_P(Firwin2, DesignsInsideFuse) {
  const auto delay = fuse([](const Array& x) {
    return x * firwin2(3, {0, 1}, {1, 1},
                       {.window = std::nullopt, .dtype = float32, .device = x.device()});
  });
  const Array y = delay(make({2}, float32, device()));
  EXPECT_EQ(y.dtype(), float32);
  EXPECT_THAT(reals_of(y), is_near({0, 2, 0}));
}

TEST(Firwin2Arguments, AreChecked) {
  using Error = std::invalid_argument;
  EXPECT_ERROR(firwin2(5, {0, 1}, {1}), Error, "firwin2: there are 2 frequencies and 1 gains");
  EXPECT_ERROR(firwin2(5, {0, 0.9}, {1, 1}), Error, "end at fs / 2");
  EXPECT_ERROR(firwin2(5, {0, 0, 1}, {1, 1, 1}), Error, "repeats 0");
  EXPECT_ERROR(firwin2(5, {0, 0.5, 0.4, 1}, {1, 1, 1, 1}), Error, "0.4 follows 0.5");
  EXPECT_ERROR(firwin2(5, {0, 0.5, 0.5, 0.5, 1}, {1, 1, 1, 1, 1}), Error, "three frequencies");
  EXPECT_ERROR(firwin2(4, {0, 1}, {1, 1}), Error, "the gain at fs / 2 is 1");
  EXPECT_ERROR(firwin2(4, {0, 1}, {1, 1}, {.antisymmetric = true}), Error, "the gain at 0 is 1");
  EXPECT_ERROR(firwin2(5, {0, 1}, {1, 1}, {.nfreqs = 5}), Error, "nfreqs is 5");
}

}  // namespace
}  // namespace cisoid::test
