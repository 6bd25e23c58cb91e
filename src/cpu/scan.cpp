// Running sums. Each row is summed in order by one thread, a block of several rows at a time.
//
// Where rows are few and long, they are cut into pieces, which threads take in order. A thread
// loads its piece into the cache, publishes its total, adds those of the pieces before in order,
// and only then runs along its piece. So memory is read once, and the bits depend on the shape
// alone. A total that is late, since its thread has lost its core, is computed again.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/kernels/reducers.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

constexpr int64_t piece_points = most_run_points;
constexpr int64_t enough_rows = 32;

struct Blocking {
  Sweep rows;
  Sweep along;
  bool is_across;  // Whether the inner sweep is across the rows.

  [[nodiscard]] Routine routine(const backend::Program& program) const {
    return {program, rows.count == 1 ? no_axis : rows.axis, along.axis};
  }
};

Blocking choose_blocking(const backend::Program& load) {
  const Shape& shape = load.shape;
  const int last = static_cast<int>(shape.size()) - 1;
  const int axis = choose_axis(load, 0, last, max_lanes);
  if (shape[axis] >= max_lanes && backend::is_denser(load, axis, last)) {
    // Long runs of memory stream best. How the rows are shared out changes no bit.
    const int64_t share = round_up(ceil_div(shape[axis], get_num_threads()), max_lanes);
    const Sweep rows = {axis, std::min(shape[axis], std::clamp<int64_t>(share, 128, 512))};
    return {rows, rows_of_block(shape, last, rows), true};
  }
  // Short rows are transposed into lanes.
  if (shape[axis] >= max_lanes && shape[last] < max_lanes) {
    const Sweep rows = {axis, std::min(shape[axis], 4 * max_lanes)};
    return {rows, rows_of_block(shape, last, rows), true};
  }
  const Sweep along = {last, std::min(shape[last], block_points)};
  return {rows_of_block(shape, axis, along), along, false};
}

class ScanPass final : public backend::Executable {
 public:
  explicit ScanPass(const backend::Scan& scan)
      : blocking_(choose_blocking(scan.load)),
        load_(blocking_.routine(scan.load)),
        store_(blocking_.routine(scan.store)),
        grid_(scan.load.shape, 0, blocking_.along.axis, blocking_.rows),
        sum_(sum_kernels(result_dtype(scan.load))),
        scan_(scan_kernel(result_dtype(scan.load), blocking_.is_across, scan.is_naive)),
        pieces_(blocking_.is_across || grid_.cells() >= enough_rows ||
                        scan.load.shape.back() < 4 * piece_points
                    ? 1
                    : ceil_div(scan.load.shape.back(), piece_points)) {}

