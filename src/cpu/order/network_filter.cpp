// A rank filter by a network, which is interpreted with a group of outputs in each vector lane.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "backend/rank_network.hpp"
#include "cpu/kernels.hpp"
#include "cpu/kernels/ranks.hpp"
#include "cpu/order/tile_filter.hpp"

namespace cisoid::cpu {
namespace {

using backend::PhasedLayout;
using backend::RankNetwork;

// A value's place serves another once it has been read for the last time. Returns their bytes.
int64_t place_values(const RankNetwork& network, const PhasedLayout& tile,
                     const PhasedLayout& results, PlacedNetwork& placed) {
  std::vector<int> reads(network.value_count);
  for (const RankNetwork::Comparator& one : network.comparators) {
    ++reads[one.a];
    ++reads[one.b];
  }
  for (const int value : network.outputs) ++reads[value];

  std::vector<std::uint32_t> places(network.value_count);
  std::vector<std::uint32_t> vacant;
  std::uint32_t end = strip_bytes;  // The first place takes the values that nothing reads.
  const auto write = [&](int value) -> std::uint32_t {
    if (reads[value] == 0) return 0;
    if (vacant.empty()) vacant.push_back(std::exchange(end, end + strip_bytes));
    places[value] = vacant.back();
    vacant.pop_back();
    return places[value];
  };
  const auto read = [&](int value) {
    if (--reads[value] == 0) vacant.push_back(places[value]);
    return places[value];
  };
  for (const auto& [value, place] : network.inputs) {
    placed.inputs.push_back({tile.slot(place), write(value)});
  }
  for (const auto& [a, b, lesser, greater] : network.comparators) {
    placed.comparators.push_back({read(a), read(b), write(lesser), write(greater)});
  }
  for (int64_t k = 0; k < std::ssize(network.outputs); ++k) {
    placed.outputs.push_back(
        {results.slot(backend::unravel(k, network.group)), places[network.outputs[k]]});
  }
  return end;
}

template <typename Key>
class NetworkFilter final : public TileFilter<Key> {
 public:
  static constexpr int64_t strip = strip_bytes / sizeof(Key);

  NetworkFilter(const backend::Order& order, const backend::RankFilter& filter,
                const RankNetwork& network)
      : tiles_(order, filter, choose_outputs(order.store.shape, filter.window, network.group)),
        phases_(network.group.back()),
        tile_(tiles_.extent, phases_, ceil_div(tiles_.extent.back(), phases_)),
        results_(tiles_.outputs, phases_, tiles_.outputs.back() / phases_),
        values_bytes_(place_values(network, tile_, results_, network_)) {
    Shape groups = tiles_.outputs;
    for (std::size_t axis = 0; axis < groups.size(); ++axis) groups[axis] /= network.group[axis];
    groups.back() = 1;
    for (int64_t line = 0; line < core::element_count(groups); ++line) {
      Shape place = backend::unravel(line, groups);
      for (std::size_t axis = 0; axis < groups.size(); ++axis) place[axis] *= network.group[axis];
      lines_.emplace_back(tile_.slot(place), results_.slot(place));
    }
    const std::size_t comparisons = network.comparators.size();
    this->name = fmt::format("{} comparisons for {} outputs", comparisons, network.outputs.size());
    this->cost =
        2 + static_cast<double>(comparisons) / static_cast<double>(network.outputs.size()) / 4;
    this->work_bytes =
        values_bytes_ + (tile_.size + results_.size + max_lanes) * int64_t{sizeof(Key)};
    this->table_bytes = 16 * (std::ssize(network.comparators) + std::ssize(lines_));
  }

  [[nodiscard]] const backend::WindowTiles& tiles() const override { return tiles_; }

  void run(const Key* tile, Key* results, std::byte* work) const override {
    if (phases_ == 1) return run_lines(tile, results, work);
    Key* const phased_results = reinterpret_cast<Key*>(work + values_bytes_);
    Key* const phased_tile = phased_results + results_.size;
    move_lines(split_, tile_, phased_tile, const_cast<Key*>(tile), tiles_.extent.back());
    run_lines(phased_tile, phased_results, work);
    move_lines(join_, results_, phased_results, results, tiles_.outputs.back());
  }

 private:
  // A tile fits the second-level cache, unless its margins would then be most of it.
  static Shape choose_outputs(const Shape& all, const Shape& window, const Shape& group) {
    constexpr int64_t longest_line = 1024;
    int64_t room = 16 * longest_line;
    Shape outputs = all;
    for (std::size_t axis = all.size(); axis-- > 0;) {
      const bool is_last = axis + 1 == all.size();
      const bool has_lines = core::element_count(all) > all.back();
      const int64_t wanted =
          std::max(is_last && has_lines ? longest_line : room, 2 * window[axis] - 1);
      const int64_t even = ceil_div(all[axis], ceil_div(all[axis], wanted));
      outputs[axis] = round_up(even, group[axis] * (is_last ? strip : 1));
      room /= outputs[axis];
    }
    return outputs;
  }

  static void move_lines(MoveKernel move, const PhasedLayout& layout, Key* phased, Key* plain,
                         int64_t length) {
    const Walk walk = {layout.phases, layout.pitch, layout.pitch, 1, layout.phases};
    for (int64_t at = 0; at < layout.size; at += layout.phases * layout.pitch, plain += length) {
      move({reinterpret_cast<std::byte*>(phased + at)}, reinterpret_cast<std::byte*>(plain), walk);
    }
  }

  void run_lines(const Key* tile, Key* results, std::byte* work) const {
    for (const auto& [from, to] : lines_) {
      kernel_(network_, tile + from, results + to, results_.pitch / strip, work);
    }
  }

  // Moves change no bits, and those of floats have the best kernels.
  static constexpr DType moved_type = sizeof(Key) == 4 ? float32 : float64;

  backend::WindowTiles tiles_;
  int64_t phases_;
  PhasedLayout tile_;
  PhasedLayout results_;
  PlacedNetwork network_;
  int64_t values_bytes_;
  std::vector<std::pair<int64_t, int64_t>> lines_;  // Where each line of groups starts in both.
  NetworkKernel<Key> kernel_ = network_kernel<Key>();
  MoveKernel split_ = load_kernel(moved_type);
  MoveKernel join_ = store_kernel(moved_type);
};

}  // namespace

template <typename Key>
std::unique_ptr<TileFilter<Key>> network_filter(const backend::Order& order,
                                                const backend::RankFilter& filter) {
  Shape longest = order.store.shape;
  longest.back() = ceil_div(longest.back(), NetworkFilter<Key>::strip);
  return std::make_unique<NetworkFilter<Key>>(order, filter,
                                              RankNetwork(filter, longest, tile_slack));
}

template std::unique_ptr<TileFilter<std::int32_t>> network_filter(const backend::Order&,
                                                                  const backend::RankFilter&);
template std::unique_ptr<TileFilter<int64_t>> network_filter(const backend::Order&,
                                                             const backend::RankFilter&);

}  // namespace cisoid::cpu
