// Reductions. A block's rows are pushed into a line of accumulators, one in each vector lane.
//
// If the block's inner sweep is on a kept axis, each accumulator is an output. Otherwise they all
// belong to one output, and are merged at the end. Where outputs are few, the reduced points are
// cut into shares, whose number depends on the shape alone.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backend/rewrite.hpp"
#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/kernels/rows.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"
#include "math/reducers.hpp"

namespace cisoid::cpu {
namespace {

constexpr int64_t lanes_of_one_output = 32;
constexpr int64_t enough_tasks = 128;
constexpr int64_t fewest_blocks_in_share = 64;

struct Sweeps {
  Sweep outer;  // Always on a reduced axis.
  Sweep inner;
};

Sweeps choose_sweeps(const backend::Program& load, int kept_axes) {
  const Shape& shape = load.shape;
  const int axes = static_cast<int>(shape.size());
  constexpr int64_t long_reduction = 128;  // Long enough to hide the merging of the lanes.
  const int kept = choose_axis(load, 0, kept_axes, max_lanes);
  const int reduced = choose_axis(load, kept_axes, axes, max_lanes);
  const bool is_reduced_denser = backend::is_denser(load, reduced, kept);
  const bool is_one_output = shape[kept] < max_lanes
                                 ? shape[reduced] > shape[kept]
                                 : is_reduced_denser && shape[reduced] >= long_reduction;
  if (is_one_output) {
    const Sweep inner = {reduced, std::min(shape[reduced], block_points)};
    return {rows_of_block(shape, choose_axis(load, kept_axes, axes, 4, reduced), inner), inner};
  }
  const int64_t rows =
      std::min<int64_t>(shape[reduced], is_reduced_denser ? 32 : math::settle_every);
  const Sweep inner = {kept, std::min(shape[kept], block_points / rows / max_lanes * max_lanes)};
  return {rows_of_block(shape, reduced, inner), inner};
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
  const DType dtype = result_dtype(reduce.load);
  ReduceKernels kernels = reduce_kernels(reduce.reduction, dtype);
  if (const PushKernel push = extreme_push_kernel(reduce.reduction, dtype)) kernels.push = push;
  if (sums_real_products(reduce)) kernels.push = product_push_kernel(dtype);
  return kernels;
}

class ReducePass final : public backend::Executable {
 public:
  ReducePass(const backend::Reduce& reduce, int kept_axes, const Sweeps& sweeps)
      : shape_(reduce.load.shape),
        outer_(sweeps.outer),
        inner_(sweeps.inner),
        outputs_(inner_.axis < kept_axes ? inner_ : Sweep{}),
        lanes_(is_one_output() ? lanes_of_one_output : inner_.count),
        load_(load_of(reduce), outer_.count == 1 ? no_axis : outer_.axis, inner_.axis),
        finish_(reduce.finish, no_axis, outputs_.axis),
        kernels_(choose_kernels(reduce)),
        kept_(shape_, 0, kept_axes, outer_, inner_),
        reduced_(shape_, kept_axes, std::ssize(shape_), outer_, inner_),
        share_blocks_(std::max(fewest_blocks_in_share,
                               ceil_div(reduced_.cells(), ceil_div(enough_tasks, kept_.cells())))),
        shares_(ceil_div(reduced_.cells(), share_blocks_)),
        position_{0, core::contiguous_strides(shape_)} {
    std::fill_n(position_.strides.begin(), kept_axes, 0);
  }

