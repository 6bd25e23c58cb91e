// The steps of a quicksort, compiled for each vector set.
#include "cpu/kernels/sorting.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/sorting.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

#include "cpu/kernels/compare.inl"

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// For each mask, the numbers of the lanes that it has, and then of the others.
template <typename Key, int Lanes>
alignas(64) constexpr auto partings = [] {
  std::array<std::array<Key, Lanes>, 1 << Lanes> table{};
  for (int mask = 0; mask < 1 << Lanes; ++mask) {
    int place = 0;
    for (const int bit : {1, 0}) {
      for (int lane = 0; lane < Lanes; ++lane) {
        if ((mask >> lane & 1) == bit) table[mask][place++] = lane;
      }
    }
  }
  return table;
}();

template <typename Key>
struct Sorting {
  using Tag = hn::ScalableTag<Key>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag d{};
  static constexpr int64_t lanes = hn::MaxLanes(d);
  static constexpr int leaf_vectors = 16;
  static constexpr int block_vectors = 4;
  static constexpr Key greatest = std::numeric_limits<Key>::max();

  static HWY_INLINE void store_first(Vector v, Key* to, int64_t count) {
#if HWY_TARGET <= HWY_AVX2
    hn::BlendedStore(v, hn::FirstN(d, count), d, to);
#else
    // There BlendedStore writes the other lanes back, and they may be another thread's.
    Key all[lanes];
    hn::StoreU(v, d, all);
    std::copy_n(all, count, to);
#endif
  }

  static bool to_keys(const Key* from, Key* to, int64_t n) {
    constexpr auto infinity = static_cast<Key>(sizeof(Key) == 4 ? 0x7f800000 : 0x7ff0000000000000);
    Key most = 0;
    for (int64_t i = 0; i < n; ++i) {
      const Key magnitude = from[i] & greatest;
      const Key key = from[i] < 0 ? from[i] ^ greatest : from[i];
      to[i] = magnitude > infinity ? greatest : key;
      most = std::max(most, magnitude);
    }
    return most > infinity;
  }

  static void to_floats(const Key* from, Key* to, int64_t n) {
    for (int64_t i = 0; i < n; ++i) to[i] = from[i] < 0 ? from[i] ^ greatest : from[i];
  }

  // Lane i gets lane i ^ Bits.
  template <int Bits>
  static HWY_INLINE Vector exchanged(Vector v) {
    return hn::TableLookupLanes(v,
                                hn::IndicesFromVec(d, hn::Xor(hn::Iota(d, 0), hn::Set(d, Bits))));
  }

  // One step of a bitonic sort, where key i is in lane i / Count of vector i % Count, so that most
  // steps need no shuffle. Key i meets key i ^ Bits, and the one with bit Top gets the greater.
  template <int Count, int Bits, int Top>
  static HWY_INLINE void step(Vector (&v)[Count]) {
#pragma GCC unroll 16
    for (int k = 0; k < Count; ++k) {
      const int other = k ^ (Bits % Count);
      if (other < k) continue;
      if constexpr (Top < Count) {
        put_in_order(v[k], v[other]);
      } else {
        const auto is_upper = hn::TestBit(hn::Iota(d, 0), hn::Set(d, Top / Count));
        Vector low = v[k];
        Vector high = exchanged<Bits / Count>(v[other]);
        put_in_order(low, high);
        v[other] = exchanged<Bits / Count>(hn::IfThenElse(is_upper, low, high));
        v[k] = hn::IfThenElse(is_upper, high, low);
      }
    }
  }

  template <int Count, int Distance>
  static HWY_INLINE void finish_merge(Vector (&v)[Count]) {
    if constexpr (Distance > 0) {
      step<Count, Distance, Distance>(v);
      finish_merge<Count, Distance / 2>(v);
    }
  }

  template <int Count, int Run = Count * lanes>
  static HWY_INLINE void sort_runs(Vector (&v)[Count]) {
    if constexpr (Run > 1) {
      sort_runs<Count, Run / 2>(v);
      step<Count, Run - 1, Run / 2>(v);
      finish_merge<Count, Run / 4>(v);
    }
  }

  // Moves key i to lane i % lanes of vector i / lanes. Each round rotates the bits of its place.
  template <int Count>
  static HWY_INLINE void transpose([[maybe_unused]] Vector (&v)[Count]) {
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
    for (int round = 1; round < (Count > 1 ? lanes : 1); round *= 2) {
      Vector old[Count];
#pragma GCC unroll 16
      for (int k = 0; k < Count; ++k) old[k] = v[k];
#pragma GCC unroll 16
      for (int k = 0; k < Count / 2; ++k) {
        v[k] = hn::ConcatEven(d, old[2 * k + 1], old[2 * k]);
        v[k + Count / 2] = hn::ConcatOdd(d, old[2 * k + 1], old[2 * k]);
      }
    }
#endif
  }

  template <int Count>
  static void sort_leaf(Key* keys, int64_t n) {
    if constexpr (Count > 1) {
      if (n <= Count / 2 * lanes) return sort_leaf<Count / 2>(keys, n);
    }
    // Past the end, a vector is loaded from the end and wholly masked. That takes no branch.
    Vector v[Count];
#pragma GCC unroll 16
    for (int k = 0; k < Count; ++k) {
      const int64_t at = k < Count / 2 ? k * lanes : std::min(k * lanes, n);
      v[k] = hn::LoadU(d, keys + at);
      if (k >= Count / 2) v[k] = hn::IfThenElse(hn::FirstN(d, n - at), v[k], hn::Set(d, greatest));
    }
    sort_runs(v);
    transpose(v);
#pragma GCC unroll 16
    for (int k = 0; k < Count; ++k) {
      if (k < Count / 2) {
        hn::StoreU(v[k], d, keys + k * lanes);
      } else if (k * lanes < n) {
        store_first(v[k], keys + k * lanes, std::min(lanes, n - k * lanes));
      }
    }
  }

