#include "cuda/spectral/block.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "backend/rewrite.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/job_writer.hpp"
#include "cuda/spectral/stages.hpp"

namespace cisoid::cuda {
namespace {

using backend::Program;
using backend::Spectral;

void swap_last_axes(Program& program) {
  backend::permute_axes(program, backend::axes_of(program.shape, true));
}

// As two programs: `term` runs on each row, and `store` once, on the sum.
void write_summing_store(JobWriter& job, Program program) {
  const backend::Store store = std::exchange(program.stores, {}).front();
  const DType dtype = program.code[store.value].dtype;
  program.result = store.value;
  job.type("Sum", type_name(dtype));
  job.index("steps", program.shape.front());
  job.program("term", program, 1);
  job.program("store", backend::storing(program.shape, dtype, store.access), 1);
}

class BlockSpectral final : public backend::Executable {
 public:
  BlockSpectral(Memory& memory, Spectral spectral, const Geometry& geometry,
                std::optional<Turn> turn) {
    const Problem problem = problem_of(spectral);
    const Shape shape = spectral.store.shape;
    const bool sums = backend::sums_rows(spectral);
    const std::span row_shape(shape.begin() + (sums ? 1 : 0), shape.end() - spectral.axes);
    const std::int64_t rows = core::element_count(row_shape);
    blocks_ = core::ceil_div(rows, geometry.rows_per_block);
    stages_ = lay_out_stages(memory, problem, geometry);

    // A matrix's spectrum comes out with neighbouring threads down its columns.
    const int last = static_cast<int>(shape.size()) - 1;
    const bool transposes = spectral.axes == 2 && !spectral.middle &&
                            !backend::is_denser(spectral.store, last - 1, last);
    if (spectral.axes == 2) {
      for (Program& load : spectral.loads) swap_last_axes(load);
      if (spectral.middle || transposes) swap_last_axes(spectral.store);
    }

    std::vector<const Program*> programs;
    backend::for_each_program(spectral, [&](const Program& one) { programs.push_back(&one); });
    JobWriter job(fits_32_bits(programs, 0));
    job.fix_last_axis();
    job.type("Real", type_name(core::real_type(spectral.dtype)));
    job.type("Outward", stages_.outward);
    job.type("Back", stages_.back);
    job.constant("rank", std::ssize(shape));
    job.constant("length", geometry.length);
    job.constant("signal_width", problem.width);
    job.constant("spectrum_width", spectral.axes == 2 ? problem.length : 1);
    job.constant("row_threads", geometry.row_threads);
    job.constant("rows_per_block", geometry.rows_per_block);
    job.constant("interleaved", geometry.interleaved ? 1 : 0);
    job.constant("inverse", spectral.inverse ? 1 : 0);
    job.constant("operands", problem.operands);
    job.constant("has_middle", spectral.middle ? 1 : 0);
    job.constant("transposes", transposes ? 1 : 0);
    job.constant("turns_before", turn && !turn->after ? 1 : 0);
    job.constant("turns_after", turn && turn->after ? 1 : 0);
    if (turn) {
      job.constant("column_axis", turn->column_axis);
      job.number("half_turns_per_step",
                 -2 / static_cast<double>(shape[turn->column_axis] * shape.back()));
    }
    job.index("rows", rows);
    twiddles_word_ = job.pointer("twiddles", "const Complex<Real>");
    job.locator("locate_row", row_shape, sums ? 1 : 0);
    for (int k = 0; k < problem.operands; ++k)
      job.program(fmt::format("load{}", k), spectral.loads[k], 0);
    if (spectral.middle) job.program("middle", *spectral.middle, problem.operands);
    job.constant("sums", sums ? 1 : 0);
    if (sums) {
      write_summing_store(job, spectral.store);
    } else {
      job.program("store", spectral.store, 1);
    }
    kernel_ = std::move(job).build(memory, "spectral", "spectral",
                                   {geometry.rows_per_block * geometry.row_threads,
                                    stages_.shared_bytes, geometry.resident_blocks});

    std::vector<int> radices;
    radices.reserve(geometry.radices.size());
    for (const Radix& radix : geometry.radices) radices.push_back(radix.points());
    method_ = fmt::format("{} x {} points a block, radices {}", geometry.rows_per_block,
                          geometry.length, fmt::join(radices, " "));
  }

  void run(const backend::Bindings& bindings) const override {
    if (stages_.twiddles) stages_.twiddles->acquire(core::Use::read);
    kernel_->launch(bindings, blocks_, {{twiddles_word_, stages_.twiddles.get()}});
  }

  [[nodiscard]] backend::Description describe() const override {
    return {method_ + "; " + kernel_->describe()};
  }

  [[nodiscard]] std::int64_t footprint_bytes() const override {
    return kernel_->footprint_bytes() + stages_.twiddle_bytes;
  }

 private:
  std::optional<Kernel> kernel_;
  Stages stages_;
  std::string method_;
  std::int64_t blocks_;
  Word twiddles_word_;
};

}  // namespace

Prepared prepare_block(Memory& memory, Spectral spectral, const Geometry& geometry,
                       std::optional<Turn> turn) {
  return std::make_unique<BlockSpectral>(memory, std::move(spectral), geometry, turn);
}

}  // namespace cisoid::cuda
