// Reductions. A task has a line of accumulators, one for each of some neighbouring outputs.
//
// If a block's inner sweep is on a kept axis, its rows are pushed into that line, an output in each
// vector lane. Otherwise each row is folded into its output's accumulator. Where outputs are few,
// the reduced points are cut into shares, whose number depends on the shape alone.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "backend/rewrite.hpp"
#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/kernels/reducers.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

constexpr int64_t enough_tasks = 128;
constexpr int64_t task_points = 1 << 14;  // Enough to hide the cost of starting and finishing one.
constexpr int64_t fewest_rows_in_share = 256;  // Enough to hide the merging of the shares.

struct Blocking {
  Sweep outer;
  Sweep inner;
  Sweep outputs;              // Those of one task.
  bool is_in_memory = false;  // The blocks lie in an array as the kernels read them.

  [[nodiscard]] bool is_across() const { return inner.axis == outputs.axis; }
};

bool lies_in_memory(const backend::Program& load, int axis) {
  const backend::Instruction& result = load.code[load.result];
  return load.code.size() == 1 && result.opcode == backend::Opcode::load &&
         !is_complex(result.dtype) && result.access.bounds.empty() &&
         result.access.index.strides[axis] == 1 &&
         result.access.alignment >= itemsize(result.dtype);
}

Blocking choose_blocking(const backend::Program& load, int kept_axes) {
  const Shape& shape = load.shape;
  const int axes = static_cast<int>(shape.size());
  constexpr int64_t long_reduction = 64;  // Long enough to hide the merging of the lanes.
  const int kept = choose_axis(load, 0, kept_axes, max_lanes);
  const int reduced = choose_axis(load, kept_axes, axes, max_lanes);
  const bool is_reduced_denser = backend::is_denser(load, reduced, kept);
  const bool is_along = shape[kept] < max_lanes
                            ? shape[reduced] > shape[kept]
                            : is_reduced_denser && shape[reduced] >= long_reduction;
  const bool is_in_memory = lies_in_memory(load, is_along ? reduced : kept);
  const int64_t points = is_in_memory ? most_run_points : block_points;
  const auto rows_beside = [&](int axis, const Sweep& inner) {
    return Sweep{axis, std::clamp<int64_t>(points / inner.count, 1, shape[axis])};
  };
  if (!is_along) {
    const int64_t rows =
        std::min<int64_t>(shape[reduced], is_reduced_denser ? 32 : math::settle_every);
    const Sweep inner = {
        kept, std::min({shape[kept], block_points, points / rows / max_lanes * max_lanes})};
    return {rows_beside(reduced, inner), inner, inner, is_in_memory};
  }
  if (shape[kept] > 1 && !is_reduced_denser && !is_in_memory) {
    // A few interleaved outputs are read together.
    const Sweep outputs = {kept, shape[kept]};
    return {outputs,
            {reduced, std::min(shape[reduced], points / shape[kept] / max_lanes * max_lanes)},
            outputs};
  }
  const Sweep inner = {reduced, std::min(shape[reduced], points)};
  const int other = choose_axis(load, kept_axes, axes, 4, reduced);
  const Sweep outer = rows_beside(other != no_axis && shape[other] > 1 ? other : kept, inner);
  const int64_t step = outer.axis == kept ? outer.count : 1;
  const int64_t terms = core::element_count(Shape(shape.begin() + kept_axes, shape.end()));
  const int64_t outputs =
      std::max<int64_t>(std::min(task_points / terms, block_points) / step, 1) * step;
  return {outer, inner, {kept, std::min(outputs, shape[kept])}, is_in_memory};
}

bool sums_real_products(const backend::Reduce& reduce) {
  const backend::Instruction& result = reduce.load.code[reduce.load.result];
  return reduce.reduction == backend::Reduction::sum && result.opcode == backend::Opcode::apply &&
         result.op == backend::Op::multiply && (result.dtype == float32 || result.dtype == float64);
}

