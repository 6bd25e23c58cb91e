// The methods of a RankFilter, each for one tile of keys in the cache.
#pragma once

#include <memory>
#include <string>

#include "backend/windows.hpp"
#include "cpu/parts.hpp"

namespace cisoid::cpu {

template <typename Key>
class TileFilter {
 public:
  virtual ~TileFilter() = default;

  [[nodiscard]] virtual const backend::WindowTiles& tiles() const = 0;
  // The tile and its results are row-major. The tile is readable for tile_slack keys past its end.
  virtual void run(const Key* tile, Key* results, std::byte* work) const = 0;

  std::string name;
  double cost = 0;  // Of an output, in the unit of threads_for.
  int64_t work_bytes = 0;
  int64_t table_bytes = 0;
};

inline constexpr int64_t tile_slack = 64;

// For small footprints.
template <typename Key>
std::unique_ptr<TileFilter<Key>> network_filter(const backend::Order& order,
                                                const backend::RankFilter& filter);

// For large ones.
template <typename Key>
std::unique_ptr<TileFilter<Key>> sliding_filter(const backend::Order& order,
                                                const backend::RankFilter& filter);

}  // namespace cisoid::cpu
