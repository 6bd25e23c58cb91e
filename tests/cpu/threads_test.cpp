#include <atomic>
#include <cfenv>
#include <thread>

#include "cisoid/cisoid.hpp"
#include "support/environment.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

constexpr Device cpu = Device::cpu();

class Threads : public testing::Test {
 protected:
  ~Threads() override { set_num_threads(usual_); }

 private:
  int usual_ = get_num_threads();
};

TEST_F(Threads, TheirNumberChangesNoBit) {
  const Array rows = noise({96, 4000}, float32, cpu);
  const Array signal = ravel(rows);
  const auto results_on = [&](int threads) {
    set_num_threads(threads);
    clear_caches();
    std::vector<Values> results;
    for (const Array& y :
         {sum(signal), sum(rows, {.axis = 0}), prod(1 + signal / 100), cumsum(signal), sin(rows),
          hilbert(rows), hilbert(signal), fft2(rows), convolve(signal, signal[Slice{0, 257}]),
          resample_poly(signal, 160, 147), argmax(signal), rfft(signal),
          fft(signal[Slice{0, 100003}]), irfft(rows, {.axis = 0}), istft(stft(signal).values).x,
          dct(rows), fft2(reshape(signal, {-1, 50, 60})),
          fft(reshape(astype(signal[Slice{0, 19197 * 20}], complex64), {-1, 20})),
          welch(astype(signal, float64), {.nperseg = 500}).values}) {
      results.push_back(values_of(y));
    }
    return results;
  };
  const std::vector<Values> alone = results_on(1);
  for (const int threads : {2, 3, 7}) EXPECT_TRUE(results_on(threads) == alone) << threads;
}

// So many threads lose their cores in the middle of a piece, which the others then add up again.
TEST_F(Threads, ARunningSumOutlastsThoseThatLoseTheirCores) {
  const Array x = noise({2, 1 << 21}, float64, cpu);
  const auto running = fuse([](const Array& x) { return cumsum(sin(x), {.axis = 1}); });
  set_num_threads(1);
  const Array alone = running(x);
  set_num_threads(128);
  for (int call = 0; call < 10; ++call) EXPECT_TRUE(all(running(x) == alone).item<bool>());
}

// The rounding mode lies in the same register as the flushing of subnormals.
TEST_F(Threads, TheyComputeInTheirCallersMode) {
  set_num_threads(4);
  const Array x = ones({1 << 22}, {float32, cpu});
  const Array nearest = x + 1e-10;
  std::fesetround(FE_UPWARD);
  const Array upward = x + 1e-10;
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(all(upward > 1).item<bool>());
  EXPECT_TRUE(all(nearest == 1 && x + 1e-10 == 1).item<bool>());
}

TEST_F(Threads, TheirNumberIsChecked) {
  set_num_threads(3);
  EXPECT_ERROR(set_num_threads(0), std::invalid_argument, "the count is 0, but must be from 1");
  EXPECT_ERROR(set_num_threads(1025), std::invalid_argument, "from 1 to 1024");
  EXPECT_EQ(get_num_threads(), 3);
  EXPECT_THAT(device_info(cpu).description, testing::EndsWith("3 threads"));
}

TEST_F(Threads, ManyCallersShareThem) {
  set_num_threads(5);
  const Array rows = noise({64, 4096}, float32, cpu);
  const Array expected = hilbert(rows);
  std::atomic<int> right = 0;
  std::vector<std::jthread> callers(6);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int call = 0; call < 30; ++call) right += all(hilbert(rows) == expected).item<int>();
    });
  }
  callers.clear();
  EXPECT_EQ(right, 180);
}

TEST_F(Threads, AForkedChildComputesWithThreadsOfItsOwn) {
  set_num_threads(4);
  const auto first_bins_are_right = [] {
    const Array first_bins = fft(ones({512, 4096}, {float32, cpu}))(ellipsis, 0);
    return all(first_bins == 4096).item<bool>();
  };
  EXPECT_TRUE(first_bins_are_right());
  EXPECT_TRUE(holds_in_forked_child(first_bins_are_right));
  EXPECT_TRUE(first_bins_are_right());
}

}  // namespace
}  // namespace cisoid::test
