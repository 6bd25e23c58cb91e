// The columns of a long transform of real samples, each at half its length.
//
// A block owns rows_per_block neighbouring columns, interleaved as in spectral.cuh. Going forwards
// it stores their bins up to the middle one, times the twiddles that lead to the rows. The inverse
// starts from those.
#pragma once

#include "cuda/kernels/half_length.cuh"
#include "cuda/kernels/twiddles.cuh"

namespace cisoid::kernels {

// Bin k of column c is multiplied by exp(i pi c k half_turns_per_step), or by its conjugate.
template <typename Params, typename F>
CISOID_INLINE void twiddle_bins(const Params& params, const RowShare<Params>& share, auto& bins) {
  using Real = typename Params::Real;
  const double half_turns = params.half_turns_per_step * share.point[Params::column_axis];
  const auto root = [&](unsigned k) { return unit_phasor(static_cast<Real>(half_turns * k)); };
  const LineTwiddles<Complex<Real>, (F::radix + 1) / 2, F::in_row> twiddles(root);
  RealBins<Params, F>::template for_each<false>(
      share, [&]<typename L>(int first, L /*spread*/, const auto& point) {
        twiddles.template multiply<Params::inverse != 0, L::count>(bins.lane + first,
                                                                   root(point[Params::rank - 1]));
      });
}

template <typename Params>
CISOID_INLINE void real_columns(const Params& params) {
  using Index = typename Params::Index;
  using First = Fragment<Params, Params::Outward::Front::radix>;
  using Last = Fragment<Params, Params::Back::Front::radix>;
  constexpr bool inverse = Params::inverse != 0;
  using Before = math::If<inverse, RealBins<Params, First>, RealSamples<Params, First>>;
  using After = math::If<inverse, RealSamples<Params, Last>, RealBins<Params, Last>>;

  // Threads past the last column repeat it, since they must reach the barriers.
  RowShare<Params> share;
  const Index column =
      static_cast<Index>(block_index()) * Params::rows_per_block + share.row_in_block;
  params.locate_row(math::minimum(column, params.columns - 1), share.point);
  const RowTransform<Params> transform(params.twiddles, share.row_in_block, share.thread);

  auto before =
      evaluate<Before>(share, [&](const auto&... place) { return params.load(place...); });
  if constexpr (inverse) twiddle_bins<Params, First>(params, share, before);
  auto after = After::from_fragment(
      share, transform.template run<inverse, inverse>(Before::to_fragment(share, before),
                                                      typename Params::Outward()));
  if constexpr (!inverse) twiddle_bins<Params, Last>(params, share, after);
  if (column < params.columns)
    run_stores<After>(share, [&](const auto&... arguments) { params.store(arguments...); }, after);
}

}  // namespace cisoid::kernels
