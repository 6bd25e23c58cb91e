// A task owns a tile of the product, and walks the depth in panels. For each panel it runs the
// operands' programs into buffers, the right one in strips a few vectors wide, or else column by
// column. A buffer that holds the wanted panel already is left as it is, so a small operand is
// computed once by each thread.
//
// The tile's height never changes a result, so it may depend on the number of threads.
#include "cpu/matmul/tiled.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cpu/evaluator.hpp"
#include "cpu/kernels/matmul.hpp"
#include "cpu/parallel.hpp"

namespace cisoid::cpu {
namespace {

using backend::Matmul;
using backend::Program;

// Two panels and a tile of this size fit the second-level cache.
constexpr int64_t panel_bytes = 256 << 10;
constexpr int64_t deepest_panel = 1024;
constexpr int64_t deepest_flat_panel = 32;
constexpr int64_t widest_tile_bytes = 1024;
// The terms that go into a tile's sums before those are moved to compensated totals.
constexpr int64_t terms_per_fold = 32 * int64_t{backend::running_sum_terms};

// The least multiple of `unit` that cuts a length into as few pieces as `most` does.
int64_t even_piece(int64_t length, int64_t most, int64_t unit) {
  return round_up(ceil_div(length, ceil_div(length, most)), unit);
}

// Whether the kernel can read an operand where it lies in memory.
bool is_in_memory(const Program& program) {
  const backend::Instruction& load = program.code.front();
  return program.code.size() == 1 && load.opcode == backend::Opcode::load &&
         !is_complex(load.dtype) && load.access.bounds.empty() &&
         load.access.alignment >= itemsize(load.dtype) && load.access.index.strides.back() == 1;
}

// Moves the sums into the totals, and leaves in them what that lost to rounding.
template <typename T>
void fold(T* sums, T* totals, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const T total = totals[i] + sums[i];
    sums[i] = std::isfinite(total) ? sums[i] - (total - totals[i]) : 0;
    totals[i] = total;
  }
}

// Room for a panel or a tile, real or complex.
template <typename T>
struct Buffer {
  Buffer(int64_t count, bool is_complex)
      : pitch(round_up(count, max_lanes) + max_lanes),
        memory((is_complex ? 2 : 1) * pitch * int64_t{sizeof(T)}),
        parts{memory.data<T>(), is_complex ? memory.data<T>() + pitch : nullptr} {}

  int64_t pitch;
  Block memory;
  Parts<T> parts;
};

// One thread's copy of a panel of an operand.
template <typename T>
struct Panel {
  Panel(const Routine& routine, const backend::Bindings& bindings, int64_t count)
      : evaluator(routine, bindings),
        buffer(count, is_complex(backend::result_dtype(routine.program()))) {}

  // Moves to the panel that starts at a line and a depth, and says whether it has to be computed.
  bool move_to(const std::vector<int64_t>& tile, int64_t line, int64_t depth) {
    const auto batch_end = tile.end() - 2;
    if (!origin.empty() && origin.end()[-2] == line && origin.back() == depth &&
        std::equal(tile.begin(), batch_end, origin.begin())) {
      return false;
    }
    origin.assign(tile.begin(), batch_end);
    origin.insert(origin.end(), {line, depth});
    return true;
  }

