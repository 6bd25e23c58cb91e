// A pass as one launch of kernels/recurrence.cuh.
#include <algorithm>
#include <limits>
#include <mutex>

#include "core/dtypes.hpp"
#include "cuda/recurrence/pass.hpp"
#include "cuda/recurrence/tables.hpp"
#include "cuda/warp_tiles.hpp"

namespace cisoid::cuda {
namespace {

// With a larger state, a thread needs all the registers that it can have.
constexpr int small_state_bytes = 64;

// The kernel for one precision.
class TiledKernel {
 public:
  TiledKernel(Memory& memory, const RecurrencePass& pass, DType sample, DType value)
      : memory_(memory),
        tiles_(memory.gpu(), pass.filter.load, pass.filter.store, sample, value),
        length_(static_cast<double>(pass.filter.load.shape.back())) {
    const backend::Recurrence& filter = pass.filter;
    form_ = {value, is_complex(filter.coefficients_dtype) ? value : core::real_type(value),
             filter.sections, filter.order, std::max(WarpTiles::shortest_chunk, tiles_.chunk / 4)};
    // Along a chain of pieces that are shorter than the filter's memory, each one's rounding adds
    // up.
    if (core::is_single(value) && filter.initial_state && filter.final_state)
      largest_pole_ = 1 - 1 / length_;

    const bool is_small = form_.state_bytes() <= small_state_bytes;
    KernelWriter writer = pass.writer(tiles_.span(), tiles_.load_run, tiles_.store_run);
    tiles_.write(writer, form_.state_bytes(), is_small ? 4 : 2);
    writer.type("Form", form_.name());
    writer.constant("unrolled_samples", filter.order > 2 ? 4 : 16);
    powers_word_ = writer.index("powers");
    table_word_ = writer.pointer("table", "const Form::Column");
    form_word_ = writer.structure("form", "Form", form_.bytes());
    kernel_ = std::move(writer).build(
        memory, "recurrence", tiles_.block_shape(is_small ? WarpTiles::resident_blocks : 8));
  }

  // Returns false, and does nothing, if the filter needs more precision or grows too much.
  [[nodiscard]] bool launch(const backend::Bindings& bindings,
                            std::span<const double> coefficients) const {
    const auto tables = tables_of(memory_, coefficients, form_);
    if (!tables || tables->largest_pole > largest_pole_ || length_ > tables->longest_row)
      return false;
    const auto tree = tiles_.new_tree(memory_);
    kernel_->launch(bindings, tiles_.blocks(),
                    {{powers_word_, tables->powers},
                     {table_word_, tables->columns.get()},
                     {tiles_.tree_word, tree.get()},
                     {form_word_, tables->form}});
    return true;
  }

  [[nodiscard]] std::string describe() const {
    return tiles_.describe() + "; " + kernel_->describe();
  }
  [[nodiscard]] std::int64_t footprint_bytes() const { return kernel_->footprint_bytes(); }

 private:
  Memory& memory_;
  WarpTiles tiles_;
  double length_;
  Form form_{};
  double largest_pole_ = std::numeric_limits<double>::infinity();
  std::optional<Kernel> kernel_;
  Word powers_word_;
  Word table_word_;
  Word form_word_;
};

// Whether single precision will do depends on the coefficients. Both kernels compile at once, so
// that no later filter has to wait. The serial kernel is seldom needed, and compiles only then.
class TiledPass final : public backend::Executable {
 public:
  TiledPass(Memory& memory, const RecurrencePass& pass)
      : memory_(memory),
        pass_(pass),
        sample_(result_type(backend::result_dtype(pass.filter.load), pass.output)),
        in_double_(memory, pass, sample_, backend::wide_type(sample_)) {
    if (core::real_type(sample_) == float32 && pass.filter.order <= 2)
      in_single_.emplace(memory, pass, sample_, sample_);
  }

  void run(const backend::Bindings& bindings) const override {
    const auto coefficients = pass_.coefficients(bindings);
    if (in_single_ && in_single_->launch(bindings, coefficients)) return;
    if (!in_double_.launch(bindings, coefficients)) serial().run(bindings);
  }

  [[nodiscard]] backend::Description describe() const override {
    return {(in_single_ ? *in_single_ : in_double_).describe()};
  }

  [[nodiscard]] std::int64_t footprint_bytes() const override {
    return in_double_.footprint_bytes() + (in_single_ ? in_single_->footprint_bytes() : 0);
  }

 private:
  const backend::Executable& serial() const {
    const std::scoped_lock lock(mutex_);
    if (!serial_) serial_ = prepare_serial_sections(memory_, pass_);
    return *serial_;
  }

  Memory& memory_;
  RecurrencePass pass_;
  DType sample_;
  TiledKernel in_double_;
  std::optional<TiledKernel> in_single_;
  mutable std::mutex mutex_;
  mutable Prepared serial_;
};

}  // namespace

Prepared prepare_tiled(Memory& memory, const RecurrencePass& pass) {
  return std::make_unique<TiledPass>(memory, pass);
}

}  // namespace cisoid::cuda
