// Matrix products, in tiles.
//
// A block owns a tile of one product, and walks the depth in panels. Its threads load a panel of
// each operand along whichever axis is dense in memory. They hold it in registers while they
// multiply the panel before, and then put it in shared memory, which has room for two.
//
// There a panel lies with the depth outermost. A thread owns a few rows and columns of the tile, in
// runs that it reads as vectors, and keeps their sums in registers. If the tile is small, `layers`
// sets of threads take turns along the depth, and add their sums up by a fixed tree.
//
// A deep product moves its running sums into compensated totals at intervals, so they do not drift.
//
// A small operand, such as a filter bank, is often mostly zeros. Its lines may be cut into bands,
// each with warps of its own. Those skip a panel in which their band is all zeros, unless the other
// operand has a NaN or an infinity there. Flags after the panels hold the number of the last panel
// that each band had work in, and one more that of the last with such a value.
#pragma once

#include "cuda/kernels/multiply_add.cuh"

namespace cisoid::kernels {

template <typename Left, typename Right, typename Sum>
CISOID_INLINE Sum add_product(Left a, Right b, Sum sum) {
  if constexpr (math::Integer<Sum>) {
    return a * b + sum;
  } else if constexpr (math::Float<Right>) {
    return multiply_add(b, a, sum);
  } else {
    return multiply_add(a, b, sum);
  }
}

// Moves the sum into the total, and leaves in it what that lost to rounding.
template <typename T>
CISOID_INLINE void fold(T& sum, T& total) {
  if constexpr (math::ComplexFloat<T>) {
    fold(sum.re, total.re);
    fold(sum.im, total.im);
  } else {
    const T before = total;
    total += sum;
    const T lost = sum - (total - before);
    sum = total - total == 0 ? lost : 0;
  }
}

// The geometry of one operand, whose lines are the product's rows or its columns.
template <typename T, int Threads, int PerThread, int Run, bool IsDenseInDepth, int LoadRun,
          int LoadWidth, int Pitch, bool HasBands>
struct Factor {
  using Type = T;
  static constexpr int threads = Threads;  // Across the tile's lines.
  static constexpr int per_thread = PerThread;
  static constexpr int run = Run;
  static constexpr int lines = Threads * PerThread;
  static constexpr bool is_dense_in_depth = IsDenseInDepth;
  static constexpr int load_run = LoadRun;      // Neighbours that a thread loads as one vector.
  static constexpr int load_width = LoadWidth;  // Threads that load neighbouring runs.
  static constexpr int pitch = Pitch;           // From depth to depth in shared memory.
  static constexpr bool has_bands = HasBands;
  static constexpr int band_threads = HasBands ? 2 : Threads;
  static constexpr int band_lines = band_threads * PerThread;
  using Owned = Spread<PerThread, Run, band_threads * Run>;

  static CISOID_INLINE int first_line(unsigned thread) {
    return HasBands ? thread / band_threads * band_lines + thread % band_threads * Run
                    : thread * Run;
  }
};

// One thread's share of a panel on its way to shared memory. The operand's program has the dense
// axis last.
template <typename Params, typename F>
struct PanelShare {
  using Index = typename Params::Index;
  using T = typename F::Type;
  using L = Spread<F::load_run, F::load_run, F::load_run>;
  static constexpr int length = F::is_dense_in_depth ? Params::panel_depth : F::lines;
  static constexpr int height = F::is_dense_in_depth ? F::lines : Params::panel_depth;
  static constexpr int runs = length * height / F::load_run;
  static constexpr int turns = (runs + Params::threads - 1) / Params::threads;

  struct Place {
    int across;
    int along;  // The dense axis.
    bool exists;
  };

  static CISOID_INLINE Place place_of(int turn) {
    constexpr unsigned width = F::load_width;
    const unsigned thread = thread_index();
    const unsigned number = thread + turn * Params::threads;
    constexpr bool is_even = Params::threads % width == 0;
    const unsigned group =
        is_even ? thread / width + turn * (Params::threads / width) : number / width;
    const unsigned member = (is_even ? thread : number) % width;
    const bool exists = (turn + 1) * Params::threads <= runs || number < runs;
    if constexpr (width * F::load_run == length) {
      return {static_cast<int>(group), static_cast<int>(member * F::load_run), exists};
    } else {
      return {static_cast<int>(group % height),
              static_cast<int>((group / height * width + member) * F::load_run), exists};
    }
  }