  void run(const backend::Bindings& bindings) const override {
    const double work = (load_.cost() + 2) * core::element_count(shape_) +
                        finish_.cost() * core::element_count(finish_.program().shape);
    Team<Worker> team(threads_for(work), [&] {
      return Worker{
          {load_, bindings}, {finish_, bindings}, std::vector<int64_t>(shape_.size()), {4, lanes_}};
    });
    if (shares_ == 1) {
      team.for_each(kept_.cells(), [&](Worker& worker, int64_t cell) {
        accumulate(worker, cell, 0, {worker.arrays[0], worker.arrays[1]});
        finish(worker, {worker.arrays[0], worker.arrays[1]});
      });
      return;
    }
    const ComplexArrays<double> arrays(2 * kept_.cells() * shares_, lanes_);
    const auto partial = [&](int64_t k) { return Accumulators{arrays[2 * k], arrays[2 * k + 1]}; };
    team.for_each(kept_.cells() * shares_, [&](Worker& worker, int64_t task) {
      accumulate(worker, task / shares_, task % shares_, partial(task));
    });
    team.for_each(kept_.cells(), [&](Worker& worker, int64_t cell) {
      const Accumulators total = partial(cell * shares_);
      for (int64_t share = 1; share < shares_; ++share) {
        kernels_.merge(total, partial(cell * shares_ + share), 0, lanes_);
      }
      kept_.locate(cell, worker.origin);
      finish(worker, total);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {is_one_output() ? fmt::format("{}, along the reduced axis", vector_set())
                            : fmt::format("{}, {} outputs at a time", vector_set(), lanes_)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + finish_.footprint_bytes();
  }

 private:
  struct Worker {
    Evaluator load;
    Evaluator finish;
    std::vector<int64_t> origin;
    ComplexArrays<double> arrays;  // The accumulators, then the two results.
  };

  [[nodiscard]] bool is_one_output() const { return outputs_.axis == no_axis; }

  void accumulate(Worker& worker, int64_t cell, int64_t share, Accumulators accumulators) const {
    kernels_.reset(accumulators, lanes_);
    kept_.locate(cell, worker.origin);
    const int64_t end = std::min(reduced_.cells(), (share + 1) * share_blocks_);
    for (int64_t block = share * share_blocks_; block < end; ++block) {
      if (block % 256 == 255) core::stop_if_asked();
      reduced_.locate(block, worker.origin);
      const Tile tile = {worker.origin.data(), clipped(outer_, shape_, worker.origin),
                         clipped(inner_, shape_, worker.origin)};
      const AnyParts values = worker.load.run_block(tile);
      const Indices positions =
          indices_of(position_, {tile, 0, 0, tile.outer.count, tile.pitch, tile.pitch});
      if (is_one_output()) {
        push_folded(accumulators, values, positions);
      } else {
        kernels_.push(accumulators, values, positions.first, positions.walk);
      }
    }
  }

  // Folds a block to the width of the accumulators, in as few pushes as it can.
  void push_folded(Accumulators accumulators, AnyParts values, const Indices& positions) const {
    const Walk walk = positions.walk.joined();
    const int bytes = part_bytes(result_dtype(load_.program()));
    const int64_t folds = walk.count / lanes_of_one_output;
    const int64_t folded = folds * lanes_of_one_output;
    // A count, and the steps through the points and through their positions.
    std::array<int64_t, 3> across = {walk.rows, walk.pitch, walk.row_stride};
    std::array<int64_t, 3> within = {folds, lanes_, lanes_ * walk.stride};
    if (folds < walk.rows) std::swap(across, within);
    for (int64_t k = 0; k < across[0]; ++k) {
      kernels_.push(accumulators, values.after_bytes(k * across[1] * bytes),
                    positions.first + k * across[2],
                    {within[0], lanes_, within[1], within[2], walk.stride});
    }
    if (folded == walk.count) return;
    kernels_.push(accumulators, values.after_bytes(folded * bytes),
                  positions.first + folded * walk.stride,
                  {walk.rows, walk.count - folded, walk.pitch, walk.row_stride, walk.stride});
  }

  void finish(Worker& worker, Accumulators accumulators) const {
    for (int64_t half = lanes_ / 2; half > 0 && is_one_output(); half /= 2) {
      kernels_.merge(accumulators, accumulators, half, half);
    }
    const Tile tile = {worker.origin.data(), {}, clipped(outputs_, shape_, worker.origin)};
    const AnyParts results[] = {worker.arrays[2], worker.arrays[3]};
    kernels_.finish(accumulators, results[0], results[1], tile.inner.count);
    worker.finish.run_block(tile, results);
  }

  Shape shape_;
  Sweep outer_;
  Sweep inner_;
  Sweep outputs_;
  int64_t lanes_;
  Routine load_;
  Routine finish_;
  ReduceKernels kernels_;
  Grid kept_;
  Grid reduced_;
  int64_t share_blocks_;
  int64_t shares_;
  backend::Affine position_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Reduce& reduce) {
  const int kept_axes = static_cast<int>(reduce.finish.shape.size());
  return std::make_unique<ReducePass>(reduce, kept_axes, choose_sweeps(reduce.load, kept_axes));
}

}  // namespace cisoid::cpu