  Evaluator evaluator;
  Buffer<T> buffer;
  std::vector<int64_t> origin;
};

template <typename T>
class TiledProduct final : public backend::Executable {
 public:
  TiledProduct(const Matmul& matmul, LaneAxis axis, int64_t share_depth)
      : row_axis_(matmul.batch_rank()),
        last_(row_axis_ + 1),
        takes_dots_(axis == LaneAxis::depth),
        column_unit_(takes_dots_ ? 1 : kernels_.lanes),
        is_complex_(is_complex(matmul.dtype())),
        is_left_in_memory_(is_in_memory(matmul.left)),
        is_left_transposed_(!takes_dots_ && backend::is_denser(matmul.left, row_axis_, last_)),
        share_step_(share_depth),
        share_depth_(share_depth == 0 ? matmul.depth() : share_depth),
        left_(matmul.left, is_left_transposed_ ? last_ : row_axis_,
              is_left_transposed_ ? row_axis_ : last_),
        right_(matmul.right, takes_dots_ ? row_axis_ : last_, takes_dots_ ? last_ : row_axis_),
        store_(matmul.store, row_axis_, last_) {
    // With few rows the time goes into reading the right operand, and memory serves a few long
    // runs far better than many short ones.
    is_flat_ =
        !takes_dots_ && matmul.rows() <= 2 * int64_t{product_rows} &&
        matmul.columns() * int64_t{sizeof(T)} > widest_tile_bytes &&
        (share_depth_ <= deepest_flat_panel || backend::is_denser(matmul.right, row_axis_, last_));
    const int64_t widest = (is_flat_ ? 4 : 1) * widest_tile_bytes / int64_t{sizeof(T)};
    strip_width_ =
        even_piece(std::min(matmul.columns(), widest), kernels_.widest_strip, column_unit_);
    width_ = std::min(even_piece(matmul.columns(), widest, strip_width_),
                      round_up(matmul.columns(), column_unit_));
    const int64_t element_bytes = itemsize(matmul.dtype());
    const int64_t deepest = std::min(is_flat_ ? deepest_flat_panel : deepest_panel,
                                     panel_bytes / (width_ * element_bytes));
    panel_depth_ = std::min(share_depth_, even_piece(share_depth_, deepest, max_lanes));
    // With several panels, each tile computes the right ones anew, and a high tile makes up for it.
    const int64_t highest = panel_depth_ == share_depth_ ? lowest_tile : 4 * lowest_tile;
    highest_ = std::clamp(panel_bytes / (panel_depth_ * element_bytes), lowest_tile, highest);
    // Dots read their left panel once or so, so it had best stay in the first-level cache.
    if (takes_dots_ && !is_left_in_memory_) {
      highest_ = std::clamp<int64_t>(panel_bytes / 16 / (panel_depth_ * element_bytes),
                                     product_rows, highest_);
    }

    const auto results = static_cast<double>(core::element_count(matmul.store.shape));
    const auto depth = static_cast<double>(share_depth_);
    const double products_per_copy = 64.0 / (sizeof(T) * (is_complex_ ? 4 : 1));
    work_ = results * (store_.cost() + depth / products_per_copy +
                       depth * left_.cost() / static_cast<double>(matmul.columns()) +
                       depth * right_.cost() / static_cast<double>(matmul.rows()));
  }