  // What lies past the operand's last line or the depth's end becomes zero.
  template <typename Load>
  CISOID_INLINE void fetch(const Load& load, Lanes<Index, Params::rank> point, Index line,
                           Index lines, Index first, Index end) {
    const Index across = F::is_dense_in_depth ? line : first;
    const Index along = F::is_dense_in_depth ? first : line;
    const Index across_end = F::is_dense_in_depth ? lines : end;
    const Index along_end = F::is_dense_in_depth ? end : lines;
    if (across_end - across >= height && along_end - along >= length) {
      CISOID_UNROLL
      for (int turn = 0; turn < turns; ++turn) {
        const Place place = place_of(turn);
        point[Params::rank - 2] = across + place.across;
        point[Params::rank - 1] = along + place.along;
        if (place.exists) values[turn] = load(L(), point, AllLanes());
      }
      return;
    }
    CISOID_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const Place place = place_of(turn);
      const bool is_inside =
          place.exists && across + place.across < across_end && along + place.along < along_end;
      // A point inside the shape keeps the program's indices in range.
      point[Params::rank - 2] = is_inside ? across + place.across : 0;
      point[Params::rank - 1] = is_inside ? along + place.along : 0;
      const LanesWithin<Index> mask{0, is_inside ? along_end - along - place.along : 0};
      const auto loaded = load(L(), point, mask);
      CISOID_EACH_LANE(values[turn][l] = mask(d) ? loaded[l] : T{});
    }
  }

  CISOID_INLINE void put(T* panel) const {
    CISOID_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const Place place = place_of(turn);
      if (!place.exists) continue;
      if constexpr (F::is_dense_in_depth) {
        CISOID_EACH_LANE(panel[(place.along + d) * F::pitch + place.across] = values[turn][l]);
      } else {
        store_runs(panel + place.across * F::pitch + place.along, L(), AllLanes(), values[turn]);
      }
    }
  }

  // Sets the flag of each band in which it has more than zeros, or with no bands the last flag if
  // it has more than finite numbers.
  CISOID_INLINE void flag(unsigned* flags, unsigned panel) const {
    T zero_if_finite = {};
    CISOID_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const Place place = place_of(turn);
      if (!place.exists) continue;
      if constexpr (F::has_bands) {
        bool has_work = false;
        CISOID_EACH_LANE(has_work |= math::cast<bool>(values[turn][l]));
        const unsigned line = F::is_dense_in_depth ? place.across : place.along;
        if (has_work) flags[line / F::band_lines] = panel;
      } else {
        CISOID_EACH_LANE(zero_if_finite =
                             multiply_add(math::RealOf<T>{}, values[turn][l], zero_if_finite));
      }
    }
    if (math::cast<bool>(zero_if_finite)) flags[Params::bands] = panel;
  }

  Lanes<T, F::load_run> values[turns];
};

// A thread's place among those of its block.
template <typename Params>
struct TilePlace {
  static constexpr unsigned down = Params::Left::threads;
  static constexpr unsigned across = Params::Right::threads;

  // Shared memory serves a warp's vectors twice as fast if each four threads form a square.
  CISOID_INLINE TilePlace() : layer(Params::layers == 1 ? 0 : thread_index() / (down * across)) {
    const unsigned thread = thread_index() - layer * (down * across);
    if constexpr (Params::Right::has_bands) {
      row = thread / 4 % (down / 2) * 2 + thread / 2 % 2;
      column = thread / (2 * down) * 2 + thread % 2;
    } else if constexpr (down % 2 == 0 && across % 2 == 0) {
      row = thread / (2 * across) * 2 + thread / 2 % 2;
      column = thread / 4 % (across / 2) * 2 + thread % 2;
    } else {
      row = thread / across;
      column = thread % across;
    }
    band = (Params::Right::has_bands ? column : row) / 2;
    row = Params::Left::first_line(row);
    column = Params::Right::first_line(column);
  }

  int layer;
  int band;
  int row;  // Its first in the tile.
  int column;
};

template <typename Params>
using TileSums =
    Lanes<Lanes<typename Params::Sum, Params::Right::per_thread>, Params::Left::per_thread>;

#define CISOID_EACH_SUM(...)                              \
  CISOID_UNROLL                                           \
  for (int i = 0; i < Params::Left::per_thread; ++i) {    \
    CISOID_UNROLL                                         \
    for (int j = 0; j < Params::Right::per_thread; ++j) { \
      __VA_ARGS__;                                        \
    }                                                     \
  }

// The panels are at the thread's first line, and at its layer's first depth.
template <typename Params, typename Left, typename Right>
CISOID_INLINE void multiply_panels(const Left* left, const Right* right, TileSums<Params>& sums) {
  CISOID_UNROLL_BY(16)
  for (int t = 0; t < Params::panel_depth; t += Params::layers) {
    const auto a =
        load_runs<1>(left + t * Params::Left::pitch, typename Params::Left::Owned(), AllLanes());
    const auto b =
        load_runs<1>(right + t * Params::Right::pitch, typename Params::Right::Owned(), AllLanes());
    CISOID_EACH_SUM(sums[i][j] = add_product(a[i], b[j], sums[i][j]));
  }
}

