#include <fmt/format.h>

#include <algorithm>

#include "core/layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/reducer.hpp"
#include "cuda/tiling.hpp"
#include "cuda/window_sum.hpp"

namespace cisoid::cuda {
namespace {

// Whether neighbouring outputs read neighbouring elements, as sliding windows do.
bool slides(const backend::Program& load, int axis) {
  return std::ranges::any_of(load.code, [&](const backend::Instruction& instruction) {
    const Strides& strides = instruction.access.index.strides;
    return instruction.opcode == backend::Opcode::load && std::abs(strides[axis]) == 1 &&
           std::abs(strides.back()) == 1;
  });
}

std::string_view reducer_name(backend::Reduction reduction) {
  switch (reduction) {
    case backend::Reduction::sum: return "Sum";
    case backend::Reduction::product: return "Product";
    case backend::Reduction::minimum: return "Minimum";
    case backend::Reduction::maximum: break;
  }
  return "Maximum";
}

bool is_sum_of_squares(const backend::Program& program, backend::Value value) {
  const backend::Instruction& instruction = program.code[value];
  if (instruction.opcode != backend::Opcode::apply || instruction.dtype != float64) return false;
  const auto [a, b, c] = instruction.operands;
  if (instruction.op == backend::Op::multiply) return a == b;
  return instruction.op == backend::Op::add && is_sum_of_squares(program, a) &&
         (a == b || is_sum_of_squares(program, b));
}

}  // namespace

void write_reducer(KernelWriter& writer, const backend::Reduce& reduce, std::string_view suffix) {
  writer.type(fmt::format("Reducer{}", suffix),
              fmt::format("math::{}<{}>", reducer_name(reduce.reduction),
                          type_name(backend::result_dtype(reduce.load))));
  writer.constant(fmt::format("sums_squares{}", suffix),
                  is_sum_of_squares(reduce.load, reduce.load.result) ? 1 : 0);
}

Prepared prepare(Memory& memory, const backend::Reduce& reduce) {
  if (Prepared filter = prepare_window_sum(memory, reduce)) return filter;
  constexpr int bytes_in_flight = 64;
  const backend::Program& load = reduce.load;
  const int kept_rank = static_cast<int>(reduce.finish.shape.size());
  const std::int64_t outputs = core::element_count(reduce.finish.shape);

  const int last = static_cast<int>(load.shape.size()) - 1;
  const bool interleaved =
      backend::is_denser(load, kept_rank - 1, last) || slides(load, kept_rank - 1);
  const Tiling tiling =
      choose_tiling(load, kept_rank, interleaved ? 1 : block_threads, bytes_in_flight);
  const int team_size =
      std::max(tiling.width,
               choose_team_size(memory.gpu(), outputs, tiling.tiles * tiling.width, interleaved));
  const std::int64_t blocks = core::ceil_div(outputs, block_threads / team_size);
  const std::int64_t splits =
      choose_splits(memory.gpu(), blocks, tiling.tiles / (team_size / tiling.width));
  const std::int64_t merging_team_size = choose_team_size(memory.gpu(), outputs, splits, false);

  KernelWriter writer(fits_32_bits({&load, &reduce.finish}, tiling.points()));
  write_reducer(writer, reduce);
  writer.constant("kept_rank", kept_rank);
  write_tiling(writer, tiling, load, kept_rank);
  // In short rows most warps reach a row's end.
  const std::int64_t length = load.shape.back();
  const bool has_short_rows = outputs > 1 && tiling.tiles_per_row <= 4;
  writer.constant("has_whole_runs", has_short_rows && length % tiling.run == 0 ? 1 : 0);
  writer.index("tiles_per_row", tiling.tiles_per_row);
  writer.index("outputs", outputs);
  writer.index("interleaved", interleaved ? 1 : 0);
  const Word team_size_word = writer.index("team_size", team_size);
  const Word splits_word = writer.index("splits", splits);
  const Word shares_word = writer.index("shares");
  const Word partials_word = writer.pointer("partials", "Reducer");
  writer.locator("locate_output", reduce.finish.shape);
  writer.program("load", load, 0, tiling.run);
  writer.program("finish", reduce.finish, 2);

  const auto launch = [=, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
    if (splits == 1) return kernel.launch(bindings, blocks);
    const auto partials = memory.allocate(outputs * splits * accumulator_bytes);
    kernel.launch(bindings, blocks * splits, {{partials_word, partials.get()}});
    kernel.launch(bindings, core::ceil_div(outputs, block_threads / merging_team_size),
                  {{partials_word, partials.get()},
                   {shares_word, splits},
                   {splits_word, 1},
                   {team_size_word, merging_team_size}});
  };
  return executable(
      std::move(writer).build(memory, "reduce", {block_threads, block_threads * accumulator_bytes}),
      {fmt::format("{} x {} threads an output, in vectors of {}{}", splits, team_size, tiling.run,
                   splits > 1 ? ", then their shares merged" : ""),
       splits == 1 ? 1 : 2},
      launch);
}

}  // namespace cisoid::cuda
