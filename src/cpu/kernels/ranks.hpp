// The innermost loops of rank filters, on the keys of sorting.hpp.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/parts.hpp"

namespace cisoid::cpu {

// A network's values each take this much memory, with a group of outputs in each lane.
inline constexpr int64_t strip_bytes = 128;

// A backend::RankNetwork whose values have been given places, in bytes, in a work array.
struct PlacedNetwork {
  struct Move {
    int64_t key;  // In the tile, or among its results.
    int64_t place;
  };
  struct Comparator {
    std::uint32_t a;
    std::uint32_t b;
    std::uint32_t lesser;
    std::uint32_t greater;
  };

  std::vector<Move> inputs;
  std::vector<Comparator> comparators;
  std::vector<Move> outputs;
};

// Runs a network on `strips` strips that follow each other. `work` is aligned.
template <typename Key>
using NetworkKernel = void (*)(const PlacedNetwork& network, const Key* tile, Key* results,
                               int64_t strips, std::byte* work);
template <typename Key>
NetworkKernel<Key> network_kernel();
template <>
NetworkKernel<std::int32_t> network_kernel();
template <>
NetworkKernel<int64_t> network_kernel();

// One line of a backend::Slide.
struct SlideLine {
  std::span<const int64_t> footprint;
  std::span<const int64_t> entering;
  std::span<const int64_t> leaving;
  int64_t step;
  int64_t outputs;
  int64_t rank;
};

// `ranks` has each point's rank in the tile, from the line's first window on. `present` has a clear
// bit for each of those. It gives the rank in the tile of each output.
using SlideKernel = void (*)(const SlideLine& line, const int64_t* ranks, std::uint64_t* present,
                             int64_t* results);
SlideKernel slide_kernel();

}  // namespace cisoid::cpu
