#include "cuda/spectral/block.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "backend/rewrite.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/kernel_writer.hpp"
#include "cuda/spectral/stages.hpp"

namespace cisoid::cuda {
namespace {

using backend::Program;
using backend::Spectral;

void swap_last_axes(Program& program) {
  backend::permute_axes(program, backend::axes_of(program.shape, true));
}

// As two programs: `term` runs on each row, and `store` once, on the sum.
void write_summing_store(KernelWriter& writer, Program program) {
  const backend::Store store = std::exchange(program.stores, {}).front();
  const DType dtype = program.code[store.value].dtype;
  program.result = store.value;
  writer.type("Sum", type_name(dtype));
  writer.index("steps", program.shape.front());
  writer.program("term", program, 1);
  writer.program("store", backend::storing(program.shape, dtype, store.access), 1);
}

}  // namespace

Prepared prepare_block(Memory& memory, Spectral spectral, const Geometry& geometry,
                       std::optional<ColumnTwiddles> twiddles) {
  const Problem problem = problem_of(spectral);
  const Shape shape = spectral.store.shape;
  const bool sums = backend::sums_rows(spectral);
  const std::span row_shape(shape.begin() + (sums ? 1 : 0), shape.end() - spectral.axes);
  const std::int64_t rows = core::element_count(row_shape);
  const std::int64_t blocks = core::ceil_div(rows, geometry.rows_per_block);
  const Stages stages = lay_out_stages(memory, problem, geometry);

  // A matrix's spectrum comes out with neighbouring threads down its columns.
  const int last = static_cast<int>(shape.size()) - 1;
  const bool transposes =
      spectral.axes == 2 && !spectral.middle && !backend::is_denser(spectral.store, last - 1, last);
  if (spectral.axes == 2) {
    for (Program& load : spectral.loads) swap_last_axes(load);
    if (spectral.middle || transposes) swap_last_axes(spectral.store);
  }

  std::vector<const Program*> programs;
  backend::for_each_program(spectral, [&](const Program& one) { programs.push_back(&one); });
  KernelWriter writer(fits_32_bits(programs, 0));
  writer.fix_last_axis();
  writer.type("Real", type_name(core::real_type(spectral.dtype)));
  writer.type("Outward", stages.outward);
  writer.type("Back", stages.back);
  writer.constant("rank", std::ssize(shape));
  writer.constant("length", geometry.length);
  writer.constant("signal_width", problem.width);
  writer.constant("spectrum_width", spectral.axes == 2 ? problem.length : 1);
  writer.constant("row_threads", geometry.row_threads);
  writer.constant("rows_per_block", geometry.rows_per_block);
  writer.constant("interleaved", geometry.interleaved ? 1 : 0);
  writer.constant("inverse", spectral.inverse ? 1 : 0);
  writer.constant("operands", problem.operands);
  writer.constant("has_middle", spectral.middle ? 1 : 0);
  writer.constant("transposes", transposes ? 1 : 0);
  writer.constant("twiddles_before", twiddles && !twiddles->after ? 1 : 0);
  writer.constant("twiddles_after", twiddles && twiddles->after ? 1 : 0);
  if (twiddles) {
    writer.constant("column_axis", twiddles->column_axis);
    writer.number("half_turns_per_step",
                  -2 / static_cast<double>(shape[twiddles->column_axis] * shape.back()));
  }
  writer.index("rows", rows);
  const Word twiddles_word = writer.pointer("twiddles", "const Complex<Real>");
  writer.locator("locate_row", row_shape, sums ? 1 : 0);
  for (int k = 0; k < problem.operands; ++k)
    writer.program(fmt::format("load{}", k), spectral.loads[k], 0);
  if (spectral.middle) writer.program("middle", *spectral.middle, problem.operands);
  writer.constant("sums", sums ? 1 : 0);
  if (sums) {
    write_summing_store(writer, spectral.store);
  } else {
    writer.program("store", spectral.store, 1);
  }

  const BlockShape block{geometry.rows_per_block * geometry.row_threads, stages.shared_bytes,
                         geometry.resident_blocks};
  std::vector<int> radices(geometry.radices.size());
  std::ranges::transform(geometry.radices, radices.begin(), &Radix::points);
  return executable(
      std::move(writer).build(memory, "spectral", block),
      {fmt::format("{} x {} points a block, radices {}", geometry.rows_per_block, geometry.length,
                   fmt::join(radices, " "))},
      [=, table = stages.twiddles](const Kernel& kernel, const backend::Bindings& bindings) {
        if (table) table->acquire(core::Use::read);
        kernel.launch(bindings, blocks, {{twiddles_word, table.get()}});
      },
      stages.twiddle_bytes);
}

}  // namespace cisoid::cuda
