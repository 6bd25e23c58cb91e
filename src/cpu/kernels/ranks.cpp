// The loops of rank filters, compiled for each vector set.
#include "cpu/kernels/ranks.hpp"

#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/ranks.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

#include "cpu/kernels/compare.inl"

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Key>
void run_network(const PlacedNetwork& network, const Key* tile, Key* results, int64_t strips,
                 std::byte* work) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  constexpr int64_t strip = strip_bytes / sizeof(Key);
  const auto at = [work](int64_t place) { return reinterpret_cast<Key*>(work + place); };
  for (int64_t first = 0; first < strips * strip; first += strip) {
    for (const auto [key, place] : network.inputs) {
#pragma GCC unroll 8
      for (int64_t i = 0; i < strip; i += lanes) {
        hn::Store(hn::LoadU(d, tile + first + key + i), d, at(place) + i);
      }
    }
    for (const auto [a, b, lesser, greater] : network.comparators) {
#pragma GCC unroll 8
      for (int64_t i = 0; i < strip; i += lanes) {
        auto low = hn::Load(d, at(a) + i);
        auto high = hn::Load(d, at(b) + i);
        put_in_order(low, high);
        hn::Store(low, d, at(lesser) + i);
        hn::Store(high, d, at(greater) + i);
      }
    }
    for (const auto [key, place] : network.outputs) {
#pragma GCC unroll 8
      for (int64_t i = 0; i < strip; i += lanes) {
        hn::StoreU(hn::Load(d, at(place) + i), d, results + first + key + i);
      }
    }
  }
}

HWY_INLINE int64_t count_bits(std::uint64_t word) { return __builtin_popcountll(word); }

// Where a word has the set bit with `before` set bits below it.
HWY_INLINE int64_t find_bit(std::uint64_t word, int64_t before) {
  int64_t bit = 0;
#pragma GCC unroll 6
  for (int width = 32; width > 0; width /= 2) {
    const int64_t count = count_bits(word >> bit << (64 - width));
    const int64_t is_above = -static_cast<int64_t>(before >= count);
    bit += width & is_above;
    before -= count & is_above;
  }
  return bit;
}

void slide(const SlideLine& slide_line, const int64_t* ranks, std::uint64_t* present,
           int64_t* results) {
  const SlideLine line = slide_line;  // The stores cannot change a copy.
  // The result is in this word of `present`, and `below` of the window's points are in earlier
  // ones.
  int64_t word = 0;
  int64_t below = 0;
  const auto toggle = [present](int64_t rank) {
    present[rank >> 6] ^= std::uint64_t{1} << (rank & 63);
    return rank >> 6;
  };
  for (const int64_t offset : line.footprint) toggle(ranks[offset]);
  for (int64_t k = 0;; ranks += line.step) {
    while (below > line.rank) below -= count_bits(present[--word]);
    while (below + count_bits(present[word]) <= line.rank) below += count_bits(present[word++]);
    results[k] = 64 * word + find_bit(present[word], line.rank - below);
    if (++k == line.outputs) return;
    for (std::size_t edge = 0; edge < line.entering.size(); ++edge) {
      below += toggle(ranks[line.entering[edge]]) < word ? 1 : 0;
      below -= toggle(ranks[line.leaving[edge]]) < word ? 1 : 0;
    }
  }
}

NetworkKernel<std::int32_t> narrow_network() { return run_network<std::int32_t>; }
NetworkKernel<int64_t> wide_network() { return run_network<int64_t>; }
SlideKernel find_slide() { return slide; }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(narrow_network);
HWY_EXPORT(wide_network);
HWY_EXPORT(find_slide);

template <>
NetworkKernel<std::int32_t> network_kernel() {
  return HWY_DYNAMIC_DISPATCH(narrow_network)();
}

template <>
NetworkKernel<int64_t> network_kernel() {
  return HWY_DYNAMIC_DISPATCH(wide_network)();
}

SlideKernel slide_kernel() { return HWY_DYNAMIC_DISPATCH(find_slide)(); }

}  // namespace cisoid::cpu
#endif
