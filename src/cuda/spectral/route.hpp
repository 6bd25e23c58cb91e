// The cost model that picks how a spectral primitive runs. It reads shapes and the card's limits,
// and never a clock, so a call's bits do not vary.
#pragma once

#include "cuda/spectral/geometry.hpp"

namespace cisoid::cuda {

struct Route {
  enum class Kind : std::uint8_t {
    block,    // One kernel.
    cluster,  // One kernel, whose blocks share each row.
    apart,    // The first of two operands is transformed by itself.
    split,    // The row is a matrix with columns of `length`: columns, rows, and columns again.
    chirp,    // Bluestein's method: each transform is a convolution of `length`.
    cufft,    // A chirp too long to keep its tables is left to cuFFT.
  };

  Kind kind;
  double cost;  // As Geometry's.
  std::int64_t length = 0;
};

// What a primitive's programs add to its Problem.
struct Circumstances {
  std::int64_t rows;
  bool gathers = false;  // The middle loads an array that is too large to copy into another order.
  bool has_mirror_images = false;  // So a split leaves out half of its rows; see mirror.hpp.
  bool has_folds = false;          // Which no cluster takes.
};

Route choose_route(const Gpu& gpu, const Problem& problem, const Circumstances& circumstances);

}  // namespace cisoid::cuda
