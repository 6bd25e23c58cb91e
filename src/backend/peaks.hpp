// The search for peaks. Its results' length depends on the data, so it is no primitive of a plan:
// a back end runs it at once, and waits for the device.
//
// The `distance` condition is defined from the highest peak down: each that survives removes the
// others that are nearer than that. Of two equal ones, the later counts as higher. Two passes give
// the same survivors with no sorting:
//
// - Going forwards, the first peak with no higher one close after it is sure to survive. The pass
//   removes the peaks close after that, and starts again beyond them.
// - No survivor now has a higher peak close before it. So the same pass backwards stops at each of
//   them, and at no other.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "cisoid/dtype.hpp"
#include "math/peaks.hpp"

namespace cisoid::backend {

// Makes room on the device for so many peaks.
using AllocatePeaks = std::function<math::PeakColumns(std::int64_t count)>;

// The samples are float32 or float64.
class PeakFinder {
 public:
  virtual ~PeakFinder() = default;

  // There are 3 samples or more. It calls `allocate` once.
  virtual void find_peaks(DType dtype, const math::PeakSearch& search,
                          const AllocatePeaks& allocate) = 0;
  // The search has no conditions, and there is a peak or more.
  virtual math::PeakFaults measure_peaks(DType dtype, const math::PeakSearch& search,
                                         const math::GivenPeaks& given,
                                         const math::PeakColumns& columns) = 0;
};

// The CPU's, which src/cpu defines.
std::unique_ptr<PeakFinder> host_peak_finder();

}  // namespace cisoid::backend
