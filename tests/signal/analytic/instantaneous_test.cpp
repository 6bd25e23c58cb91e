#include "cisoid/instantaneous.hpp"

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;

CISOID_DEVICE_SUITE(InstantaneousFrequency);

TEST_P(InstantaneousFrequency, FollowsALongChirpAtAnyAmplitude) {
  constexpr std::int64_t n = 100001;
  const Array k = arange(n, {float64, device()});
  const Array turns = (0.45 / n * k - 0.45) * k;
  const Array expected = 8 * (0.45 / n * (2 * k[Slice{1}] - 1) - 0.45);
  for (const double amplitude : {1e-30, 1e30}) {
    const Array z = astype(amplitude * exp(make_complex(0, turn * turns)), complex64);
    const Array f = instantaneous_frequency(z, {.fs = 8});
    EXPECT_EQ(f.dtype(), float32);
    EXPECT_LT(relative_l2_error(f, expected), 2e-6);
  }
}

TEST_P(InstantaneousFrequency, GivesARealTonesFrequency) {
  for (const DType dtype : {float32, float64}) {
    for (const std::int64_t n : {97, 120}) {
      const Array cycles = array({{9.0}, {40.0}}, {.device = device()});
      const Array phase = cycles * arange(n, {float64, device()}) % n * (turn / n);
      const Array x = transpose(astype(cos(phase + 1), dtype));
      const Array f = instantaneous_frequency(x, {static_cast<double>(n), 0});
      EXPECT_EQ(f.shape(), (Shape{n - 1, 2}));
      EXPECT_LT(relative_l2_error(f, broadcast_to(transpose(cycles), f.shape())), epsilon(dtype));
    }
  }
}

TEST_P(InstantaneousFrequency, NeedsASampleAndARate) {
  const Array x = noise({2, 1}, float32, device());
  EXPECT_EQ(instantaneous_frequency(x).shape(), (Shape{2, 0}));
  EXPECT_ERROR(instantaneous_frequency(x[Slice{0, 0}], {.axis = 0}), std::invalid_argument,
               "instantaneous_frequency: the length of x");
  EXPECT_ERROR(instantaneous_frequency(x, {.fs = 0}), std::invalid_argument, "fs is 0");
}

}  // namespace
}  // namespace cisoid::test
