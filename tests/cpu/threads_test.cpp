#include <omp.h>

#include "cisoid/cisoid.hpp"
#include "support/environment.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

constexpr Device cpu = Device::cpu();

class Threads : public testing::Test {
 protected:
  ~Threads() override { omp_set_num_threads(usual_); }

 private:
  int usual_ = omp_get_max_threads();
};

TEST_F(Threads, TheirNumberChangesNoBit) {
  const Array rows = noise({96, 4000}, float32, cpu);
  const Array signal = ravel(rows);
  const auto results_on = [&](int threads) {
    omp_set_num_threads(threads);
    clear_caches();
    std::vector<Values> results;
    for (const Array& y :
         {sum(signal), sum(rows, {.axis = 0}), prod(1 + signal / 100), cumsum(signal), sin(rows),
          hilbert(rows), hilbert(signal), fft2(rows), convolve(signal, signal[Slice{0, 257}]),
          resample_poly(signal, 160, 147), argmax(signal)}) {
      results.push_back(values_of(y));
    }
    return results;
  };
  const std::vector<Values> alone = results_on(1);
  for (const int threads : {2, 3, 7}) EXPECT_TRUE(results_on(threads) == alone) << threads;
}

TEST_F(Threads, AForkedChildComputesWithThreadsOfItsOwn) {
  omp_set_num_threads(4);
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
