// The programs for each way in which kernels/spectral.cuh ends.
#pragma once

#include "backend/spectral.hpp"
#include "cuda/kernel_writer.hpp"

namespace cisoid::cuda {

// `run` is KernelWriter::program's, for the last transform's results.
void write_ending(KernelWriter& writer, const backend::Spectral& spectral, int run);

}  // namespace cisoid::cuda
