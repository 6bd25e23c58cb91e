// A rank filter by backend::Slide. A bit for each rank in the tile says whether it is in the
// window.
#include <algorithm>

#include "backend/rank_network.hpp"
#include "core/parallel.hpp"
#include "cpu/kernels/ranks.hpp"
#include "cpu/order/quicksort.hpp"
#include "cpu/order/tile_filter.hpp"

namespace cisoid::cpu {
namespace {

template <typename Key>
class SlidingFilter final : public TileFilter<Key> {
 public:
  SlidingFilter(const backend::Order& order, const backend::RankFilter& filter)
      : slide_(order, filter),
        rank_(filter.rank),
        points_(core::element_count(slide_.tiles.extent)),
        length_(slide_.tiles.outputs[slide_.axis]) {
    const backend::PhasedLayout tile(slide_.tiles.extent, 1, slide_.tiles.extent.back());
    const backend::PhasedLayout results(slide_.tiles.outputs, 1, slide_.tiles.outputs.back());
    result_step_ = results.strides[slide_.axis];
    Shape starts = slide_.tiles.outputs;
    starts[slide_.axis] = 1;
    for (int64_t line = 0; line < core::element_count(starts); ++line) {
      const Shape place = backend::unravel(line, starts);
      lines_.emplace_back(tile.slot(place), results.slot(place));
    }
    this->name = "a sort, then a sliding window";
    this->cost = 100 + 8 * static_cast<double>(slide_.entering.size());
    this->work_bytes = 8 * (2 * (points_ + max_lanes) + words() + length_);
    this->table_bytes = 24 * std::ssize(slide_.footprint) + 16 * std::ssize(lines_);
  }

  [[nodiscard]] const backend::WindowTiles& tiles() const override { return slide_.tiles; }

  void run(const Key* tile, Key* results, std::byte* work) const override {
    auto* const positions = reinterpret_cast<int64_t*>(work);
    int64_t* const ranks = positions + points_ + max_lanes;
    int64_t* const found = ranks + points_ + max_lanes;
    auto* const present = reinterpret_cast<std::uint64_t*>(found + length_);
    argsort(sort_, tile, {positions, 1, points_}, 1);
    for (int64_t rank = 0; rank < points_; ++rank) ranks[positions[rank]] = rank;

    const SlideLine line = {slide_.footprint, slide_.entering, slide_.leaving,
                            slide_.step,      length_,         rank_};
    for (const auto& [from, to] : lines_) {
      core::stop_if_asked();
      std::fill_n(present, words(), 0);
      kernel_(line, ranks + from, present, found);
      for (int64_t k = 0; k < length_; ++k)
        results[to + k * result_step_] = tile[positions[found[k]]];
    }
  }

 private:
  [[nodiscard]] int64_t words() const { return ceil_div(points_, 64); }

  backend::Slide slide_;
  int64_t rank_;
  int64_t points_;
  int64_t length_;  // Of a line.
  int64_t result_step_ = 0;
  std::vector<std::pair<int64_t, int64_t>>
      lines_;  // Where each starts in the tile and its results.
  SortKernels<int64_t> sort_ = sort_kernels<int64_t>();
  SlideKernel kernel_ = slide_kernel();
};

}  // namespace

template <typename Key>
std::unique_ptr<TileFilter<Key>> sliding_filter(const backend::Order& order,
                                                const backend::RankFilter& filter) {
  return std::make_unique<SlidingFilter<Key>>(order, filter);
}

template std::unique_ptr<TileFilter<std::int32_t>> sliding_filter(const backend::Order&,
                                                                  const backend::RankFilter&);
template std::unique_ptr<TileFilter<int64_t>> sliding_filter(const backend::Order&,
                                                             const backend::RankFilter&);

}  // namespace cisoid::cpu
