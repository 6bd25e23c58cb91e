#include <fmt/core.h>

#include "core/layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

constexpr int lanes = 8;
// Each block sums the totals of all the stretches before its own.
constexpr std::int64_t most_splits = 512;

}  // namespace

Prepared prepare(Memory& memory, const backend::Scan& scan) {
  const std::int64_t length = scan.load.shape.back();
  const std::int64_t rows = core::element_count(row_axes(scan.load));
  const bool interleaved = has_dense_columns(scan.store);
  const int team_size =
      choose_team_size(memory.gpu(), rows, core::ceil_div(length, lanes), interleaved);
  const std::int64_t tile = std::int64_t{team_size} * lanes;
  const std::int64_t tiles = core::ceil_div(length, tile);
  const std::int64_t blocks = core::ceil_div(rows, block_threads / team_size);
  const std::int64_t stretch =
      tile *
      core::ceil_div(tiles, std::min(most_splits, choose_splits(memory.gpu(), blocks, tiles)));
  const std::int64_t splits = core::ceil_div(length, stretch);

  KernelWriter writer(fits_32_bits({&scan.load, &scan.store}, stretch));
  writer.type("Sum", fmt::format("math::Sum<{}, {}>", type_name(backend::result_dtype(scan.load)),
                                 scan.is_naive));
  writer.constant("lanes", lanes);
  writer.index("rows", rows);
  writer.index("length", length);
  writer.index("stretch", stretch);
  writer.index("splits", splits);
  writer.index("team_size", team_size);
  writer.index("interleaved", interleaved ? 1 : 0);
  const Word totals_only_word = writer.index("totals_only");
  const Word partials_word = writer.pointer("partials", "Sum");
  write_rows(writer, scan.load, scan.store);

  return executable(
      std::move(writer).build(memory, "scan", {block_threads, block_threads * accumulator_bytes}),
      {fmt::format("{} x {} threads a row", splits, team_size), splits == 1 ? 1 : 2},
      [=, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
        if (splits == 1) return kernel.launch(bindings, blocks);
        const auto partials = memory.allocate(rows * splits * accumulator_bytes);
        const Setting shared(partials_word, partials.get());
        kernel.launch(bindings, blocks * splits, {shared, {totals_only_word, 1}});
        kernel.launch(bindings, blocks * splits, {shared});
      });
}

}  // namespace cisoid::cuda