  void run(const backend::Bindings& bindings) const override {
    const Shape& shape = store_.program().shape;
    const int threads = threads_for(work_);
    const Grid batches(shape, 0, row_axis_);
    const int64_t across = ceil_div(shape[last_], width_);
    const int64_t wanted_down = ceil_div(threads == 1 ? 1 : 2 * threads, batches.cells() * across);
    const int64_t height =
        even_piece(shape[row_axis_],
                   std::min(std::max(shape[row_axis_] / wanted_down, lowest_tile / 2), highest_),
                   product_rows);
    const int64_t down = ceil_div(shape[row_axis_], height);

    Team<Worker> team(threads, [&] {
      return Worker{{left_, bindings, is_left_in_memory_ ? 0 : height * panel_depth_},
                    {right_, bindings, width_ * panel_depth_},
                    {store_, bindings},
                    {height * width_, is_complex_},
                    {share_depth_ > terms_per_fold ? height * width_ : 0, is_complex_},
                    std::vector<int64_t>(shape.size())};
    });
    team.for_each(batches.cells() * across * down, [&](Worker& worker, int64_t task) {
      batches.locate(task / (across * down), worker.origin);
      worker.origin[row_axis_] = task % down * height;
      worker.origin[last_] = task / down % across * width_;
      run_tile(worker, bindings, clipped({row_axis_, height}, shape, worker.origin),
               clipped({last_, width_}, shape, worker.origin));
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, tiles {} wide, panels {} deep", vector_set(), width_, panel_depth_)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return left_.footprint_bytes() + right_.footprint_bytes() + store_.footprint_bytes();
  }

 private:
  static constexpr int64_t lowest_tile = 8 * int64_t{product_rows};

  struct Worker {
    Panel<T> left;
    Panel<T> right;
    Evaluator store;
    Buffer<T> sums;
    Buffer<T> totals;
    std::vector<int64_t> origin;
  };

  void run_tile(Worker& worker, const backend::Bindings& bindings, Sweep rows,
                Sweep columns) const {
    const int64_t begin = worker.origin.front() * share_step_;
    const int64_t end = std::min(begin + share_depth_, left_.program().shape.back());
    PanelProduct<T> product{};
    product.rows = rows.count;
    product.columns = round_up(columns.count, column_unit_);
    product.strip_width = strip_width_;
    product.right_pitch = is_flat_ ? product.columns : 0;
    const int64_t count = product.rows * product.columns;
    const Parts<T> sums = worker.sums.parts;
    const Parts<T> totals = worker.totals.parts;
    const int parts = is_complex_ ? 2 : 1;
    const bool folds = end - begin > terms_per_fold;
    for (int part = 0; folds && part < parts; ++part) std::fill_n(totals[part], count, T{0});

    for (int64_t first = begin, unfolded = 0; first < end; first += panel_depth_) {
      product.depth = std::min(panel_depth_, end - first);
      product.adds = first != begin;
      if (unfolded + product.depth > terms_per_fold) {
        for (int part = 0; part < parts; ++part) fold(sums[part], totals[part], count);
        unfolded = 0;
        core::stop_if_asked();
      }
      unfolded += product.depth;
      const Parts<T> left = left_panel(worker, bindings, first, product);
      multiply(product, left, right_panel(worker, columns.count, first, product.depth), sums);
    }
    for (int part = 0; folds && part < parts; ++part) fold(sums[part], totals[part], count);
    const AnyParts results = folds ? totals : sums;
    worker.store.run({worker.origin.data(), rows, columns, product.columns}, {&results, 1});
  }

  // Sets the product's strides too.
  Parts<T> left_panel(Worker& worker, const backend::Bindings& bindings, int64_t first,
                      PanelProduct<T>& product) const {
    Panel<T>& panel = worker.left;
    const bool is_new = panel.move_to(worker.origin, worker.origin[row_axis_], first);
    if (is_left_in_memory_) {
      const backend::Access& access = left_.program().code.front().access;
      const Strides& strides = access.index.strides;
      int64_t index = access.index.offset;
      for (int axis = 0; axis <= last_; ++axis) index += strides[axis] * panel.origin[axis];
      product.row_stride = strides[row_axis_];
      product.depth_stride = strides[last_];
      return {static_cast<T*>(bindings.buffers[access.buffer]) + index, nullptr};
    }
    Sweep outer = {row_axis_, product.rows};
    Sweep inner = {last_, product.depth};
    if (is_left_transposed_) std::swap(outer, inner);
    if (is_new) panel.evaluator.run({panel.origin.data(), outer, inner}, {}, panel.buffer.parts);
    product.row_stride = is_left_transposed_ ? 1 : product.depth;
    product.depth_stride = is_left_transposed_ ? product.rows : 1;
    return panel.buffer.parts;
  }

  Parts<T> right_panel(Worker& worker, int64_t columns, int64_t first, int64_t depth) const {
    Panel<T>& panel = worker.right;
    const int64_t first_column = worker.origin[last_];
    if (!panel.move_to(worker.origin, first_column, first)) return panel.buffer.parts;
    if (takes_dots_) {
      panel.evaluator.run({panel.origin.data(), {row_axis_, columns}, {last_, depth}}, {},
                          panel.buffer.parts);
      return panel.buffer.parts;
    }
    const int64_t piece = is_flat_ ? columns : strip_width_;
    for (int64_t column = 0; column < columns; column += piece) {
      const int64_t count = std::min(piece, columns - column);
      panel.origin[row_axis_] = first_column + column;
      panel.evaluator.run(
          {panel.origin.data(),
           {last_, depth},
           {row_axis_, count},
           round_up(count, kernels_.lanes)},
          {}, AnyParts(panel.buffer.parts).after_bytes(column * depth * int64_t{sizeof(T)}));
    }
    panel.origin[row_axis_] = first_column;
    return panel.buffer.parts;
  }

  // Each part of the sums is one real product, or two if both operands are complex.
  void multiply(PanelProduct<T>& product, Parts<T> left, Parts<T> right, Parts<T> sums) const {
    for (int part = 0; part < (is_complex_ ? 2 : 1); ++part) {
      product.terms = 0;
      for (const int of_left : {1, 0}) {
        if (left[of_left] == nullptr || right[of_left ^ part] == nullptr) continue;
        product.left[product.terms] = left[of_left];
        product.right[product.terms++] = right[of_left ^ part];
      }
      product.negates_first = part == 0;
      product.sums = sums[part];
      (takes_dots_ ? kernels_.take_dots : kernels_.multiply)(product);
    }
  }

  MatmulKernels<T> kernels_ = matmul_kernels<T>();
  int row_axis_;  // In the right operand, that of the columns.
  int last_;
  bool takes_dots_;
  int64_t column_unit_;
  bool is_complex_;
  bool is_left_in_memory_;
  bool is_left_transposed_;
  int64_t share_step_;
  int64_t share_depth_;
  Routine left_;
  Routine right_;
  Routine store_;
  bool is_flat_;
  int64_t strip_width_;
  int64_t width_;
  int64_t panel_depth_;
  int64_t highest_;
  double work_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare_tiled(const Matmul& matmul, LaneAxis axis,
                                                   int64_t share_depth) {
  if (core::is_single(matmul.dtype())) {
    return std::make_unique<TiledProduct<float>>(matmul, axis, share_depth);
  }
  return std::make_unique<TiledProduct<double>>(matmul, axis, share_depth);
}

int product_lanes(DType dtype) {
  return core::is_single(dtype) ? matmul_kernels<float>().lanes : matmul_kernels<double>().lanes;
}

}  // namespace cisoid::cpu
