// Running sums. Each row is summed in order by one thread, a block of several rows at a time.
#include <fmt/core.h>

#include <algorithm>

#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/kernels/rows.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

struct Blocking {
  Sweep rows;
  Sweep along;
  bool is_across;  // Whether the inner sweep is across the rows.

  [[nodiscard]] Routine routine(const backend::Program& program) const {
    return {program, rows.axis, along.axis};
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
  // Sums of doubles cost more one by one than it does to transpose their rows into lanes.
  const DType dtype = result_dtype(load);
  if (shape[axis] >= max_lanes && (dtype == float64 || dtype == complex128)) {
    const Sweep rows = {axis, max_lanes};
    return {rows, rows_of_block(shape, last, rows), true};
  }
  const Sweep along = {last, std::min(shape[last], block_points)};
  return {rows_of_block(shape, axis, along), along, false};
}

ScanKernel choose_kernel(const Blocking& blocking, const backend::Scan& scan) {
  const DType dtype = result_dtype(scan.load);
  const ScanKernel on_vectors =
      blocking.is_across ? adjacent_scan_kernel(dtype, scan.is_naive) : nullptr;
  return on_vectors != nullptr ? on_vectors : scan_kernel(dtype);
}

class ScanPass final : public backend::Executable {
 public:
  explicit ScanPass(const backend::Scan& scan)
      : blocking_(choose_blocking(scan.load)),
        load_(blocking_.routine(scan.load)),
        store_(blocking_.routine(scan.store)),
        grid_(scan.load.shape, 0, blocking_.along.axis, blocking_.rows),
        reset_(reduce_kernels(backend::Reduction::sum, result_dtype(scan.load)).reset),
        scan_(choose_kernel(blocking_, scan)) {}

  void run(const backend::Bindings& bindings) const override {
    const Shape& shape = load_.program().shape;
    const double work = (load_.cost() + store_.cost() + 4) * core::element_count(shape);
    Team<Worker> team(threads_for(work), [&] {
      return Worker{{load_, bindings},
                    {store_, bindings},
                    std::vector<int64_t>(shape.size()),
                    {3, block_points}};
    });
    team.for_each(grid_.cells(), [&](Worker& worker, int64_t cell) { scan_rows(worker, cell); });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, blocks of {} x {}", vector_set(), blocking_.rows.count,
                        blocking_.along.count)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + store_.footprint_bytes();
  }

 private:
  struct Worker {
    Evaluator load;
    Evaluator store;
    std::vector<int64_t> origin;
    ComplexArrays<double> arrays;  // The accumulators, then the sums.
  };

  void scan_rows(Worker& worker, int64_t cell) const {
    const Shape& shape = load_.program().shape;
    std::vector<int64_t>& origin = worker.origin;
    grid_.locate(cell, origin);
    const Sweep rows = clipped(blocking_.rows, shape, origin);
    const AnyParts sums = worker.arrays[2];
    reset_({worker.arrays[0], worker.arrays[1]}, rows.count);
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
  decltype(ReduceKernels::reset) reset_;
  ScanKernel scan_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Scan& scan) {
  return std::make_unique<ScanPass>(scan);
}

}  // namespace cisoid::cpu