// The sum of products multiplies as it adds, so it takes the factors as the two parts of a value.
backend::Program load_of(const backend::Reduce& reduce) {
  backend::Program load = reduce.load;
  if (!sums_real_products(reduce)) return load;
  backend::Instruction factors = load.code[load.result];
  factors.op = backend::Op::make_complex;
  factors.dtype = core::complex_type(factors.dtype);
  load.result = backend::append(load, factors);
  return backend::without_dead_code(std::move(load));
}

ReduceKernels choose_kernels(const backend::Reduce& reduce) {
  using enum backend::Reduction;
  const DType dtype = result_dtype(reduce.load);
  if (reduce.reduction == sum) return sum_kernels(dtype, sums_real_products(reduce));
  if (reduce.reduction == product) return product_kernels(dtype);
  const auto is_position = [](const backend::Instruction& instruction) {
    return instruction.opcode == backend::Opcode::input && instruction.slot == 1;
  };
  return extreme_kernels(dtype, reduce.reduction == maximum,
                         std::ranges::any_of(reduce.finish.code, is_position));
}

class ReducePass final : public backend::Executable {
 public:
  ReducePass(const backend::Reduce& reduce, int kept_axes, const Blocking& blocking)
      : shape_(reduce.load.shape),
        blocking_(blocking),
        load_(load_of(reduce), blocking.outer.count == 1 ? no_axis : blocking.outer.axis,
              blocking.inner.axis),
        finish_(reduce.finish, no_axis, blocking.outputs.axis),
        kernels_(choose_kernels(reduce)),
        value_bytes_(part_bytes(result_dtype(reduce.load))),
        kept_(shape_, 0, kept_axes, blocking.outputs),
        reduced_(shape_, kept_axes, std::ssize(shape_), blocking.outer, blocking.inner),
        share_blocks_(std::max(
            {ceil_div(task_points, blocking.outer.count * blocking.inner.count),
             blocking.is_across() ? ceil_div(fewest_rows_in_share, blocking.outer.count) : 1,
             ceil_div(reduced_.cells(), ceil_div(enough_tasks, kept_.cells()))})),
        shares_(ceil_div(reduced_.cells(), share_blocks_)),
        position_{0, core::contiguous_strides(shape_)},
        work_((blocking.is_in_memory ? value_bytes_ / 4.0 : load_.cost() + 1) *
                  core::element_count(shape_) +
              finish_.cost() * core::element_count(reduce.finish.shape)) {
    std::fill_n(position_.strides.begin(), kept_axes, 0);
  }

