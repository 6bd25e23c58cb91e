// Loads and stores between memory and deinterleaved parts, compiled for each vector set.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "cpu/kernels.hpp"
#include "cpu/kernels/targets.hpp"
#include "cpu/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/moves.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/blocks.inl"

// On AVX-512, Highway's own takes six shuffles.
template <typename T, typename V>
HWY_INLINE void store_interleaved(V re, V im, T* to) {
  const hn::ScalableTag<T> d;
#if HWY_TARGET == HWY_AVX3
  constexpr int64_t lanes = hn::MaxLanes(d);
  if constexpr (sizeof(T) == 4) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    _mm512_storeu_ps(to, _mm512_permutex2var_ps(re.raw, low, im.raw));
    _mm512_storeu_ps(to + lanes, _mm512_permutex2var_ps(
                                     re.raw, _mm512_add_epi32(low, _mm512_set1_epi32(8)), im.raw));
  } else {
    const __m512i low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    _mm512_storeu_pd(to, _mm512_permutex2var_pd(re.raw, low, im.raw));
    _mm512_storeu_pd(to + lanes, _mm512_permutex2var_pd(
                                     re.raw, _mm512_add_epi64(low, _mm512_set1_epi64(4)), im.raw));
  }
#else
  hn::StoreInterleaved2(re, im, d, to);
#endif
}

// Longer rows than any register has go from array to array, where the system's copy is quickest.
constexpr int64_t long_row_bytes = 12 << 10;

// Moves elements of `Width` numbers of type T, which only has to be of the right size.
template <typename T, int Width, bool Store>
struct Mover {
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;
  static constexpr int64_t lanes = hn::MaxLanes(D());
  static constexpr int64_t element_bytes = Width * sizeof(T);

  T* parts[2];
  std::byte* memory;

  [[nodiscard]] HWY_INLINE T* address(int64_t element) const {
    return reinterpret_cast<T*>(memory + element * element_bytes);
  }

  HWY_INLINE void one(int64_t point, int64_t element) const {
    CISOID_UNROLL
    for (int part = 0; part < Width; ++part) {
      std::byte* place = memory + element * element_bytes + part * sizeof(T);
      if constexpr (Store) {
        std::memcpy(place, parts[part] + point, sizeof(T));
      } else {
        std::memcpy(parts[part] + point, place, sizeof(T));
      }
    }
  }

  // A vector of points and the elements from `element` up, in that order or reversed.
  template <bool Reversed>
  HWY_INLINE void vector(int64_t point, int64_t element) const {
    const D d;
    V v[2];
    if constexpr (!Store && Width == 2) hn::LoadInterleaved2(d, address(element), v[0], v[1]);
    if constexpr (!Store && Width == 1) v[0] = hn::LoadU(d, address(element));
    CISOID_UNROLL
    for (int part = 0; part < Width; ++part) {
      if constexpr (Store) v[part] = hn::LoadU(d, parts[part] + point);
      if constexpr (Reversed) v[part] = hn::Reverse(d, v[part]);
      if constexpr (!Store) hn::StoreU(v[part], d, parts[part] + point);
    }
    if constexpr (Store && Width == 2) store_interleaved(v[0], v[1], address(element));
    if constexpr (Store && Width == 1) hn::StoreU(v[0], d, address(element));
  }

  // Here and below, a last vector that would stick out overlaps the one before it.
  template <bool Reversed>
  HWY_INLINE void dense(Walk walk) const {
    const int64_t last = walk.count - lanes;
    // A processor does not foresee short rows that lie far apart.
    constexpr int64_t rows_ahead = 16;
    constexpr int64_t bytes_ahead = 1024;
    const int64_t row_bytes = walk.count * element_bytes;
    const bool is_scattered =
        walk.rows > 1 && row_bytes <= 512 && std::abs(walk.row_stride) * element_bytes >= 1024;
    for (int64_t row = 0; row < walk.rows; ++row) {
      const int64_t point = row * walk.pitch;
      const int64_t element = row * walk.row_stride - (Reversed ? lanes - 1 : 0);
      if (is_scattered) {
        prefetch(address(element + rows_ahead * walk.row_stride - (Reversed ? last : 0)),
                 row_bytes);
      }
      for (int64_t i = 0; i < last; i += lanes) {
        // Complex arrays are moved one at a time, and one stream alone leaves the bus half idle.
        if (Width == 2 && !Reversed && row_bytes > bytes_ahead) {
          CISOID_UNROLL
          for (int64_t byte = 0; byte < lanes * element_bytes; byte += cache_line_bytes) {
            __builtin_prefetch(memory + (element + i) * element_bytes + bytes_ahead + byte);
          }
        }
        vector<Reversed>(point + i, element + (Reversed ? -i : i));
      }
      vector<Reversed>(point + last, element + (Reversed ? -last : last));
    }
  }

