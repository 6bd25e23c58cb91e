// The vocabulary of generated programs.
//
// A thread runs a program at several points at once, its lanes, which differ only on the last axis.
// All the lanes' loads are issued before any is used, which is what hides the latency of memory.
#pragma once

#include "cuda/kernels/divisor.hpp"
#include "cuda/kernels/intrinsics.cuh"
#include "math/functions.hpp"

namespace cisoid::kernels {

using math::Complex;
using math::Int64;
using math::UInt64;

inline constexpr int warp_size = 32;

template <typename T, int Count>
struct Lanes {
  T lane[Count];

  CISOID_INLINE T& operator[](int k) { return lane[k]; }
  CISOID_INLINE const T& operator[](int k) const { return lane[k]; }
};

// Where the lanes lie: in runs of Run neighbours, which start Step apart.
template <int Count, int Run, int Step>
struct Spread {
  static constexpr int count = Count;
  static constexpr int run = Run;
  static constexpr int distance(int lane) { return lane / Run * Step + lane % Run; }
};

// A mask says which lanes are inside the program's shape, by their distance from the first.
struct AllLanes {
  CISOID_INLINE bool operator()(int /*distance*/) const { return true; }
};

template <typename Index>
struct LanesWithin {
  Index begin;
  Index end;

  CISOID_INLINE bool operator()(int distance) const { return distance >= begin && distance < end; }
};

template <typename L, typename Mask>
CISOID_INLINE bool any_lane(L /*spread*/, Mask mask) {
  bool any = false;
  CISOID_UNROLL
  for (int lane = 0; lane < L::count; ++lane) any |= mask(L::distance(lane));
  return any;
}

template <typename Index>
using Unsigned = math::If<sizeof(Index) == 4, unsigned, UInt64>;

template <typename Index>
CISOID_INLINE bool inside(Index index, Index size) {
  return static_cast<Unsigned<Index>>(index) < static_cast<Unsigned<Index>>(size);
}

// Divides a count that is not negative in place, and returns the remainder.
template <typename Index>
CISOID_INLINE Index take_remainder(Index& count, Index divisor) {
  const Index whole = count;
  count = static_cast<Index>(static_cast<Unsigned<Index>>(whole) /
                             static_cast<Unsigned<Index>>(divisor));
  return whole - count * divisor;
}

// The bytes of a T, in the widest words that an alignment allows. The compiler moves them in as few
// instructions as it can: 16 bytes at a time at best.
template <typename T, int Alignment>
struct alignas(Alignment) Words {
  using Word =
      math::If<Alignment == 1, unsigned char, math::If<Alignment == 2, unsigned short, unsigned>>;
  Word word[sizeof(T) / sizeof(Word)];
};

template <typename T, int Alignment>
struct alignas(Alignment) Aligned {
  T value;
};

template <int Alignment, typename T>
CISOID_INLINE T read(const T* address) {
  if constexpr (Alignment >= alignof(T)) {
    // Read as a member, the value would lose its alignment, and a vector be loaded in pieces.
    const auto whole = *reinterpret_cast<const Aligned<T, Alignment>*>(address);
    return whole.value;
  } else {
    const auto words = *reinterpret_cast<const Words<T, Alignment>*>(address);
    T value;
    CISOID_COPY_BYTES(&value, &words, sizeof value);
    return value;
  }
}

template <int Alignment, typename T>
CISOID_INLINE void write(T* address, const T& value) {
  if constexpr (Alignment >= alignof(T)) {
    *reinterpret_cast<Aligned<T, Alignment>*>(address) = {value};
  } else {
    Words<T, Alignment> words;
    CISOID_COPY_BYTES(&words, &value, sizeof value);
    *reinterpret_cast<Words<T, Alignment>*>(address) = words;
  }
}

template <typename T>
CISOID_INLINE void read_pair(const T* address, T& first, T& second) {
  const auto pair = read<2 * sizeof(T)>(reinterpret_cast<const Lanes<T, 2>*>(address));
  first = pair[0];
  second = pair[1];
}

template <typename T>
CISOID_INLINE void write_pair(T* address, const T& first, const T& second) {
  write<2 * sizeof(T)>(reinterpret_cast<Lanes<T, 2>*>(address), {{first, second}});
}

template <typename T, int Count>
inline constexpr int vector_alignment = sizeof(T) * Count < 16 ? sizeof(T) * Count : 16;

// Loads each run as one vector. Memory goes forwards along the lanes if Direction is 1, and
// backwards if it is -1.
template <int Direction, typename T, typename L, typename Mask>
CISOID_INLINE Lanes<T, L::count> load_runs(const T* first, L /*spread*/, Mask mask) {
  using Run = Lanes<T, L::run>;
  Lanes<T, L::count> values;
  CISOID_UNROLL
  for (int start = 0; start < L::count; start += L::run) {
    const int distance = L::distance(start);
    if constexpr (math::is_same<Mask, AllLanes>) {
      const T* lowest = first + (Direction > 0 ? distance : -distance - (L::run - 1));
      const Run run = read<vector_alignment<T, L::run>>(reinterpret_cast<const Run*>(lowest));
      CISOID_UNROLL
      for (int k = 0; k < L::run; ++k) values[start + k] = run[Direction > 0 ? k : L::run - 1 - k];
    } else {
      CISOID_UNROLL
      for (int k = 0; k < L::run; ++k) {
        values[start + k] = mask(distance + k) ? first[Direction * (distance + k)] : T{};
      }
    }
  }
  return values;
}

template <typename T, typename L, typename Mask>
CISOID_INLINE void store_runs(T* first, L /*spread*/, Mask mask, const Lanes<T, L::count>& values) {
  using Run = Lanes<T, L::run>;
  CISOID_UNROLL
  for (int start = 0; start < L::count; start += L::run) {
    const int distance = L::distance(start);
    Run run;
    CISOID_UNROLL
    for (int k = 0; k < L::run; ++k) {
      run[k] = values[start + k];
      if (!math::is_same<Mask, AllLanes> && mask(distance + k)) first[distance + k] = run[k];
    }
    if constexpr (math::is_same<Mask, AllLanes>) {
      write<vector_alignment<T, L::run>>(reinterpret_cast<Run*>(first + distance), run);
    }
  }
}

// The mask of lanes in a row whose length is a multiple of their runs, which so stay vectors.
struct RunsWithin {
  int end;

