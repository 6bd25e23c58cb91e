// A spectral primitive as one launch of kernels/cluster.cuh, on cards that have clusters of blocks.
#pragma once

#include <optional>

#include "cuda/primitives.hpp"
#include "cuda/spectral/geometry.hpp"

namespace cisoid::cuda {

struct ClusterGeometry {
  int blocks;
  // Both have the same number of threads in a block.
  Geometry columns;
  Geometry rows;
  double cost;  // As Geometry's.
};

// The cheapest, or nothing if no cluster can take the problem.
std::optional<ClusterGeometry> choose_cluster(const Gpu& gpu, const Problem& problem);

Prepared prepare_cluster(Memory& memory, const backend::Spectral& spectral);

}  // namespace cisoid::cuda