  HWY_INLINE void repeated(Walk walk) const {
    const D d;
    const int64_t last = walk.count - lanes;
    for (int64_t row = 0; row < walk.rows; ++row) {
      CISOID_UNROLL
      for (int part = 0; part < Width; ++part) {
        T value;
        std::memcpy(&value, memory + row * walk.row_stride * element_bytes + part * sizeof(T),
                    sizeof(T));
        T* line = parts[part] + row * walk.pitch;
        for (int64_t i = 0; i < last; i += lanes) hn::StoreU(hn::Set(d, value), d, line + i);
        hn::StoreU(hn::Set(d, value), d, line + last);
      }
    }
  }

#if HWY_TARGET != HWY_SCALAR
  // A load of every second or fourth number. The last point is left to `one`, since a vector reads
  // the numbers that follow each of its own.
  template <int Stride>
  HWY_INLINE void decimated(Walk walk) const {
    const D d;
    for (int64_t row = 0; row < walk.rows; ++row) {
      const int64_t point = row * walk.pitch;
      const int64_t element = row * walk.row_stride;
      const int64_t last = walk.count - 1;
      for (int64_t next = 0; next < last; next += lanes) {
        const int64_t i = std::min(next, last - lanes);
        const T* const from = address(element + i * Stride);
        const auto evens = [&](int k) HWY_ATTR {
          return hn::ConcatEven(d, hn::LoadU(d, from + (k + 1) * lanes),
                                hn::LoadU(d, from + k * lanes));
        };
        hn::StoreU(Stride == 2 ? evens(0) : hn::ConcatEven(d, evens(2), evens(0)), d,
                   parts[0] + point + i);
      }
      one(point + last, element + last * Stride);
    }
  }

  // Memory is contiguous from row to row. The transposition separates the parts as well.
  HWY_INLINE void transposed(Walk walk) const {
    const D d;
    constexpr int rows_at_once = block_lanes<T> / Width;
    const int64_t step = walk.stride * Width;
    for (int64_t next = 0; next < walk.count; next += lanes) {
      const int64_t i = std::min(next, walk.count - lanes);
      for (int64_t next_row = 0; next_row < walk.rows; next_row += rows_at_once) {
        const int64_t row = std::min(next_row, walk.rows - rows_at_once);
        T* const corner = address(row + i * walk.stride);
        const int64_t point = row * walk.pitch + i;
        V v[block_lanes<T>];
        CISOID_UNROLL
        for (int k = 0; k < block_lanes<T>; ++k) {
          v[k] = Store ? hn::LoadU(d, parts[k % Width] + point + k / Width * walk.pitch)
                       : load_blocks(d, corner + k * step, block_lanes<T> * step);
        }
        transpose_blocks(d, v);
        CISOID_UNROLL
        for (int k = 0; k < block_lanes<T>; ++k) {
          if constexpr (Store) {
            store_blocks(v[k], d, corner + k * step, block_lanes<T> * step);
          } else {
            hn::StoreU(v[k], d, parts[k % Width] + point + k / Width * walk.pitch);
          }
        }
      }
    }
  }
#endif

