// Sizes that only a real card can take.
#include "cisoid/cisoid.hpp"
#include "cisoid/iir.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

// Each test needs up to 40 GiB.
class PastTwoToThe31 : public GpuTest {
 protected:
  static constexpr std::int64_t n = (std::int64_t{1} << 31) + 1001;

  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    clear_caches();
    if (device_info(gpu()).free_bytes < 20 * n) GTEST_SKIP() << "needs 40 GiB free on the GPU";
  }

  // Its period is prime, so an index that wraps at a power of two reads another value.
  static Array sawtooth() {
    return fuse([] { return astype(remainder(arange(n, {.device = gpu()}), 251), float32); })();
  }

  // A filter's last outputs depend only on the last samples, which the CPU can check.
  template <typename Filter>
  static void expect_the_right_end(const Filter& filter) {
    const Array x = sawtooth();
    const Array end = x[Slice{n - n % 3 - 30000}].to(Device::cpu());
    EXPECT_LT(
        relative_l2_error(filter(x)[Slice{-5000}], filter(astype(end, float64))[Slice{-5000}]),
        epsilon(float32));
  }
};

TEST_F(PastTwoToThe31, MapAndReduce) {
  const Array y = flip(sawtooth()) + 1;
  EXPECT_EQ(y[0].item<float>(), (n - 1) % 251 + 1);
  EXPECT_EQ(y[n - 1].item<float>(), 1);
  EXPECT_EQ(fuse([](const Array& a) { return sum(a == 1); })(y).item<std::int64_t>(),
            (n + 250) / 251);
  y[n - 2].assign(999);
  EXPECT_EQ(argmax(y).item<std::int64_t>(), n - 2);
}

TEST_F(PastTwoToThe31, Convolution) {
  const Array taps = abs(noise({257}, float32, Device::cpu()));
  expect_the_right_end([&](const Array& x) { return convolve(x, taps); });
}

TEST_F(PastTwoToThe31, RecursiveFilter) {
  const Array sos = array({{0.1, 0.2, 0.1, 1.0, -1.8, 0.9}}, {.device = Device::cpu()});
  expect_the_right_end([&](const Array& x) { return sosfilt(sos, x, {.dtype = x.dtype()}); });
}

TEST_F(PastTwoToThe31, Resampling) {
  expect_the_right_end([](const Array& x) { return resample_poly(x, 4, 3); });
}

class LongTransforms : public GpuTest {};

TEST_F(LongTransforms, AgreeWithTheCpu) {
  for (const Shape& shape : {Shape{1, 1 << 26}, {5, (1 << 21) + 6}, {3, 44100 * 25}}) {
    for (const DType dtype : {float32, float64}) {
      const Array time = arange(shape[0] * shape[1], {float64, gpu()});
      const Array x = astype(reshape(sin(time * time), shape), dtype);
      const Array expected = hilbert(astype(x, float64).to(Device::cpu())).to(gpu());
      const auto energy = [](const Array& z) { return sum(square(abs(z))).item<double>(); };
      EXPECT_LT(std::sqrt(energy(hilbert(x) - expected) / energy(expected)), epsilon(dtype));
    }
  }
}

TEST_F(LongTransforms, OfHugePrimesGoThroughCufft) {
  const Array x = noise({15'485'863}, complex128, gpu());
  const auto round_trip = fuse([](const Array& a) { return ifft(fft(flip(a)) * 2); });
  EXPECT_THAT(round_trip.explain(x), testing::HasSubstr("cuFFT"));
  EXPECT_LT(max(abs(round_trip(x) - 2 * flip(x))).item<double>(), 1e-12);
  EXPECT_LT(max(abs(fft(x) - fft(x.to(Device::cpu())).to(gpu()))).item<double>(), 1e-9);
}

}  // namespace
}  // namespace cisoid::test
