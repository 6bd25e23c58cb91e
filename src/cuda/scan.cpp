#include <fmt/core.h>

#include "core/layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

constexpr int lanes = 8;
// Each block sums the totals of all the stretches before its own.
constexpr std::int64_t most_splits = 512;

class ScanLaunches final : public backend::Executable {
 public:
  ScanLaunches(Memory& memory, const backend::Scan& scan) {
    const std::int64_t length = scan.load.shape.back();
    rows_ = core::element_count(row_axes(scan.load));
    const bool interleaved = has_dense_columns(scan.store);
    const int team_size =
        choose_team_size(memory.gpu(), rows_, core::ceil_div(length, lanes), interleaved);
    const std::int64_t tile = std::int64_t{team_size} * lanes;
    const std::int64_t tiles = core::ceil_div(length, tile);
    blocks_ = core::ceil_div(rows_, block_threads / team_size);
    const std::int64_t stretch =
        tile *
        core::ceil_div(tiles, std::min(most_splits, choose_splits(memory.gpu(), blocks_, tiles)));
    splits_ = core::ceil_div(length, stretch);

    JobWriter job(fits_32_bits({&scan.load, &scan.store}, stretch));
    job.type("Sum", fmt::format("math::Sum<{}, {}>", type_name(backend::result_dtype(scan.load)),
                                scan.is_naive));
    job.constant("rank", std::ssize(scan.load.shape));
    job.constant("lanes", lanes);
    job.index("rows", rows_);
    job.index("length", length);
    job.index("stretch", stretch);
    job.index("splits", splits_);
    job.index("team_size", team_size);
    job.index("interleaved", interleaved ? 1 : 0);
    totals_only_word_ = job.index("totals_only");
    partials_word_ = job.pointer("partials", "Sum");
    job.locator("locate_row", row_axes(scan.load));
    job.program("load", scan.load, 0);
    job.program("store", scan.store, 1);
    kernel_ = std::move(job).build(memory, "scan", "scan",
                                   {block_threads, block_threads * accumulator_bytes});
    method_ = fmt::format("{} x {} threads a row; ", splits_, team_size);
  }

  void run(const backend::Bindings& bindings) const override {
    if (splits_ == 1) return kernel_->launch(bindings, blocks_);
    const auto partials = kernel_->memory().allocate(rows_ * splits_ * accumulator_bytes);
    kernel_->launch(bindings, blocks_ * splits_,
                    {{partials_word_, partials.get()}, {totals_only_word_, 1}});
    kernel_->launch(bindings, blocks_ * splits_, {{partials_word_, partials.get()}});
  }

  [[nodiscard]] backend::Description describe() const override {
    return {method_ + kernel_->describe(), splits_ == 1 ? 1 : 2};
  }
  [[nodiscard]] std::int64_t footprint_bytes() const override { return kernel_->footprint_bytes(); }

 private:
  std::optional<Kernel> kernel_;
  std::string method_;
  std::int64_t rows_;
  std::int64_t blocks_;
  std::int64_t splits_;
  Word totals_only_word_;
  Word partials_word_;
};

}  // namespace

Prepared prepare(Memory& memory, const backend::Scan& scan) {
  return std::make_unique<ScanLaunches>(memory, scan);
}

}  // namespace cisoid::cuda
