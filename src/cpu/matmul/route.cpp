// Picks the method of a matrix product from its shapes and layouts alone.
#include <algorithm>
#include <cmath>

#include "backend/matmul.hpp"
#include "cpu/matmul/tiled.hpp"
#include "cpu/memory.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

using backend::Matmul;

// Rough times for one matrix, in cycles.
class Costs {
 public:
  explicit Costs(const Matmul& matmul)
      : matmul_(matmul),
        lanes_(product_lanes(matmul.dtype())),
        rows_(static_cast<double>(matmul.rows())),
        columns_(static_cast<double>(matmul.columns())),
        depth_(static_cast<double>(matmul.depth())),
        real_products_(parts_of(matmul.left) * parts_of(matmul.right)) {}

  [[nodiscard]] double of_reduction() const {
    return rows_ * columns_ * depth_ * (is_complex(matmul_.dtype()) ? 3 : 1);
  }

  [[nodiscard]] double of_tiles(LaneAxis axis) const {
    constexpr double starting = 400;
    const int lines = matmul_.batch_rank();
    const int last = lines + 1;
    const double storing = moving(matmul_.store, last, lines);
    if (axis == LaneAxis::depth) {
      constexpr double summing_lanes = 12;
      return starting + storing + moving(matmul_.left, last, lines) +
             moving(matmul_.right, last, lines) +
             rows_ * columns_ * real_products_ * (depth_ / lanes_ + summing_lanes);
    }
    // A single vector waits for its loads.
    const double vectors = std::max(1.5, std::ceil(columns_ / lanes_));
    return starting + storing + moving(matmul_.right, lines, last) +
           rows_ * vectors * depth_ * real_products_ / 2;
  }

 private:
  static double parts_of(const backend::Program& operand) {
    return is_complex(backend::result_dtype(operand)) ? 2 : 1;
  }

  // What it adds to have the `inner` axis dense in the cache.
  [[nodiscard]] double moving(const backend::Program& program, int inner, int outer) const {
    constexpr double transposing = 0.5;
    constexpr double moving_singly = 1.5;
    const auto length = static_cast<double>(program.shape[inner]);
    const bool is_transposed = backend::is_denser(program, outer, inner);
    return length * static_cast<double>(program.shape[outer]) *
           (length < lanes_ ? moving_singly
            : is_transposed ? transposing
                            : 0);
  }

  const Matmul& matmul_;
  double lanes_;
  double rows_;
  double columns_;
  double depth_;
  double real_products_;
};

// Into how many shares to cut the depth, so that many threads have work though results are few.
int64_t choose_shares(const Matmul& matmul) {
  constexpr int64_t enough_tasks = 64;
  constexpr int64_t least_depth = 4096;
  const int64_t tiles =
      matmul.batches() * ceil_div(matmul.rows(), 96) * ceil_div(matmul.columns(), 256);
  constexpr int64_t least_products = 1 << 17;
  const int64_t shortest =
      std::max(least_depth, least_products / (matmul.rows() * matmul.columns()));
  return std::max<int64_t>(1, std::min(enough_tasks / tiles, matmul.depth() / shortest));
}

class SharedProduct final : public backend::Executable {
 public:
  SharedProduct(const Matmul& matmul, LaneAxis axis, int64_t share_depth)
      : buffer_(matmul.buffer_count()) {
    const backend::SharedProduct passes =
        backend::in_shares(matmul, ceil_div(matmul.depth(), share_depth), buffer_);
    products_ = prepare_tiled(passes.products, axis, share_depth);
    sum_ = prepare(passes.sum);
    bytes_ = core::element_count(passes.products.store.shape) * itemsize(matmul.dtype());
  }

  void run(const backend::Bindings& bindings) const override {
    const Block partials = counted_block(bytes_);
    std::vector<void*> buffers(bindings.buffers.begin(), bindings.buffers.begin() + buffer_);
    buffers.push_back(partials.data());
    products_->run({buffers, bindings.scalars});
    sum_->run({buffers, bindings.scalars});
  }

  [[nodiscard]] backend::Description describe() const override {
    return {products_->describe().text + ", in shares of the depth", 2, bytes_};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return products_->footprint_bytes() + sum_->footprint_bytes();
  }

 private:
  int buffer_;
  int64_t bytes_;
  std::unique_ptr<backend::Executable> products_;
  std::unique_ptr<backend::Executable> sum_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const Matmul& matmul) {
  if (!is_inexact(matmul.dtype())) return prepare(backend::as_reduction(matmul));
  const Matmul transposed = backend::transposed(matmul);
  const Matmul* best = nullptr;
  LaneAxis best_axis = LaneAxis::columns;
  double least = Costs(matmul).of_reduction();
  for (const Matmul* one : {&matmul, &transposed}) {
    for (const LaneAxis axis : {LaneAxis::columns, LaneAxis::depth}) {
      const double cost = Costs(*one).of_tiles(axis);
      // Only the left operand can be read where it lies, so dots take the larger as that.
      if (cost >= least || (axis == LaneAxis::depth && one->rows() < one->columns())) continue;
      least = cost;
      best = one;
      best_axis = axis;
    }
  }
  if (best == nullptr) return prepare(backend::as_reduction(matmul));
  const int64_t shares = choose_shares(*best);
  if (shares == 1) return prepare_tiled(*best, best_axis);
  const int64_t share_depth = round_up(ceil_div(best->depth(), shares), max_lanes);
  return std::make_unique<SharedProduct>(*best, best_axis, share_depth);
}

}  // namespace cisoid::cpu
