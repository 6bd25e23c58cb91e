// Load, FFT, map, inverse FFT and store, for rows or matrices that fit in a block.
//
// A block owns rows_per_block whole rows, so each row is read once and written once, and no block
// waits for another. A matrix counts as one row. In its programs the last axis is the slow one of
// stages.cuh's index, so that a butterfly's points are a program's lanes.
//
// Where rows are summed or overlap, the threads of a row take one after another.
#pragma once

#include "cuda/kernels/half_length.cuh"
#include "cuda/kernels/overlap_add.cuh"
#include "cuda/kernels/row_reductions.cuh"
#include "cuda/kernels/twiddles.cuh"

namespace cisoid::kernels {

CISOID_NUMBERED_PROGRAMS(load)
CISOID_NUMBERED_PROGRAMS(addend)
CISOID_NUMBERED_PROGRAMS(middle)

// What becomes of the last transform's results.
enum class Ending { stores, sums_rows, folds, overlaps };

template <typename Params>
struct Layouts {
  using Signal = Fragment<Params, Params::Outward::Front::radix>;
  using Spectrum = Fragment<Params, Params::Back::Front::radix>;

  template <typename F, int Width, bool HasBins>
  using Of = math::If<Params::is_halved == 0, Points<Params, F, Width>,
                      math::If<HasBins, RealBins<Params, F>, RealSamples<Params, F>>>;

