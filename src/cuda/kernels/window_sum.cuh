// A small window of weights that slides over a matrix: y[i, j] = sum of x[i + r, j + c] * h[r, c].
//
// A block owns a tile of 32 rows, and copies the samples under it into shared memory once. A warp
// takes a strip of the tile, and each of its threads `strip` neighbouring outputs of one row. For a
// row of the window it reads its samples and the weights as vectors, and then needs only registers.
// Rows lie an odd number of vectors apart, so those reads meet no conflict. The sums go back
// through shared memory, so that neighbouring threads store neighbouring outputs.
#pragma once

#include "cuda/kernels/filter_sums.cuh"
#include "cuda/kernels/multiply_add.cuh"

namespace cisoid::kernels {

template <typename Params>
CISOID_INLINE void window_sum(const Params& params) {
  using Index = typename Params::Index;
  using Sample = typename Params::Sample;
  using Weight = typename Params::Weight;
  using Sum = math::If<math::ComplexFloat<Sample>, Sample, Weight>;
  constexpr int warps = Params::threads / warp_size;
  constexpr int strip = Params::strip;
  constexpr int width = warps * strip;
  constexpr int down = Params::rank - 2;
  constexpr int across = Params::rank - 1;
  constexpr int sample_run = 16 / sizeof(Sample);
  constexpr int weight_run = 16 / sizeof(Weight);
  constexpr int sum_run = 16 / sizeof(Sum);
  const int warp = thread_index() / warp_size;
  const int lane = thread_index() % warp_size;

  Lanes<Index, Params::rank> corner;
  params.locate_tile(static_cast<Index>(block_index()), corner);
  corner[down] *= warp_size;
  corner[across] *= width;
  auto point = corner;

  Weight* const weights = shared_memory<Weight>();
  auto* const tile = shared_memory<unsigned char>() + Params::weight_bytes;
  auto* const samples = reinterpret_cast<Sample*>(tile);
  {
    constexpr int height = warp_size + Params::window_rows - 1;
    constexpr int length = width + Params::window_columns - 1;
    constexpr int turns = (height + warps - 1) / warps;
    using L = Spread<(length + warp_size - 1) / warp_size, 1, warp_size>;
    const Index inside_width = params.columns + (Params::window_columns - 1) - corner[across];
    Lanes<Sample, L::count> values[turns];
    CISOID_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      // Rows past the last repeat it.
      point[down] = math::minimum(corner[down] + math::minimum(turn * warps + warp, height - 1),
                                  params.rows + (Params::window_rows - 2));
      point[across] = corner[across] + lane;
      const Index end = math::minimum(inside_width, Index{length}) - lane;
      values[turn] = params.sample(L(), point, [&](int d) { return d < end; });
    }
    for (int k = thread_index(); k < Params::window_rows * Params::window_columns;
         k += Params::threads) {
      point[down] = k / Params::window_columns;
      point[across] = k % Params::window_columns;
      weights[point[down] * Params::weight_pitch + point[across]] =
          params.weight(Spread<1, 1, 1>(), point, AllLanes())[0];
    }
    CISOID_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const int row = turn * warps + warp;
      CISOID_EACH_LANE(if (row < height && (d + warp_size <= length || lane + d < length))
                           samples[row * Params::sample_pitch + lane + d] = values[turn][l]);
    }
  }
  barrier();

  FilterSums<Sum, strip, Params::window_columns,
             is_long_sum(Params::window_rows * Params::window_columns)>
      running;
  auto& sums = running.recent;
  CISOID_UNROLL_BY(1)
  for (int r = 0; r < Params::window_rows; ++r) {
    constexpr int reach =
        (strip + Params::window_columns - 2) / sample_run * sample_run + sample_run;
    const auto x = load_runs<1>(samples + (lane + r) * Params::sample_pitch + warp * strip,
                                Spread<reach, sample_run, sample_run>(), AllLanes());
    const auto h = load_runs<1>(weights + r * Params::weight_pitch,
                                Spread<Params::weight_pitch, weight_run, weight_run>(), AllLanes());
    CISOID_UNROLL
    for (int c = 0; c < Params::window_columns; ++c) {
      CISOID_UNROLL
      for (int j = 0; j < strip; ++j) {
        if constexpr (math::ComplexFloat<Sample>) {
          sums[j] = multiply_add(h[c], x[j + c], sums[j]);
        } else {
          sums[j] = multiply_add(x[j + c], h[c], sums[j]);
        }
      }
    }
    running.end_step();
  }

  constexpr int sum_pitch = width + sum_run;
  auto* const outputs = reinterpret_cast<Sum*>(tile);
  barrier();
  store_runs(outputs + lane * sum_pitch + warp * strip, Spread<strip, sum_run, sum_run>(),
             AllLanes(), running.total());
  barrier();
  using L = Spread<width / warp_size, 1, warp_size>;
  point[across] = corner[across] + lane;
  const Index end = params.columns - point[across];
  CISOID_UNROLL_BY(Params::rows_unrolled)
  for (int row = warp; row < warp_size; row += warps) {
    point[down] = corner[down] + row;
    if (point[down] >= params.rows) return;
    CISOID_VALUE(wide, WideOf<Sum>, math::cast<WideOf<Sum>>(outputs[row * sum_pitch + lane + d]));
    params.finish(L(), point, [&](int d) { return d < end; }, wide);
  }
}

}  // namespace cisoid::kernels