  void run(const backend::Bindings& bindings) const override {
    const Shape& shape = load_.program().shape;
    const double work = (load_.cost() + store_.cost() + 2) * core::element_count(shape);
    Team<Worker> team(threads_for(work), [&] {
      return Worker{
          {load_, bindings},
          {store_, bindings},
          std::vector<int64_t>(shape.size()),
          {3, block_points},
          pieces_ == 1 ? ComplexArrays<double>() : ComplexArrays<double>(1, piece_points)};
    });
    if (pieces_ == 1) {
      return team.for_each(grid_.cells(),
                           [&](Worker& worker, int64_t cell) { scan_rows(worker, cell); });
    }
    Relay relay{.pieces = std::vector<Published>(grid_.cells() * pieces_)};
    team.for_each(grid_.cells() * pieces_,
                  [&](Worker& worker, int64_t /*task*/) { scan_piece(worker, relay); });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, blocks of {} x {}", vector_set(), blocking_.rows.count,
                        blocking_.along.count)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + store_.footprint_bytes();
  }

 private:
  // One accumulator.
  struct Total {
    double numbers[4] = {};

    [[nodiscard]] Accumulators parts() {
      return {Parts<double>{numbers, numbers + 1}, Parts<double>{numbers + 2, numbers + 3}};
    }
  };

  struct Worker {
    Evaluator load;
    Evaluator store;
    std::vector<int64_t> origin;
    ComplexArrays<double> arrays;  // The accumulators, then the sums.
    ComplexArrays<double> piece;
    int64_t next_piece = 0;
    Total before{};  // Of the pieces before that one in its row.
  };

  // Two threads may write the same total at once.
  struct alignas(64) Published {
    std::atomic<double> numbers[4];
    std::atomic<bool> is_ready;
  };

  struct Relay {
    std::atomic<int64_t> taken = 0;
    std::vector<Published> pieces;
  };

  // Loads a piece into the worker, publishes its total, and gives its length.
  int64_t load_piece(Worker& worker, Relay& relay, int64_t number) const {
    std::vector<int64_t>& origin = worker.origin;
    grid_.locate(number / pieces_, origin);
    origin.back() = number % pieces_ * piece_points;
    const Sweep piece =
        clipped({blocking_.along.axis, piece_points}, load_.program().shape, origin);
    const AnyParts values = worker.piece[0];
    worker.load.run({origin.data(), {}, piece}, {}, values);
    Total total;
    sum_.fold(total.parts(), 0, {values, piece.count});
    Published& published = relay.pieces[number];
    for (int k = 0; k < 4; ++k)
      published.numbers[k].store(total.numbers[k], std::memory_order_relaxed);
    published.is_ready.store(true, std::memory_order_release);
    return piece.count;
  }

  void scan_piece(Worker& worker, Relay& relay) const {
    const int64_t number = relay.taken++;
    const int64_t count = load_piece(worker, relay, number);
    if (const int64_t row_start = number - number % pieces_; worker.next_piece <= row_start) {
      worker.next_piece = row_start;
      worker.before = {};
    }
    bool is_loaded = true;
    for (; worker.next_piece < number; ++worker.next_piece) {
      const Published& published = relay.pieces[worker.next_piece];
      int spins_left = 1 << 15;
      while (!published.is_ready && spins_left > 0) --spins_left;
      if (spins_left == 0) {
        load_piece(worker, relay, worker.next_piece);
        is_loaded = false;
      }
      Total total;
      std::ranges::copy(published.numbers, total.numbers);
      sum_.merge(worker.before.parts(), total.parts(), 1);
    }
    if (!is_loaded) load_piece(worker, relay, number);

    const Shape& shape = load_.program().shape;
    std::vector<int64_t>& origin = worker.origin;
    const AnyParts values = worker.piece[0];
    Total before = worker.before;
    const AnyParts sums = worker.arrays[2];
    const int bytes = part_bytes(result_dtype(load_.program()));
    for (int64_t first = 0; first < count; first += block_points, origin.back() += block_points) {
      const Sweep along = clipped(blocking_.along, shape, origin);
      scan_(before.parts(), values.after_bytes(first * bytes), sums, {1, along.count, 0, 0, 1});
      worker.store.run_block({origin.data(), {}, along}, {&sums, 1});
    }
  }

  void scan_rows(Worker& worker, int64_t cell) const {
    const Shape& shape = load_.program().shape;
    std::vector<int64_t>& origin = worker.origin;
    grid_.locate(cell, origin);
    const Sweep rows = clipped(blocking_.rows, shape, origin);
    const AnyParts sums = worker.arrays[2];
    sum_.reset({worker.arrays[0], worker.arrays[1]}, rows.count);
    for (origin.back() = 0; origin.back() < shape.back(); origin.back() += blocking_.along.count) {
      if (origin.back() != 0) core::stop_if_asked();
      const Sweep along = clipped(blocking_.along, shape, origin);
      const bool across = blocking_.is_across;
      const Tile tile = {origin.data(), across ? along : rows, across ? rows : along};
      scan_({worker.arrays[0], worker.arrays[1]}, worker.load.run_block(tile), sums,
            {rows.count, along.count, 0, across ? 1 : tile.pitch, across ? tile.pitch : 1});
      worker.store.run_block(tile, {&sums, 1});
    }
  }

  Blocking blocking_;
  Routine load_;
  Routine store_;
  Grid grid_;
  ReduceKernels sum_;
  ScanKernel scan_;
  int64_t pieces_;  // In a row.
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Scan& scan) {
  return std::make_unique<ScanPass>(scan);
}

}  // namespace cisoid::cpu