  static HWY_INLINE Vector middle_of(Vector a, Vector b, Vector c) {
    return hn::Max(hn::Min(a, b), hn::Min(hn::Max(a, b), c));
  }

  // The middle lane of a median of medians of nine vectors. Their places are multiples of the
  // golden ratio, which no period of the data falls in with.
  static Key choose_pivot(const Key* keys, int64_t n) {
    Vector samples[9];
#pragma GCC unroll 9
    for (int k = 0; k < 9; ++k) {
      const int64_t fraction = (k + 1) * 40503 % 65536;
      samples[k] = hn::LoadU(d, keys + ((n - lanes) * fraction >> 16));
    }
    Vector middle[] = {middle_of(middle_of(samples[0], samples[1], samples[2]),
                                 middle_of(samples[3], samples[4], samples[5]),
                                 middle_of(samples[6], samples[7], samples[8]))};
    sort_runs(middle);
    return hn::GetLane(exchanged<lanes / 2>(middle[0]));
  }

  // The lanes under the mask, and then the others. With g++, Highway 1.0's own Compress copies its
  // table for 8 lanes or fewer on every call.
  static HWY_INLINE Vector parted(Vector v, hn::Mask<Tag> mask) {
    if constexpr (lanes > 8) {
#if HWY_TARGET == HWY_AVX3
      // Highway's own cannot keep the lanes past those that it fills, which saves a blend.
      const Vector others = hn::Reverse(d, hn::Compress(v, hn::Not(mask)));
      return Vector{_mm512_mask_compress_epi32(others.raw, mask.raw, v.raw)};
#endif
    } else if constexpr (lanes > 1) {
      std::uint8_t bits[8];
      hn::StoreMaskBits(d, mask, bits);
      const Vector places = hn::LoadU(d, partings<Key, lanes>[bits[0]].data());
      return hn::TableLookupLanes(v, hn::IndicesFromVec(d, places));
    } else {
      return v;
    }
  }

  // The two parts grow towards each other by whole vectors, whose spare lanes later ones overwrite.
  // Some keys from each end are set aside to make room for that, and go last into the gap.
  static int64_t partition(Key* keys, int64_t n, Key pivot) {
    constexpr int64_t block = block_vectors * lanes;
    const Vector limit = hn::Set(d, pivot);
    Key* left = keys;
    Key* right = keys + n;
    const auto place = [&](Vector v) HWY_ATTR {
      const auto below = hn::Lt(v, limit);
      const auto count = static_cast<int64_t>(hn::CountTrue(d, below));
      const Vector both = parted(v, below);
      hn::StoreU(both, d, left);
      hn::StoreU(both, d, right - lanes);
      left += count;
      right -= lanes - count;
    };

    const int64_t head = block + n % block;
    Vector aside[3 * block_vectors];
    const int64_t odd = n % lanes;
    const Vector first = hn::LoadU(d, keys);
#pragma GCC unroll 4
    for (int k = 0; k < block_vectors; ++k) aside[k] = hn::LoadU(d, right - (k + 1) * lanes);
    const int64_t set_aside = block_vectors + head / lanes;
    for (int64_t k = block_vectors; k < set_aside; ++k) {
      aside[k] = hn::LoadU(d, keys + odd + (k - block_vectors) * lanes);
    }
    const auto low = hn::And(hn::Lt(first, limit), hn::FirstN(d, odd));
    const auto high = hn::AndNot(low, hn::FirstN(d, odd));

    for (const Key *unread = keys + head, *unread_end = right - block; unread != unread_end;) {
      const bool from_left = unread - left <= right - unread_end;
      const Key* const from = from_left ? unread : unread_end - block;
      unread += from_left ? block : 0;
      unread_end -= from_left ? 0 : block;
      Vector v[block_vectors];
#pragma GCC unroll 4
      for (int k = 0; k < block_vectors; ++k) v[k] = hn::LoadU(d, from + k * lanes);
#pragma GCC unroll 4
      for (int k = 0; k < block_vectors; ++k) place(v[k]);
    }
    hn::StoreU(parted(first, low), d, left);
    hn::StoreU(parted(first, hn::Not(high)), d, right - lanes);
    left += hn::CountTrue(d, low);
    right -= hn::CountTrue(d, high);
    for (int64_t k = 0; k < set_aside; ++k) place(aside[k]);
    return left - keys;
  }

  static SortKernels<Key> kernels() {
    return {to_keys,      to_floats, leaf_vectors * lanes, sort_leaf<leaf_vectors>,
            choose_pivot, partition};
  }
};

SortKernels<std::int32_t> narrow_sort_kernels() { return Sorting<std::int32_t>::kernels(); }
SortKernels<std::int64_t> wide_sort_kernels() { return Sorting<std::int64_t>::kernels(); }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(narrow_sort_kernels);
HWY_EXPORT(wide_sort_kernels);

template <>
SortKernels<std::int32_t> sort_kernels() {
  return HWY_DYNAMIC_DISPATCH(narrow_sort_kernels)();
}

template <>
SortKernels<std::int64_t> sort_kernels() {
  return HWY_DYNAMIC_DISPATCH(wide_sort_kernels)();
}

}  // namespace cisoid::cpu
#endif
