#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(PeaksKernel);

// Made on the host, so that the search is the only kernel. It has noise with ties, a rising comb,
// a flat top and a NaN.
std::vector<float> varied_signal() {
  std::vector<float> x = rint(cumsum(noise({2500}, float32, Device::cpu()))).to_vector<float>();
  for (int k = 0; k < 1500; ++k) x.push_back(static_cast<float>(k + 3 * (k % 2)));
  x.insert(x.end(), 700, 2000);
  x.insert(x.end(), {0, NAN, 1, 2, 1});
  return x;
}

TEST_P(PeaksKernel, FindsWhatTheCpuDoes) {
  const Array on_cpu = array(varied_signal(), {.device = Device::cpu()});
  const Array x = on_cpu.to(device());
  for (const FindPeaksOptions& options :
       {FindPeaksOptions{.height = -5, .threshold = 0, .plateau_size = PeakBounds()},
        {.distance = 5, .prominence = 2},
        {.distance = 300, .width = 1, .wlen = 1001}}) {
    const FoundPeaks expected = find_peaks(on_cpu, options);
    const FoundPeaks got = find_peaks(x, options);
    EXPECT_GT(expected.peaks.size(), 3);
    EXPECT_EQ(values_of(got.peaks), values_of(expected.peaks));
    for (const auto& [name, values] : expected.properties) {
      EXPECT_EQ(values_of(got.properties.at(name)), values_of(values)) << name;
    }
  }
  const auto positions = [](std::int64_t peak) {
    return array(std::vector{peak}, {.device = Device::cpu()});
  };
  EXPECT_EQ(peak_prominences(x, positions(4400)).prominences.item<double>(), 2000);
  EXPECT_ERROR(peak_widths(x, positions(x.size())), std::invalid_argument, "not a valid index");
}

}  // namespace
}  // namespace cisoid::test
