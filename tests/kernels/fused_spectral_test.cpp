// The work that a transform's kernel takes on, against the same steps one by one on the CPU. Each
// case is a kernel or two, so each covers several things.
#include <cmath>
#include <limits>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::HasSubstr;

CISOID_DEVICE_SUITE(FusedSpectral);

// The function returns a vector of arrays. On a GPU, its plan must mention `text`.
template <typename Function, typename... Arrays>
void expect_as_on_cpu(std::string_view text, const Function& function, const Array& x,
                      const Arrays&... others) {
  const std::string plan = explain(fuse(function), x, others...);
  SCOPED_TRACE(plan);
  if (!x.device().is_cpu()) {
    EXPECT_THAT(plan, HasSubstr(text));
  }
  const std::vector<Array> got = fuse(function)(x, others...);
  const std::vector<Array> expected = function(x.to(Device::cpu()), others.to(Device::cpu())...);
  for (std::size_t k = 0; k < got.size(); ++k) {
    ASSERT_EQ(got[k].shape(), expected[k].shape());
    EXPECT_LT(relative_l2_error(got[k], expected[k]), epsilon(x.dtype())) << "result " << k;
  }
}

TEST_P(FusedSpectral, RealRowsRunAtHalfTheLength) {
  const auto forward = [](const Array& x) { return std::vector{rfft(x)}; };
  expect_as_on_cpu("pairs", forward, noise({3, 256}, float32, device()));
  const auto inverse = [](const Array& x) { return std::vector{irfft(x, {.axis = 0})}; };
  expect_as_on_cpu("pairs", inverse, noise({65, 5}, complex128, device()));
}

// A sum over rows gets a kernel of its own length, however small the job.
TEST_P(FusedSpectral, RealRowsTakeOddRadices) {
  const auto filter = [](const Array& x) {
    const Array bins = rfft(x - mean(x, {.axis = -1, .keepdims = true}), {.n = 150});
    return std::vector{sum(irfft(bins * abs(bins)), {.axis = 0})};
  };
  expect_as_on_cpu("75 pairs", filter, noise({9, 141}, float64, device()));
  const auto power = [](const Array& x) { return std::vector{sum(rfft(x), {.axis = 0})}; };
  expect_as_on_cpu("45 pairs", power, noise({7, 90}, float32, device()));
}

TEST_P(FusedSpectral, ReducesAlongTheTransform) {
  const auto peaks = [](const Array& x) {
    const Array y = slice(abs(ifft(x)), {3, 500});
    return std::vector{max(y, {.axis = -1}), argmin(flip(y)), mean(y, {.axis = -1}),
                       any(y > 0.12, {.axis = -1})};
  };
  expect_as_on_cpu("reduced along it", peaks, noise({5, 512}, complex64, device()));
}

TEST_P(FusedSpectral, ExtremesOfSplitRowsAreTheFirstOrNaN) {
  Array x = zeros({3, 1 << 15}, {complex64, Device::cpu()});
  x[1][5].assign(std::numeric_limits<float>::quiet_NaN());
  x[2].assign(
      exp(arange(1 << 15, {float64, Device::cpu()}) * std::complex(0.0, M_PI * 20001 / 16384)));
  const auto peak = fuse([](const Array& a) { return argmax(abs(fft(a)), {.axis = -1}); });
  EXPECT_EQ(peak(x.to(device())).to_vector<std::int64_t>(),
            (std::vector<std::int64_t>{0, 0, 20001}));
}

TEST_P(FusedSpectral, TwoTransformsGiveSeveralSums) {
  const auto joint = [](const Array& x, const Array& y) {
    return std::vector{coherence(x, y, {.nperseg = 64}).values};
  };
  const Array x = noise({2, 1500}, float32, Device::cpu());
  const Array y = x + noise({2, 1500}, float32, Device::cpu(), 2);
  expect_as_on_cpu("2 x sum -> fft", joint, (x + 1e5).to(device()), y.to(device()));
}

TEST_P(FusedSpectral, AddsOverlappingFrames) {
  const auto denoise = [](const Array& x) {
    const Array z = stft(x, {.nperseg = 128, .noverlap = 96}).values;
    return std::vector{istft(z * abs(z), {.nperseg = 128, .noverlap = 96}).x};
  };
  expect_as_on_cpu("overlap-add", denoise, noise({2, 3000}, float32, device()));
  const auto inverse = [](const Array& z) {
    return std::vector{
        istft(z, {.nperseg = 27, .noverlap = 22, .nfft = 32, .input_onesided = false}).x};
  };
  expect_as_on_cpu("overlap-add", inverse, noise({32, 300}, complex128, device()));
}

}  // namespace
}  // namespace cisoid::test
