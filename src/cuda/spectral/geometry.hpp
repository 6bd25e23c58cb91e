// How a block transforms its rows: the radices, and the threads that share them.
#pragma once

#include <optional>
#include <vector>

#include "cuda/kernel.hpp"
#include "cuda/spectral/problem.hpp"

namespace cisoid::cuda {

// As kernels::Stage's.
struct Radix {
  int outer;
  int inner = 1;

  [[nodiscard]] int points() const { return outer * inner; }
  auto operator<=>(const Radix&) const = default;
};

struct Geometry {
  std::vector<Radix> radices;
  int length;  // All of a row's points.
  int row_threads;
  int rows_per_block;
  bool interleaved;
  int resident_blocks;
  // An estimate of the time, as a multiple of that to read and write the rows once.
  double cost;
};

// Whether a length's prime factors all have a butterfly.
bool is_smooth(std::int64_t length, DType dtype);

// The cheapest, or nothing if no block can hold such a row.
std::optional<Geometry> choose_geometry(const Gpu& gpu, const Problem& problem);

}  // namespace cisoid::cuda
