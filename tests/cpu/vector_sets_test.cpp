// The CPU back end on each vector set that it is built for and this machine has.
#include "cpu/kernels/targets.hpp"
// The line above comes before any Highway header.
#include <fftw3.h>
#include <hwy/targets.h>

#include <numbers>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

constexpr Device cpu = Device::cpu();

class VectorSet : public testing::TestWithParam<std::int64_t> {
 protected:
  VectorSet() { allow(GetParam() | HWY_STATIC_TARGET); }
  ~VectorSet() override { allow(0); }

 private:
  static void allow(std::int64_t targets) {
    hwy::SetSupportedTargetsForTest(targets);
    clear_caches();  // Plans hold the kernels of the set that they were made with.
  }
};

INSTANTIATE_TEST_SUITE_P(Each, VectorSet, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& info) { return hwy::TargetName(info.param); });

std::vector<Exact> fftw_along_rows(const Array& x) {
  const Values values = values_of(x);
  std::vector<Exact> data(values.begin(), values.end());
  const int n = static_cast<int>(x.shape().back());
  auto* raw = reinterpret_cast<fftwl_complex*>(data.data());
  fftwl_plan plan = fftwl_plan_many_dft(1, &n, static_cast<int>(x.size() / n), raw, nullptr, 1, n,
                                        raw, nullptr, 1, n, FFTW_FORWARD, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
  return data;
}

TEST_P(VectorSet, IsTheOneInUse) {
  const std::string target = hwy::TargetName(GetParam());
  EXPECT_THAT(device_info(cpu).description,
              testing::StartsWith(target.starts_with("AVX3") ? "AVX-512" : target));
}

TEST_P(VectorSet, SinusoidsPeakAtExactlyOne) {
  for (const DType dtype : {float32, float64}) {
    const Array half_turns = astype(arange(33, {.device = cpu}) * std::numbers::pi, dtype);
    EXPECT_TRUE(all(abs(cos(half_turns)) == 1).item<bool>());
    EXPECT_TRUE(all(abs(sin(half_turns + std::numbers::pi / 2)) == 1).item<bool>());
  }
}

TEST_P(VectorSet, TransformsAgreeWithFftw) {
  std::vector<Shape> shapes = {{1, 1 << 18}, {3, 44100}, {2, 65537},  {1, 2 * 3 * 5 * 7 * 11 * 13},
                               {37, 1000},   {19, 4096}, {5, 61 * 67}};
  for (int n = 1; n <= 130; ++n) shapes.push_back({n % 2 == 0 ? 21 : 1, n});
  for (const DType dtype : {float32, complex64, float64, complex128}) {
    for (const Shape& shape : shapes) {
      SCOPED_TRACE(testing::PrintToString(shape) + std::string(name(dtype)));
      const Array x = noise(shape, dtype, cpu);
      const std::vector<Exact> expected = fftw_along_rows(x);
      EXPECT_LT(relative_l2_error(fft(x), expected), epsilon(dtype));
      const Array by_columns = fft(copy(transpose(x)), {.axis = 0});
      EXPECT_LT(relative_l2_error(transpose(by_columns), expected), epsilon(dtype));
    }
  }
}

TEST_P(VectorSet, FiltersAgreeWithTheirDefinition) {
  for (const DType dtype : {float32, complex128}) {
    for (const auto& [up, down] : {std::pair(1, 1), {3, 2}, {1, 8}, {160, 147}}) {
      const Array x = noise({3001}, dtype, cpu);
      const Array h = noise({20 * std::max(up, down) + 1}, dtype, cpu, 2);
      const Array y = upfirdn(h, x, up, down);
      const Values samples = values_of(x);
      const Values taps = values_of(h);
      Values expected(y.size());
      for (int i = 0; i < x.size(); ++i) {
        for (int k = (down - i * up % down) % down; k < h.size(); k += down) {
          expected[(i * up + k) / down] += samples[i] * taps[k];
        }
      }
      EXPECT_LT(relative_l2_error(y, expected), epsilon(dtype)) << up << "/" << down;
    }
  }
}

TEST_P(VectorSet, MapsAndReductionsAgreeWithScalarCode) {
  const Array x = noise({1037}, complex64, cpu);
  Values expected;
  std::complex<double> total = 0;
  for (const std::complex<double>& z : values_of(x)) {
    expected.push_back(std::exp(z) / (z + 9.0) * std::abs(z) + std::arg(z) + std::sin(z.real()));
    total += z;
  }
  const Array y = exp(x) / (x + 9) * abs(x) + angle(x) + sin(real(x));
  EXPECT_LT(relative_l2_error(y, expected), 2e-6);
  EXPECT_LT(relative_l2_error(sum(x), Values{total}), 2e-6);
  EXPECT_LT(relative_l2_error(cumsum(x)[-1], Values{total}), 2e-6);
}

}  // namespace
}  // namespace cisoid::test
