#include "graph/run/peaks.hpp"

#include "cuda/peaks.hpp"

namespace cisoid::graph {

std::unique_ptr<backend::PeakFinder> peak_finder_for(Device device) {
  return device.is_cpu() ? backend::host_peak_finder() : cuda::peak_finder(device.index());
}

}  // namespace cisoid::graph
