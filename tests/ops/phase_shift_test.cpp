// A real spectrum times one number, which runs at half length where a device has no real transform.
#include <fmt/format.h>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(PhaseShift);

TEST_P(PhaseShift, FusedItEqualsItsSteps) {
  // The CPU lacks a real transform only for long rows with a large prime factor.
  for (const std::int64_t n : device().is_cpu() ? Shape{200006} : Shape{4, 12}) {
    const Array x = noise({n, 2}, float64, device());
    for (const std::complex<double> gain : {std::complex(0.0, -1.0), {0.6, 2}, {1, 0}}) {
      const auto turn = [&](const Array& a) {
        const Array bins = rfft(a, {.axis = 0, .norm = Norm::ortho});
        return irfft(gain.real() == 0 ? -bins / gain : gain * bins, {n, 0, Norm::ortho});
      };
      EXPECT_LT(max(abs(fuse(turn)(x) - turn(x))).item<double>(), 1e-13) << n << ", " << gain;
      EXPECT_THAT(fuse(turn).explain(x), testing::HasSubstr(fmt::format("({}, 2) complex", n / 2)))
          << n;
    }
  }
}

TEST_P(PhaseShift, AHugeGainDoesNotOverflow) {
  const Array x = noise({device().is_cpu() ? 200006 : 12}, float32, device()) * 1e-20;
  const auto turn = [](const Array& a) {
    return irfft(rfft(a) * std::complex(0.0, 1e38), {.norm = Norm::forward});
  };
  EXPECT_LT(relative_l2_error(fuse(turn)(x), turn(x)), epsilon(float32));
}

TEST_P(PhaseShift, OtherBinsOrLengthsAreNotTakenForIt) {
  const Array x = noise({16}, float64, device());
  const std::complex<double> gain(1, 2);
  const auto others = [&](const Array& a) {
    return concatenate({irfft(slice(fft(a), {1, 10}) * gain), irfft(rfft(a) * gain, {.n = 17}),
                        irfft(slice(fft(a * gain), {0, 9}) * gain), irfft(rfft(a) + gain),
                        irfft(slice(ifft(a), {0, 9}) * gain), irfft(rfft(a) * gain, {.n = 8})});
  };
  EXPECT_LT(relative_l2_error(fuse(others)(x), others(x)), 1e-14);
}

}  // namespace
}  // namespace cisoid::test