  HWY_INLINE void run(Walk walk) const {
    const bool is_long = walk.count * element_bytes >= long_row_bytes;
    const bool fills_a_vector = walk.count >= lanes;
    if (Width == 1 && walk.stride == 1 && (is_long || (!fills_a_vector && walk.count >= 8))) {
      for (int64_t row = 0; row < walk.rows; ++row) {
        T* const cached = parts[0] + row * walk.pitch;
        T* const stored = address(row * walk.row_stride);
        std::memmove(Store ? stored : cached, Store ? cached : stored, walk.count * element_bytes);
      }
      return;
    }
    if (lanes > 1 && fills_a_vector) {
      if (walk.stride == 1) return dense<false>(walk);
      if (!Store && walk.stride == 0) return repeated(walk);
#if HWY_TARGET != HWY_SCALAR
      if constexpr (sizeof(T) >= 2) {
        if (walk.stride == -1) return dense<true>(walk);
        if (walk.row_stride == 1 && walk.rows * Width >= block_lanes<T>) return transposed(walk);
      }
      if constexpr (!Store && Width == 1) {
        if (walk.stride == 2 && walk.count > lanes) return decimated<2>(walk);
        if (walk.stride == 4 && walk.count > lanes) return decimated<4>(walk);
      }
#endif
    }
    for (int64_t row = 0; row < walk.rows; ++row) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < walk.count; ++i) {
        one(row * walk.pitch + i, row * walk.row_stride + i * walk.stride);
      }
    }
  }
};

template <typename T, int Width, bool Store>
void move(AnyParts parts, std::byte* memory, const Walk& walk) {
  const Mover<T, Width, Store> mover{
      {reinterpret_cast<T*>(parts.re), reinterpret_cast<T*>(parts.im)}, memory};
  mover.run(walk.joined());
}

template <bool Store>
MoveKernel move_of(DType dtype) {
  if (dtype == complex64) return move<float, 2, Store>;
  switch (itemsize(dtype)) {
    case 1: return move<std::uint8_t, 1, Store>;
    case 2: return move<std::uint16_t, 1, Store>;
    case 4: return move<float, 1, Store>;
    case 8: return move<double, 1, Store>;
    default: return move<double, 2, Store>;
  }
}

template <bool Store>
void move_whole_complex128(AnyParts parts, std::byte* memory, const Walk& given) {
  const auto [rows, count, pitch, row_stride, stride] = given;
  if (stride == 1)
    return move<double, 1, Store>(parts, memory, {rows, 2 * count, 2 * pitch, 2 * row_stride, 1});
  constexpr int64_t bytes = 2 * sizeof(double);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0; i < count; ++i) {
      std::byte* const cached = parts.re + (row * pitch + i) * bytes;
      std::byte* const stored = memory + (row * row_stride + i * stride) * bytes;
      std::memmove(Store ? stored : cached, Store ? cached : stored, bytes);
    }
  }
}

MoveKernel find_move(DType dtype, bool store, bool is_whole) {
  if (is_whole && dtype == complex128)
    return store ? move_whole_complex128<true> : move_whole_complex128<false>;
  if (is_whole && dtype == complex64) dtype = float64;
  return store ? move_of<true>(dtype) : move_of<false>(dtype);
}

// T is unsigned, so that an index may wrap in padding.
template <typename T>
void count_up(AnyParts parts, int64_t first, const Walk& walk) {
  const auto [rows, count, pitch, row_stride, stride] = walk;
  for (int64_t row = 0; row < rows; ++row) {
    T* line = reinterpret_cast<T*>(parts.re) + row * pitch;
    auto index = static_cast<T>(first + row * row_stride);
    for (int64_t i = 0; i < count; ++i, index += static_cast<T>(stride)) line[i] = index;
  }
}

IndexKernel find_index(DType dtype) {
  return dtype == int32 ? count_up<std::uint32_t> : count_up<std::uint64_t>;
}

const char* target_name() {
  const char* name = hwy::TargetName(HWY_TARGET);
  return std::string_view(name).starts_with("AVX3") ? "AVX-512" : name;
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_move);
HWY_EXPORT(find_index);
HWY_EXPORT(target_name);

std::string_view vector_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

MoveKernel load_kernel(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_move)(dtype, false, false); }
MoveKernel store_kernel(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_move)(dtype, true, false); }
MoveKernel whole_move_kernel(DType dtype, bool is_store) {
  return HWY_DYNAMIC_DISPATCH(find_move)(dtype, is_store, true);
}
IndexKernel index_kernel(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_index)(dtype); }

}  // namespace cisoid::cpu
#endif
