// Sorting and selection in rows. A batch of rows is loaded as keys, put in order, and stored. Each
// thread takes batches of its own, unless they are few and long.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "cpu/evaluator.hpp"
#include "cpu/order/quicksort.hpp"
#include "cpu/order/routes.hpp"
#include "cpu/parallel.hpp"

namespace cisoid::cpu {
namespace {

Sweep choose_batch(const backend::Order& order) {
  const Shape& shape = order.load.shape;
  const int last = static_cast<int>(shape.size()) - 1;
  const int axis = choose_axis(order.load, 0, last, max_lanes);
  // Rows that lie side by side in memory go together, so that each cache line is moved once.
  const bool is_across =
      backend::is_denser(order.load, axis, last) ||
      (order.store.shape == shape && backend::is_denser(order.store, axis, last));
  const int64_t rows = std::max(block_points / shape.back(), is_across ? max_lanes : 1);
  return {axis, std::min(rows, shape[axis])};
}

template <typename Key>
class RowOrder final : public backend::Executable {
 public:
  explicit RowOrder(const backend::Order& order)
      : n_(order.load.shape.back()),
        is_float_(is_inexact(result_dtype(order.load))),
        batch_(choose_batch(order)),
        along_{static_cast<int>(order.load.shape.size()) - 1,
               std::min(n_, block_points / batch_.count)},
        load_(order.load, batch_.axis, along_.axis),
        store_(order.store, batch_.axis, along_.axis),
        grid_(order.load.shape, 0, along_.axis, batch_) {
    if (const auto* sort = std::get_if<backend::Sort>(&order.task)) {
      ranks_ = sort->ranks;
      gives_positions_ = sort->gives_positions;
      return;
    }
    selected_ = std::get<backend::Select>(order.task).ranks;
    for (const int64_t rank : selected_) ranks_.insert(ranks_.end(), {rank, next_rank(rank)});
    ranks_.push_back(n_ - 1);
    std::ranges::sort(ranks_);
  }

  void run(const backend::Bindings& bindings) const override {
    const double steps = ranks_.empty() ? std::log2(static_cast<double>(n_)) : 4;
    const int threads = threads_for((load_.cost() + store_.cost() + steps) *
                                    static_cast<double>(core::element_count(shape())));
    Team<Worker> team(threads, [&] {
      return Worker{{load_, bindings},
                    {store_, bindings},
                    std::vector<int64_t>(shape().size()),
                    Block(2 * staged_points() * int64_t{sizeof(int64_t)})};
    });
    constexpr int64_t shared_batch_points = 1 << 18;
    if (grid_.cells() >= threads || batch_.count * n_ < shared_batch_points) {
      return team.for_each(grid_.cells(), [&](Worker& worker, int64_t cell) {
        if (worker.batch.keys.bytes() == 0) worker.batch = new_batch();
        order_batch(worker.batch, cell, 1, [&](int64_t count, const auto& body) {
          for (int64_t k = 0; k < count; ++k) body(worker, k);
        });
      });
    }
    const Batch batch = new_batch();
    for (int64_t cell = 0; cell < grid_.cells(); ++cell) {
      order_batch(batch, cell, threads,
                  [&](int64_t count, const auto& body) { team.for_each(count, body); });
    }
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, quick{} in batches of {} x {}", vector_set(),
                        ranks_.empty() ? "sort" : "select", batch_.count, n_),
            1, batch_.count * n_ * (int64_t{sizeof(Key)} + (gives_positions_ ? 8 : 0))};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + store_.footprint_bytes() + 8 * std::ssize(ranks_);
  }

 private:
  struct Batch {
    Block keys;
    Block positions;
  };

  struct Worker {
    Evaluator load;
    Evaluator store;
    std::vector<int64_t> origin;
    Block staged;  // The store's inputs.
    Batch batch{};
  };

  [[nodiscard]] const Shape& shape() const { return load_.program().shape; }
  [[nodiscard]] int64_t next_rank(int64_t rank) const { return std::min(rank + 1, n_ - 1); }
  [[nodiscard]] int64_t staged_points() const {
    return round_up(std::max(block_points, batch_.count * std::ssize(selected_)), max_lanes) +
           max_lanes;
  }

  [[nodiscard]] Batch new_batch() const {
    const int64_t points = batch_.count * n_ + max_lanes;
    return {counted_block(points * int64_t{sizeof(Key)}),
            gives_positions_ ? counted_block(points * int64_t{sizeof(int64_t)}) : Block()};
  }

  // The tile that is piece number `piece` of a batch.
  Tile tile_at(Worker& worker, int64_t cell, int64_t piece) const {
    grid_.locate(cell, worker.origin);
    worker.origin.back() = piece * along_.count;
    return {worker.origin.data(), clipped(batch_, shape(), worker.origin),
            clipped(along_, shape(), worker.origin)};
  }