  void run(const backend::Bindings& bindings) const override {
    const int64_t lanes = blocking_.outputs.count;
    Team<Worker> team(threads_for(work_), [&] {
      return Worker{bindings,
                    {load_, bindings},
                    {finish_, bindings},
                    std::vector<int64_t>(shape_.size()),
                    {4, lanes}};
    });
    if (shares_ == 1) {
      team.for_each(kept_.cells(), [&](Worker& worker, int64_t cell) {
        accumulate(worker, cell, 0, {worker.arrays[0], worker.arrays[1]});
        finish(worker, cell, {worker.arrays[0], worker.arrays[1]});
      });
      return;
    }
    const ComplexArrays<double> arrays(2 * kept_.cells() * shares_, lanes);
    const auto partial = [&](int64_t k) { return Accumulators{arrays[2 * k], arrays[2 * k + 1]}; };
    team.for_each(kept_.cells() * shares_, [&](Worker& worker, int64_t task) {
      accumulate(worker, task / shares_, task % shares_, partial(task));
    });
    team.for_each(kept_.cells(), [&](Worker& worker, int64_t cell) {
      const Accumulators total = partial(cell * shares_);
      for (int64_t share = 1; share < shares_; ++share) {
        kernels_.merge(total, partial(cell * shares_ + share), lanes);
      }
      finish(worker, cell, total);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {blocking_.is_across()
                ? fmt::format("{}, {} outputs at a time", vector_set(), blocking_.outputs.count)
                : fmt::format("{}, along the reduced axis", vector_set())};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + finish_.footprint_bytes();
  }

 private:
  struct Worker {
    const backend::Bindings& bindings;
    Evaluator load;
    Evaluator finish;
    std::vector<int64_t> origin;
    ComplexArrays<double> arrays;  // The accumulators, then the two results.
  };

  void accumulate(Worker& worker, int64_t cell, int64_t share, Accumulators accumulators) const {
    const auto& [outer, inner, outputs, is_in_memory] = blocking_;
    std::vector<int64_t>& origin = worker.origin;
    kernels_.reset(accumulators, outputs.count);
    origin[outputs.axis] = 0;
    kept_.locate(cell, origin);
    const int64_t first_output = origin[outputs.axis];
    const int64_t output_count = clipped(outputs, shape_, origin).count;
    const int64_t step = blocking_.is_across()        ? inner.count
                         : outer.axis == outputs.axis ? outer.count
                                                      : 1;
    const int64_t end = std::min(reduced_.cells(), (share + 1) * share_blocks_);
    for (int64_t output = 0; output < output_count; output += step) {
      origin[outputs.axis] = first_output + output;
      for (int64_t block = share * share_blocks_; block < end; ++block) {
        if (block % 256 == 255) core::stop_if_asked();
        reduced_.locate(block, origin);
        take_block(worker,
                   {origin.data(), clipped(outer, shape_, origin), clipped(inner, shape_, origin)},
                   accumulators, output);
      }
    }
  }

  void take_block(Worker& worker, const Tile& tile, Accumulators accumulators,
                  int64_t output) const {
    const Window window = {tile, 0, 0, tile.outer.count, tile.pitch, tile.pitch};
    auto [position, walk] = indices_of(position_, window);
    AnyParts values;
    if (blocking_.is_in_memory) {
      const backend::Access& access = load_.program().code[0].access;
      const Indices elements = indices_of(access.index, window);
      values.re = static_cast<std::byte*>(worker.bindings.buffers[access.buffer]) +
                  elements.first * value_bytes_;
      walk.pitch = elements.walk.row_stride;
    } else {
      values = worker.load.run_block(tile);
    }
    if (blocking_.is_across()) return kernels_.push(accumulators, values, position, walk);

    const bool is_row_an_output = tile.outer.axis == blocking_.outputs.axis;
    if (!is_row_an_output) walk = walk.joined();
    for (int64_t row = 0; row < walk.rows; ++row) {
      kernels_.fold(accumulators, output + (is_row_an_output ? row : 0),
                    {values.after_bytes(row * walk.pitch * value_bytes_), walk.count,
                     position + row * walk.row_stride, walk.stride});
    }
  }

  void finish(Worker& worker, int64_t cell, Accumulators accumulators) const {
    worker.origin[blocking_.outputs.axis] = 0;
    kept_.locate(cell, worker.origin);
    const Tile tile = {worker.origin.data(), {}, clipped(blocking_.outputs, shape_, worker.origin)};
    const AnyParts results[] = {worker.arrays[2], worker.arrays[3]};
    kernels_.finish(accumulators, results[0], results[1], tile.inner.count);
    worker.finish.run_block(tile, results);
  }

  Shape shape_;
  Blocking blocking_;
  Routine load_;
  Routine finish_;
  ReduceKernels kernels_;
  int value_bytes_;
  Grid kept_;
  Grid reduced_;
  int64_t share_blocks_;
  int64_t shares_;
  backend::Affine position_;
  double work_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Reduce& reduce) {
  const int kept_axes = static_cast<int>(reduce.finish.shape.size());
  return std::make_unique<ReducePass>(reduce, kept_axes, choose_blocking(reduce.load, kept_axes));
}

}  // namespace cisoid::cpu
