// Lists the cache lines that a program touches in a tile.
#pragma once

#include <span>
#include <vector>

#include "backend/backend.hpp"
#include "cpu/fft/lookahead.hpp"
#include "cpu/tile.hpp"

namespace cisoid::cpu {

class Prefetcher {
 public:
  // It leaves out small arrays, which are likely in the cache already, and those that earlier
  // programs load.
  explicit Prefetcher(const backend::Program& program,
                      std::span<const backend::Program> earlier = {});

  void list(const backend::Bindings& bindings, const Tile& tile, Lookahead& ahead) const;

 private:
  struct Array {
    int buffer;
    backend::Affine index;
    int64_t element_bytes;
    int64_t bytes;
  };

  std::vector<Array> arrays_;
};

}  // namespace cisoid::cpu
