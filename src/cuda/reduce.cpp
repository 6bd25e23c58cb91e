#include <fmt/core.h>

#include <algorithm>

#include "core/layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

class ReduceLaunches final : public backend::Executable {
 public:
  ReduceLaunches(Memory& memory, const backend::Reduce& reduce) {
    constexpr std::string_view reducers[] = {"Sum", "Product", "Minimum", "Maximum"};
    constexpr int bytes_in_flight = 64;
    const backend::Program& load = reduce.load;
    const int kept_rank = static_cast<int>(reduce.finish.shape.size());
    outputs_ = core::element_count(reduce.finish.shape);

    const int last = static_cast<int>(load.shape.size()) - 1;
    const bool interleaved =
        backend::is_denser(load, kept_rank - 1, last) || slides(load, kept_rank - 1);
    const Tiling tiling =
        choose_tiling(load, kept_rank, interleaved ? 1 : block_threads, bytes_in_flight);
    const int team_size = std::max(
        tiling.width,
        choose_team_size(memory.gpu(), outputs_, tiling.tiles * tiling.width, interleaved));
    blocks_ = core::ceil_div(outputs_, block_threads / team_size);
    splits_ = choose_splits(memory.gpu(), blocks_, tiling.tiles / (team_size / tiling.width));
    merging_team_size_ = choose_team_size(memory.gpu(), outputs_, splits_, false);

    JobWriter job(fits_32_bits({&load, &reduce.finish}, tiling.points()));
    job.type("Reducer", fmt::format("math::{}<{}>", reducers[static_cast<int>(reduce.reduction)],
                                    type_name(backend::result_dtype(load))));
    job.constant("kept_rank", kept_rank);
    write_tiling(job, tiling, load, kept_rank);
    job.index("tiles_per_row", tiling.tiles_per_row);
    job.index("outputs", outputs_);
    job.index("interleaved", interleaved ? 1 : 0);
    team_size_word_ = job.index("team_size", team_size);
    splits_word_ = job.index("splits", splits_);
    shares_word_ = job.index("shares");
    partials_word_ = job.pointer("partials", "Reducer");
    job.locator("locate_output", reduce.finish.shape);
    job.program("load", load, 0, tiling.run);
    job.program("finish", reduce.finish, 2);
    kernel_ = std::move(job).build(memory, "reduce", "reduce",
                                   {block_threads, block_threads * accumulator_bytes});
    method_ =
        fmt::format("{} x {} threads an output, in vectors of {}", splits_, team_size, tiling.run);
  }

  void run(const backend::Bindings& bindings) const override {
    if (splits_ == 1) return kernel_->launch(bindings, blocks_);
    const auto partials = kernel_->memory().allocate(outputs_ * splits_ * accumulator_bytes);
    kernel_->launch(bindings, blocks_ * splits_, {{partials_word_, partials.get()}});
    kernel_->launch(bindings, core::ceil_div(outputs_, block_threads / merging_team_size_),
                    {{partials_word_, partials.get()},
                     {shares_word_, splits_},
                     {splits_word_, 1},
                     {team_size_word_, merging_team_size_}});
  }

  [[nodiscard]] backend::Description describe() const override {
    return {method_ + (splits_ > 1 ? ", then their shares merged; " : "; ") + kernel_->describe(),
            splits_ == 1 ? 1 : 2};
  }

  [[nodiscard]] std::int64_t footprint_bytes() const override { return kernel_->footprint_bytes(); }

 private:
  // Whether neighbouring outputs read neighbouring elements, as sliding windows do.
  static bool slides(const backend::Program& load, int axis) {
    return std::ranges::any_of(load.code, [&](const backend::Instruction& instruction) {
      const Strides& strides = instruction.access.index.strides;
      return instruction.opcode == backend::Opcode::load && std::abs(strides[axis]) == 1 &&
             std::abs(strides.back()) == 1;
    });
  }

  std::optional<Kernel> kernel_;
  std::string method_;
  std::int64_t outputs_;
  std::int64_t blocks_;
  std::int64_t splits_;
  int merging_team_size_;
  Word team_size_word_;
  Word splits_word_;
  Word shares_word_;
  Word partials_word_;
};

}  // namespace

Prepared prepare(Memory& memory, const backend::Reduce& reduce) {
  return std::make_unique<ReduceLaunches>(memory, reduce);
}

}  // namespace cisoid::cuda
