#pragma once

#include <memory>

#include "backend/peaks.hpp"

namespace cisoid::cuda {

class Memory;

std::unique_ptr<backend::PeakFinder> peak_finder(Memory& memory);

// That of a GPU. A build with no CUDA toolkit has this too, and throws DeviceError.
std::unique_ptr<backend::PeakFinder> peak_finder(int device);

}  // namespace cisoid::cuda