  // Calls visit(place in the tile, place in the batch, count) on the runs of a tile.
  void for_each_run(const Tile& tile, const auto& visit) const {
    if (tile.pitch == n_) return visit(0, 0, tile.outer.count * n_);
    for (int64_t row = 0; row < tile.outer.count; ++row) {
      visit(row * tile.pitch, row * n_ + tile.origin[along_.axis], tile.inner.count);
    }
  }

  // share(count, body) calls body(worker, k) for each k below count.
  void order_batch(const Batch& batch, int64_t cell, int threads, const auto& share) const {
    Key* const keys = batch.keys.template data<Key>();
    const int64_t pieces = ceil_div(n_, along_.count);
    std::atomic<bool> has_nan = false;
    int64_t rows = 0;
    share(pieces, [&](Worker& worker, int64_t piece) {
      const Tile tile = tile_at(worker, cell, piece);
      if (piece == 0) rows = tile.outer.count;
      const auto* const values = reinterpret_cast<const Key*>(worker.load.run_block(tile).re);
      for_each_run(tile, [&](int64_t from, int64_t to, int64_t count) {
        if (!is_float_) {
          std::copy_n(values + from, count, keys + to);
        } else if (kernels_.to_keys(values + from, keys + to, count)) {
          has_nan.store(true, std::memory_order_relaxed);
        }
      });
    });

    if (gives_positions_) {
      auto* const positions = batch.positions.template data<int64_t>();
      argsort(wide_kernels_, keys, {positions, rows, n_}, threads);
      return share(pieces, [&](Worker& worker, int64_t piece) {
        store_piece(worker, tile_at(worker, cell, piece), positions, nullptr);
      });
    }
    // A selection needs the last rank only to tell which rows hold a NaN.
    const bool selects = !selected_.empty();
    const auto ranks = std::span(ranks_).first(ranks_.size() - (selects && !has_nan ? 1 : 0));
    quicksort(kernels_, {keys, rows, n_}, ranks, threads);
    share(selects ? 1 : pieces, [&](Worker& worker, int64_t piece) {
      const Tile tile = tile_at(worker, cell, piece);
      if (selects) return store_selected(worker, tile, keys, has_nan);
      store_piece(worker, tile, keys, is_float_ ? kernels_.to_floats : nullptr);
    });
  }

  template <typename Item>
  void store_piece(Worker& worker, const Tile& tile, const Item* items,
                   std::type_identity_t<void (*)(const Item*, Item*, int64_t)> convert) const {
    Item* const staged = worker.staged.template data<Item>();
    for_each_run(tile, [&](int64_t to, int64_t from, int64_t count) {
      if (convert != nullptr) return convert(items + from, staged + to, count);
      std::copy_n(items + from, count, staged + to);
    });
    const AnyParts input = {worker.staged.data()};
    worker.store.run_block(tile, {&input, 1});
  }

  void store_selected(Worker& worker, Tile tile, const Key* keys, bool has_nan) const {
    tile.pitch = tile.inner.count = std::ssize(selected_);
    Key* const lower = worker.staged.template data<Key>();
    Key* const upper = lower + staged_points();
    int64_t count = 0;
    for (const Key* row = keys; row < keys + tile.outer.count * n_; row += n_) {
      const bool is_nan = has_nan && row[n_ - 1] == std::numeric_limits<Key>::max();
      for (const int64_t rank : selected_) {
        lower[count] = row[rank];
        upper[count++] = row[is_nan ? n_ - 1 : next_rank(rank)];
      }
    }
    if (is_float_) {
      kernels_.to_floats(lower, lower, count);
      kernels_.to_floats(upper, upper, count);
    }
    const AnyParts inputs[] = {{reinterpret_cast<std::byte*>(lower)},
                               {reinterpret_cast<std::byte*>(upper)}};
    worker.store.run(tile, inputs);
  }

  int64_t n_;
  bool is_float_;
  Sweep batch_;
  Sweep along_;
  Routine load_;
  Routine store_;
  Grid grid_;
  SortKernels<Key> kernels_ = sort_kernels<Key>();
  SortKernels<int64_t> wide_kernels_ = sort_kernels<int64_t>();
  bool gives_positions_ = false;
  std::vector<int64_t> selected_;  // A Select's ranks.
  std::vector<int64_t> ranks_;     // Those that must end in place, or none for all.
};

}  // namespace

std::unique_ptr<backend::Executable> order_rows(const backend::Order& order) {
  if (itemsize(result_dtype(order.load)) == 4) {
    return std::make_unique<RowOrder<std::int32_t>>(order);
  }
  return std::make_unique<RowOrder<int64_t>>(order);
}

}  // namespace cisoid::cpu
