// The stages of kernels/stages.cuh for a geometry: their order, their gaps and their twiddles.
#pragma once

#include <memory>
#include <string>

#include "cuda/spectral/geometry.hpp"

namespace cisoid::cuda {

struct Stages {
  // The types kernels::Stages<...> from the signal to the spectrum, and back.
  std::string outward;
  std::string back;
  std::int64_t shared_bytes = 0;
  std::shared_ptr<core::Buffer> twiddles;  // Null if there are none.
  std::int64_t twiddle_bytes = 0;
};

Stages lay_out_stages(Memory& memory, const Problem& problem, const Geometry& geometry);

}  // namespace cisoid::cuda
