#pragma once

#include <memory>

#include "backend/peaks.hpp"
#include "cisoid/device.hpp"

namespace cisoid::graph {

std::unique_ptr<backend::PeakFinder> peak_finder_for(Device device);

}  // namespace cisoid::graph