  // Before the first transform, after it, and after the last.
  using Before = Of<Signal, Params::signal_width, Params::inverse != 0>;
  using After = Of<Spectrum, Params::spectrum_width, Params::inverse == 0>;
  using Last = math::If<Params::has_middle || Params::transposes, Before, After>;
};

// The twiddles between the columns and the rows of a long transform: point k of column c is
// multiplied by exp(i pi c k half_turns_per_step).
template <typename Params, typename F>
CISOID_INLINE void twiddle_column(const Params& params, const RowShare<Params>& share, F& x) {
  using Real = typename Params::Real;
  const double half_turns = params.half_turns_per_step * share.point[Params::column_axis];
  const auto root = [&](unsigned k) { return unit_phasor(static_cast<Real>(half_turns * k)); };
  const LineTwiddles<Complex<Real>, F::radix, F::in_row> twiddles(root);
  CISOID_UNROLL
  for (int b = 0; b < F::count; ++b) {
    twiddles.template multiply<Params::inverse != 0>(x.butterflies[b].lane,
                                                     root(F::number(share.thread, b)));
  }
}

// Reads operand K, or the addends whose sum its load needs.
template <int K, typename Params>
CISOID_INLINE auto begin_load(const Params& params, const RowShare<Params>& share) {
  using Layout = typename Layouts<Params>::Before;
  if constexpr (K == Params::operands) {
    return 0;
  } else if constexpr ((Params::load_sums >> K & 1) == 0) {
    return evaluate<Layout>(share, load<K>(params));
  } else if constexpr (K == 0) {
    return evaluate<Layout, typename Params::Addend0>(share, addend<K>(params));
  } else {
    return evaluate<Layout, typename Params::Addend1>(share, addend<K>(params));
  }
}

template <int K, typename Params>
CISOID_INLINE auto end_load(const Params& params, const RowShare<Params>& share,
                            const auto& begun) {
  using Layout = typename Layouts<Params>::Before;
  if constexpr ((Params::load_sums >> K & 1) == 0) {
    return Layout::to_fragment(share, begun);
  } else {
    const auto count = [&] {
      if constexpr (K == 0) return params.addends0;
      if constexpr (K == 1) return params.addends1;
    }();
    const auto sum = sum_of_row < Layout, Params::pads_addends != 0 > (share, begun, count);
    return Layout::to_fragment(share, evaluate<Layout>(share, load<K>(params), begun, sum));
  }
}

// Calls finish(results...), with one or two sets of values in the last layout.
template <typename Params>
CISOID_INLINE void transform_row(const Params& params, const RowShare<Params>& share, auto finish) {
  using All = Layouts<Params>;
  using Outward = typename Params::Outward;
  constexpr bool inverse = Params::inverse != 0;
  constexpr bool reused = Params::load_sums != 0 || (Params::is_halved && inverse) ||
                          Params::End::value == Ending::sums_rows ||
                          Params::End::value == Ending::overlaps;
  const RowTransform<Params> transform(params.twiddles, share.row_in_block, share.thread);

  const auto go_on = [&](const auto&... spectra) {
    if constexpr (Params::has_middle) {
      const auto bins = evaluate<typename All::After>(share, middle<0>(params), spectra...);
      finish(All::Last::from_fragment(
          share, transform.template run<!inverse, true>(All::After::to_fragment(share, bins),
                                                        typename Params::Back())));
    } else {
      finish(spectra...);
    }
  };

  // The second operand is on its way while the first is transformed.
  const auto first = begin_load<0>(params, share);
  [[maybe_unused]] const auto second = begin_load<1>(params, share);
  auto signal = end_load<0>(params, share, first);
  if constexpr (Params::twiddles_before) twiddle_column(params, share, signal);
  auto x = transform.template run<inverse, reused>(signal, Outward());
  if constexpr (Params::twiddles_after) twiddle_column(params, share, x);

  if constexpr (Params::transposes) {
    finish(All::Last::from_fragment(
        share, transform.template transposed<typename All::Signal, Params::spectrum_width>(x)));
  } else if constexpr (Params::operands == 2) {
    const auto spectrum = All::After::from_fragment(share, x);
    x = transform.template run<inverse, true>(end_load<1>(params, share, second), Outward());
    go_on(spectrum, All::After::from_fragment(share, x));
  } else {
    go_on(All::After::from_fragment(share, x));
  }
}

template <Ending Which>
struct EndsWith {
  static constexpr Ending value = Which;
};

template <typename Params>
CISOID_INLINE void overlap_frames(const Params& params, RowShare<Params>& share) {
  using Index = typename Params::Index;
  using Layout = typename Layouts<Params>::Last;
  auto signal = static_cast<Index>(block_index());
  const Index begin = take_remainder(signal, params.stretches) * params.stretch;
  const Index end = math::minimum(begin + params.stretch, params.segments);
  params.locate_row(signal, share.point);
  for (Index segment = begin - (Params::frame_length - 1) / Params::hop; segment < end;
       segment += Params::rows_per_block) {
    const Index frame = segment + static_cast<Index>(share.row_in_block);
    const bool is_frame = inside(frame, params.frames);
    share.point[Params::rank - 2] = is_frame ? frame : 0;
    transform_row(params, share, [&](const auto&... results) {
      const auto terms =
          evaluate<Layout, typename Params::Term>(share, term<0>(params), results...);
      add_frames<Params, Layout>(params, share, terms, is_frame, segment, begin, end);
    });
  }
}

template <typename Params>
CISOID_INLINE void spectral(const Params& params) {
  using Index = typename Params::Index;
  using Layout = typename Layouts<Params>::Last;
  constexpr Ending ending = Params::End::value;
  RowShare<Params> share;
  if constexpr (ending == Ending::overlaps) {
    overlap_frames(params, share);
  } else {
    // Threads past the last row repeat it, since they must reach the barriers.
    const Index row =
        static_cast<Index>(block_index()) * Params::rows_per_block + share.row_in_block;
    const bool is_stored = Params::rows_per_block == 1 || row < params.rows;
    params.locate_row(math::minimum(row, params.rows - 1), share.point);

    if constexpr (ending == Ending::sums_rows) {
      // Longer sums in single precision would drift.
      constexpr Index longest_sum = 32;
      for (Index start = 0; start < params.steps; start += longest_sum) {
        RowSums<Layout, 0, typename Params::Terms> sums;
        const Index stop = math::minimum(start + longest_sum, params.steps);
        for (share.point[0] = start; share.point[0] < stop; ++share.point[0]) {
          transform_row(params, share,
                        [&](const auto&... results) { sums.add(params, share, results...); });
        }
        if (is_stored) sums.flush(params, share, start > 0);
      }
    } else {
      transform_row(params, share, [&](const auto&... results) {
        if constexpr (ending == Ending::folds) {
          fold_row<Layout, 0>(params, share, is_stored, typename Params::Terms(), results...);
        } else if (is_stored) {
          run_stores<Layout>(share, store<0>(params), results...);
        }
      });
    }
  }
}

}  // namespace cisoid::kernels
