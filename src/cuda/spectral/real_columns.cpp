#include "cuda/spectral/real_columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/spectral/half_length.hpp"
#include "cuda/spectral/stages.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

Prepared prepare_real_columns(Memory& memory, const backend::Spectral& pass, int column_axis) {
  const std::optional<backend::Spectral> half = halved(pass);
  if (!half) return nullptr;
  const Problem problem = half_problem_of(*half);
  const std::optional<Geometry> geometry = choose_geometry(memory.gpu(), problem);
  if (!geometry || (geometry->rows_per_block > 1 && !geometry->interleaved)) return nullptr;
  const Stages stages = lay_out_stages(memory, problem, *geometry);
  const backend::Program& load = half->loads.front();
  const std::int64_t columns = core::element_count(row_axes(load));

  KernelWriter writer(fits_32_bits({&load, &half->store}, 0));
  writer.type("Real", type_name(core::real_type(pass.dtype)));
  writer.type("Outward", stages.outward);
  writer.type("Back", stages.back);
  writer.constant("length", geometry->length);
  writer.constant("row_threads", geometry->row_threads);
  writer.constant("rows_per_block", geometry->rows_per_block);
  writer.constant("interleaved", 1);
  writer.constant("mirror_pitch", 0);
  writer.constant("inverse", pass.inverse ? 1 : 0);
  writer.constant("column_axis", column_axis);
  writer.number("half_turns_per_step",
                -2 / static_cast<double>(load.shape[column_axis] * load.shape.back()));
  writer.index("columns", columns);
  const Word twiddles_word = writer.pointer("twiddles", "const Complex<Real>");
  write_rows(writer, load, half->store);

  // The bins' mirror images take no more than a column's own points.
  const std::int64_t mirror_bytes =
      std::int64_t{geometry->rows_per_block} * geometry->length * itemsize(pass.dtype);
  const BlockShape block{geometry->rows_per_block * geometry->row_threads,
                         std::max(stages.shared_bytes, mirror_bytes), geometry->resident_blocks};
  std::vector<int> radices(geometry->radices.size());
  std::ranges::transform(geometry->radices, radices.begin(), &Radix::points);
  return executable(
      std::move(writer).build(memory, "real_columns", block),
      {fmt::format("{} x {} pairs a block, radices {}", geometry->rows_per_block, geometry->length,
                   fmt::join(radices, " "))},
      [twiddles_word, table = stages.twiddles,
       blocks = core::ceil_div(columns, geometry->rows_per_block)](
          const Kernel& kernel, const backend::Bindings& bindings) {
        if (table) table->acquire(core::Use::read);
        kernel.launch(bindings, blocks, {{twiddles_word, table.get()}});
      },
      stages.twiddle_bytes);
}

}  // namespace cisoid::cuda
