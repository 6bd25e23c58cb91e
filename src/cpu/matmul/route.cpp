// Picks the method of a matrix product from its shapes and layouts alone.
#include <algorithm>

#include "backend/matmul.hpp"
#include "cpu/matmul/tiled.hpp"
#include "cpu/memory.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

using backend::Matmul;

// Roughly the cycles that one matrix takes, with its columns in the lanes.
double tiled_cycles(const Matmul& matmul) {
  constexpr double transposing = 0.5;  // For each number.
  constexpr double moving_singly = 1.5;
  const int lanes = product_lanes(matmul.dtype());
  const int row_axis = matmul.batch_rank();
  const auto moving = [&](bool is_transposed) {
    return matmul.columns() < lanes ? moving_singly : is_transposed ? transposing : 0;
  };
  const auto rows = static_cast<double>(matmul.rows());
  const auto columns = static_cast<double>(matmul.columns());
  const auto depth = static_cast<double>(matmul.depth());
  // A single vector waits for its loads.
  const double vectors = std::max(1.5, static_cast<double>(ceil_div(matmul.columns(), lanes)));
  return rows * vectors * depth * (is_complex(matmul.dtype()) ? 1 : 0.5) +
         columns * depth * moving(backend::is_denser(matmul.right, row_axis + 1, row_axis)) +
         rows * columns * moving(backend::is_denser(matmul.store, row_axis, row_axis + 1));
}

// Into how many shares to cut the depth, so that many threads have work though results are few.
int64_t choose_shares(const Matmul& matmul) {
  constexpr int64_t enough_tasks = 64;
  constexpr int64_t least_depth = 4096;
  const int64_t tiles =
      matmul.batches() * ceil_div(matmul.rows(), 96) * ceil_div(matmul.columns(), 256);
  return std::max<int64_t>(1, std::min(enough_tasks / tiles, matmul.depth() / least_depth));
}

class SharedProduct final : public backend::Executable {
 public:
  SharedProduct(const Matmul& matmul, int64_t share_depth) : buffer_(matmul.buffer_count()) {
    const backend::SharedProduct passes =
        backend::in_shares(matmul, ceil_div(matmul.depth(), share_depth), buffer_);
    products_ = prepare_tiled(passes.products, share_depth);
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
  if (!is_inexact(matmul.dtype()) || backend::is_thin(matmul)) {
    return prepare(backend::as_reduction(matmul));
  }
  const Matmul transposed = backend::transposed(matmul);
  const Matmul& best = tiled_cycles(transposed) < tiled_cycles(matmul) ? transposed : matmul;
  const int64_t shares = choose_shares(best);
  if (shares == 1) return prepare_tiled(best);
  return std::make_unique<SharedProduct>(best, round_up(ceil_div(best.depth(), shares), max_lanes));
}

}  // namespace cisoid::cpu
