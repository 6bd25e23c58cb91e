#include "vector_set.hpp"

namespace cisoid::test {
namespace {

TEST_P(VectorSet, ScansForPeaksAndStopsAWalkAtANaN) {
  for (const DType dtype : {float32, float64}) {
    // Ever higher peaks at the odd samples, so each walk goes back to the start or to the NaN.
    const Array k = arange(1001, {dtype, cpu});
    const Array x = k + 2 * (k % 2);
    x(300).assign(NAN);
    Values peaks;
    Values bases;
    for (int peak = 101; peak < 1000; peak += 2) {
      if (peak == 299 || peak == 301) continue;
      peaks.emplace_back(peak);
      bases.emplace_back(peak < 300 ? 0 : 302);
    }

    const FoundPeaks found = find_peaks(x, {.height = 102.5, .prominence = PeakBounds()});

    EXPECT_EQ(values_of(found.peaks), peaks);
    EXPECT_EQ(values_of(found.properties.at("left_bases")), bases);
  }
}

}  // namespace
}  // namespace cisoid::test
