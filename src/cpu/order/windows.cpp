// Rank filters. Each thread loads a tile as keys, filters it, and stores its results.
#include <fmt/format.h>

#include "cpu/evaluator.hpp"
#include "cpu/kernels/sorting.hpp"
#include "cpu/order/routes.hpp"
#include "cpu/order/tile_filter.hpp"
#include "cpu/parallel.hpp"

namespace cisoid::cpu {
namespace {

template <typename Key>
std::unique_ptr<TileFilter<Key>> choose_filter(const backend::Order& order,
                                               const backend::RankFilter& filter) {
  constexpr int64_t largest_network_bytes = 2048;
  const bool is_small =
      backend::footprint_size(filter) * int64_t{sizeof(Key)} <= largest_network_bytes;
  return is_small ? network_filter<Key>(order, filter) : sliding_filter<Key>(order, filter);
}

template <typename Key>
class WindowOrder final : public backend::Executable {
 public:
  WindowOrder(const backend::Order& order, const backend::RankFilter& filter)
      : filter_(choose_filter<Key>(order, filter)),
        tiles_(filter_->tiles()),
        last_(static_cast<int>(tiles_.counts.size()) - 1),
        is_float_(is_inexact(result_dtype(order.load))),
        load_(tiles_.load, last_ - 1, last_),
        store_(tiles_.store, last_ - 1, last_) {}

  void run(const backend::Bindings& bindings) const override {
    const auto outputs = static_cast<double>(core::element_count(tiles_.store.shape));
    Team<Worker> team(threads_for((load_.cost() + store_.cost() + filter_->cost) * outputs), [&] {
      return Worker{{load_, bindings},
                    {store_, bindings},
                    counted_block(bytes_of(tiles_.extent)),
                    counted_block(bytes_of(tiles_.outputs)),
                    counted_block(filter_->work_bytes),
                    std::vector<int64_t>(last_ + 1)};
    });
    team.for_each(core::element_count(tiles_.counts),
                  [&](Worker& worker, int64_t number) { run_tile(worker, number); });
  }

  [[nodiscard]] backend::Description describe() const override {
    const Shape outputs(tiles_.outputs.begin() + 1, tiles_.outputs.end());
    return {fmt::format("{}, tiles of {}, {}", vector_set(), core::format_shape(outputs),
                        filter_->name)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return 2 * (load_.footprint_bytes() + store_.footprint_bytes()) + filter_->table_bytes;
  }

 private:
  struct Worker {
    Evaluator load;
    Evaluator store;
    Block tile;
    Block results;
    Block work;
    std::vector<int64_t> origin;
  };

  static int64_t bytes_of(const Shape& shape) {
    return (core::element_count(shape) + tile_slack) * int64_t{sizeof(Key)};
  }

  // Calls visit(tile, keys) on each matrix of the last two axes of a tile that has this shape.
  void for_each_matrix(Worker& worker, int64_t number, const Shape& shape, Key* keys,
                       const auto& visit) const {
    const Tile tile = {worker.origin.data(), {last_ - 1, shape[last_ - 1]}, {last_, shape[last_]}};
    const int64_t points = shape[last_ - 1] * shape[last_];
    for (int64_t first = 0; first < core::element_count(shape); first += points) {
      int64_t tiles_before = number;
      int64_t before = first;
      for (int axis = last_; axis >= 0; --axis) {
        worker.origin[axis] =
            tiles_before % tiles_.counts[axis] * tiles_.outputs[axis] + before % shape[axis];
        tiles_before /= tiles_.counts[axis];
        before /= shape[axis];
      }
      visit(tile, AnyParts{reinterpret_cast<std::byte*>(keys + first)});
    }
  }

  void run_tile(Worker& worker, int64_t number) const {
    Key* const keys = worker.tile.template data<Key>();
    Key* const results = worker.results.template data<Key>();
    for_each_matrix(worker, number, tiles_.extent, keys,
                    [&](const Tile& tile, AnyParts to) { worker.load.run(tile, {}, to); });
    if (is_float_) kernels_.to_keys(keys, keys, core::element_count(tiles_.extent));
    filter_->run(keys, results, worker.work.data());
    if (is_float_) kernels_.to_floats(results, results, core::element_count(tiles_.outputs));
    for_each_matrix(worker, number, tiles_.outputs, results,
                    [&](const Tile& tile, AnyParts from) { worker.store.run(tile, {&from, 1}); });
  }

  std::unique_ptr<TileFilter<Key>> filter_;
  const backend::WindowTiles& tiles_;
  int last_;
  bool is_float_;
  Routine load_;
  Routine store_;
  SortKernels<Key> kernels_ = sort_kernels<Key>();
};

}  // namespace

std::unique_ptr<backend::Executable> order_windows(const backend::Order& order,
                                                   const backend::RankFilter& filter) {
  if (itemsize(result_dtype(order.load)) == 4) {
    return std::make_unique<WindowOrder<std::int32_t>>(order, filter);
  }
  return std::make_unique<WindowOrder<int64_t>>(order, filter);
}

}  // namespace cisoid::cpu
