// Decides whether a transform writes its result past the cache. The next step would find little of
// a large one there, and fetching its lines only to overwrite them doubles the time of a copy.
#pragma once

#include <optional>
#include <vector>

#include "backend/backend.hpp"
#include "backend/spectral.hpp"

namespace cisoid::cpu {

class Streaming {
 public:
  explicit Streaming(const backend::Spectral& spectral);

  [[nodiscard]] bool is_large() const { return store_.has_value(); }
  // For a transform that writes vectors along `axis`. Each run of those must start a cache line.
  [[nodiscard]] bool pays(const backend::Bindings& bindings, int axis) const;

 private:
  std::optional<backend::Access> store_;
  std::int64_t element_bytes_ = 0;
  std::vector<int> loaded_buffers_;
};

}  // namespace cisoid::cpu
