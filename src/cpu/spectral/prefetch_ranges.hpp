// The stretches of memory that a spectral's programs touch in one row or matrix.
#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "backend/spectral.hpp"
#include "cpu/fft/lookahead.hpp"

namespace cisoid::cpu {

class PrefetchRanges {
 public:
  // So many neighbouring rows count as one.
  explicit PrefetchRanges(const backend::Spectral& spectral, std::int64_t rows = 1);

  // Lists what the row at `origin` stores, and then what the next row loads.
  void list(const backend::Bindings& bindings, const std::vector<std::int64_t>& origin,
            Lookahead& ahead) const;

 private:
  struct Stretch {
    int buffer;
    backend::Affine start;  // In bytes, over the axes of the rows.
    std::int64_t bytes;
  };

  std::vector<Stretch> stretches_;
};

}  // namespace cisoid::cpu