  CISOID_INLINE bool operator()(int distance) const { return distance < end; }
};

template <int Direction, typename T, typename L>
CISOID_INLINE Lanes<T, L::count> load_runs(const T* first, L /*spread*/, RunsWithin mask) {
  Lanes<T, L::count> values;
  CISOID_UNROLL
  for (int start = 0; start < L::count; start += L::run) {
    const int distance = L::distance(start);
    Lanes<T, L::run> run = {};
    if (mask(distance))
      run = load_runs<Direction>(first + Direction * distance, Spread<L::run, L::run, 0>(),
                                 AllLanes());
    CISOID_UNROLL
    for (int k = 0; k < L::run; ++k) values[start + k] = run[k];
  }
  return values;
}

template <typename T, typename L>
CISOID_INLINE void store_runs(T* first, L /*spread*/, RunsWithin mask,
                              const Lanes<T, L::count>& values) {
  CISOID_UNROLL
  for (int start = 0; start < L::count; start += L::run) {
    const int distance = L::distance(start);
    Lanes<T, L::run> run;
    CISOID_UNROLL
    for (int k = 0; k < L::run; ++k) run[k] = values[start + k];
    if (mask(distance)) store_runs(first + distance, Spread<L::run, L::run, 0>(), AllLanes(), run);
  }
}

}  // namespace cisoid::kernels

// A statement for each lane `l` of the spread L, at distance `d`.
#define CISOID_EACH_LANE(...)                      \
  CISOID_UNROLL                                    \
  for (int l = 0; l < L::count; ++l) {             \
    [[maybe_unused]] const int d = L::distance(l); \
    __VA_ARGS__;                                   \
  }

#define CISOID_VALUE(name, T, ...) \
  Lanes<T, L::count> name;         \
  CISOID_EACH_LANE(name[l] = __VA_ARGS__)
