// Real transforms at half the length, in one block: see kernels/half_length.cuh.
//
// The planner writes them as complex ones: the load is real and only bins 0 to n / 2 are stored, or
// the other bins are zero and only the result's real part is stored. A store of all the bins
// runs on each bin up to n / 2, and on its mirror image.
#pragma once

#include <optional>

#include "cuda/spectral/problem.hpp"

namespace cisoid::cuda {

// If the primitive is such, the same with programs that take the real part as their input, and that
// are right only up to bin n / 2.
std::optional<backend::Spectral> halved(backend::Spectral spectral);

Problem half_problem_of(const backend::Spectral& spectral);

}  // namespace cisoid::cuda
