// How formulas are cut into kernels, and what memory that takes.
#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

CISOID_DEVICE_SUITE(Plans);

// By explain's account and by the memory that a call really takes.
template <typename Function, typename... Arrays>
void expect_one_kernel(const Function& function, const Array& first, const Arrays&... rest) {
  const auto fused = fuse(function);
  EXPECT_THAT(fused.explain(first, rest...), StartsWith("1 kernel, no temporary arrays"));

  reset_peak_bytes(first.device());
  const std::int64_t before = device_info(first.device()).in_use_bytes;
  const Array result = fused(first, rest...);
  const std::int64_t beyond_result =
      device_info(first.device()).peak_bytes - before - result.size() * itemsize(result.dtype());
  EXPECT_GE(beyond_result, 0);
  EXPECT_LT(beyond_result, first.size() * itemsize(first.dtype()) / 4);
}

TEST_P(Plans, ElementwiseWorkOverViewsIsOneKernel) {
  const Array x = noise({1024, 1024}, complex64, device());
  expect_one_kernel([](const Array& a) { return abs(exp(flip(a)) * transpose(a) + 1); }, x);
}

TEST_P(Plans, AMatchedFilterIsOneKernel) {
  const Array x = noise({512, 4096}, complex64, device());
  const Array h = noise({4096}, complex64, device());
  const auto match = [](const Array& a, const Array& b) { return abs(ifft(fft(a) * conj(b))); };
  expect_one_kernel(match, x, h);
  EXPECT_THAT(explain(fuse(match), x, h), HasSubstr("fused spectral: fft -> map -> ifft"));
}

TEST_P(Plans, AStoreReadsAnArrayThatIsFirstUsedAfterItsPrimitive) {
  expect_one_kernel([](const Array& a, const Array& weights) { return fft(a) * weights; },
                    noise({512, 1024}, complex64, device()), noise({1024}, complex64, device()));
}

TEST_P(Plans, AnEnvelopeIsOneKernel) {
  expect_one_kernel([](const Array& a) { return abs(hilbert(a)); },
                    noise({1024, 4096}, float32, device()));
}

TEST_P(Plans, PaddingAndCroppingAddNoKernel) {
  expect_one_kernel(
      [](const Array& a) { return slice(ifft(square(fft(a, {.n = 2048}))), {5, 1500}); },
      noise({2048, 1000}, complex64, device()));
}

TEST_P(Plans, TwoOperandsShareAKernel) {
  const Array x = noise({2048, 1024}, complex64, device());
  expect_one_kernel(
      [](const Array& a, const Array& b) { return circular_correlate(a, b, {.axes = -1}); }, x,
      noise(x.shape(), complex64, device(), 2));
}

TEST_P(Plans, AResamplerTakesInTheWorkAroundIt) {
  const Array taps = noise({61}, float32, device());
  expect_one_kernel([&](const Array& a) { return square(upfirdn(taps, a * 2, 3, 2)); },
                    noise({8, 1 << 19}, float32, device()));
}

TEST_P(Plans, ABroadcastOperandIsTransformedOnce) {
  const auto match = fuse([](const Array& a, const Array& b) { return ifft(fft(a) * fft(b)); });
  const std::string plan =
      match.explain(noise({64, 1024}, complex64, device()), noise({1024}, complex64, device()));
  EXPECT_THAT(plan, StartsWith("2 kernels, 8192 bytes of temporary arrays"));
}

TEST_P(Plans, AMiddleReadsAnEarlierPrimitivesResult) {
  const Array x = noise({4, 64}, complex128, device());
  const auto formula = [](const Array& a) {
    const Array weights = cumsum(a, {1});
    return ifft(fft(a) * weights);
  };
  EXPECT_THAT(explain(fuse(formula), x), HasSubstr("fused spectral"));
  EXPECT_LT(max(abs(fuse(formula)(x) - formula(x))).item<double>(), 1e-12);
}

TEST_P(Plans, ExplainRunsNothing) {
  const Array huge = broadcast_to(ones({}, {complex64, device()}), {1 << 24, 4096});
  EXPECT_THAT(explain(fuse([](const Array& a) { return fft(a); }), huge), StartsWith("1 kernel"));
}

TEST_P(Plans, TheSameCallGivesTheSameBits) {
  const auto formula = fuse([](const Array& a) {
    return concatenate({sum(a, {.axis = 0}), ravel(cumsum(a)), ravel(abs(hilbert(a)))});
  });
  const Array x = noise({300, 1024}, float32, device());
  const std::vector<float> first = formula(x).to_vector<float>();
  clear_caches();
  EXPECT_EQ(formula(x).to_vector<float>(), first);
}

TEST_P(Plans, OutOfMemorySaysHowMuchAndTheNextCallWorks) {
  const Array huge = broadcast_to(ones({}, {float32, device()}), {std::int64_t{1} << 46});
  EXPECT_ERROR(huge + 1, OutOfMemory, "281474976710656 bytes");
  EXPECT_EQ(sum(huge[Slice{0, 10}] + 1).item<float>(), 20);
}

}  // namespace
}  // namespace cisoid::test