// Leaves the sums of all layers in the first one's.
template <typename Params>
CISOID_INLINE void merge_layers(int layer, TileSums<Params>& sums) {
  constexpr int layer_threads = Params::threads / Params::layers;
  constexpr int pitch = Params::threads / 2;
  auto* const shared = shared_memory<typename Params::Sum>();
  for (int half = Params::layers / 2; half > 0; half /= 2) {
    const auto slot = [&](int i, int j) {
      return (i * Params::Right::per_thread + j) * pitch + thread_index();
    };
    barrier();
    if (layer >= half && layer < 2 * half) {
      CISOID_EACH_SUM(shared[slot(i, j) - half * layer_threads] = sums[i][j]);
    }
    barrier();
    if (layer < half) {
      CISOID_EACH_SUM(sums[i][j] = sums[i][j] + shared[slot(i, j)]);
    }
  }
}

template <typename Params, typename Point>
CISOID_INLINE void store_sums(const Params& params, Point point, typename Params::Index row,
                              typename Params::Index column, TileSums<Params>& sums) {
  using Index = typename Params::Index;
  using L = typename Params::Right::Owned;
  constexpr int rows = Params::Left::per_thread;
  const Index remaining = params.columns - column;
  if (remaining <= 0) return;
  point[Params::rank - 1] = column;
  // Each turn takes the first row and moves the others up, so that a long program need not be
  // unrolled to keep the sums in registers.
  CISOID_UNROLL_BY(Params::stores_unrolled)
  for (int turn = 0; turn < rows; ++turn) {
    point[Params::rank - 2] = row + Params::Left::Owned::distance(turn);
    if (point[Params::rank - 2] >= params.rows) return;
    if (remaining > L::distance(L::count - 1)) {
      params.store(L(), point, AllLanes(), sums[0]);
    } else {
      params.store(L(), point, LanesWithin<Index>{0, remaining}, sums[0]);
    }
    CISOID_UNROLL
    for (int i = 1; i < rows; ++i) sums[i - 1] = sums[i];
  }
}

template <typename Params>
CISOID_INLINE void matmul(const Params& params) {
  using Index = typename Params::Index;
  using Left = typename Params::Left;
  using Right = typename Params::Right;
  using A = typename Left::Type;
  using B = typename Right::Type;

  // Neighbouring blocks share lines of the larger operand, which the cache then holds.
  auto batch = static_cast<Index>(block_index());
  const bool is_wide = params.tiles_down < params.tiles_across;
  const Index inner = take_remainder(batch, is_wide ? params.tiles_down : params.tiles_across);
  const Index outer = take_remainder(batch, is_wide ? params.tiles_across : params.tiles_down);
  const Index row = (is_wide ? inner : outer) * Left::lines;
  const Index column = (is_wide ? outer : inner) * Right::lines;
  Lanes<Index, Params::rank> point = {};
  params.locate_batch(batch, point);
  const Index begin = point[0] * params.share_step;
  const Index end =
      params.depth - begin < params.share_depth ? params.depth : begin + params.share_depth;

  PanelShare<Params, Left> left;
  PanelShare<Params, Right> right;
  const auto fetch = [&](Index first) {
    left.fetch([&](auto... arguments) { return params.left(arguments...); }, point, row,
               params.rows, first, end);
    right.fetch([&](auto... arguments) { return params.right(arguments...); }, point, column,
                params.columns, first, end);
  };

  const TilePlace<Params> place;
  TileSums<Params> sums = {};
  [[maybe_unused]] TileSums<Params> totals = {};
  fetch(begin);
  constexpr int flag_count = Params::bands + 1;
  auto* const all_flags = shared_memory<unsigned>() + 2 * Params::stage_bytes / sizeof(unsigned);
  if constexpr (Params::bands != 0) {
    if (thread_index() < 2 * flag_count) all_flags[thread_index()] = ~0U;
    barrier();
  }
  unsigned panel = 0;
  for (Index next = begin; next < end; ++panel) {
    auto* const stage = shared_memory<unsigned char>() + panel % 2 * Params::stage_bytes;
    auto* const left_panel = reinterpret_cast<A*>(stage);
    auto* const right_panel = reinterpret_cast<B*>(stage + Params::left_bytes);
    left.put(left_panel);
    right.put(right_panel);
    unsigned* const flags = all_flags + panel % 2 * flag_count;
    if constexpr (Params::bands != 0) {
      left.flag(flags, panel);
      right.flag(flags, panel);
    }
    barrier();
    next += Params::panel_depth;
    if (next < end) fetch(next);
    if (Params::bands == 0 || flags[place.band] == panel || flags[Params::bands] == panel) {
      multiply_panels<Params>(left_panel + place.layer * Left::pitch + place.row,
                              right_panel + place.layer * Right::pitch + place.column, sums);
    }
    if constexpr (Params::panels_per_fold != 0) {
      if ((panel + 1) % Params::panels_per_fold == 0) {
        CISOID_EACH_SUM(fold(sums[i][j], totals[i][j]));
      }
    }
  }
  if constexpr (Params::panels_per_fold != 0) {
    CISOID_EACH_SUM(sums[i][j] = sums[i][j] + totals[i][j]);
  }
  merge_layers<Params>(place.layer, sums);
  if (place.layer == 0) store_sums(params, point, row + place.row, column + place.column, sums);
}

#undef CISOID_EACH_SUM

}  // namespace cisoid::kernels
