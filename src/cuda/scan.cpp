#include <fmt/format.h>

#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/warp_tiles.hpp"

namespace cisoid::cuda {
namespace {

// Whether a program uses its input only to round it to dtype.
bool only_rounds_input(const backend::Program& program, DType dtype) {
  const auto is_input = [&](backend::Value value) {
    return program.code[value].opcode == backend::Opcode::input;
  };
  bool is_used_whole = false;
  backend::for_each_output(program,
                           [&](backend::Value value) { is_used_whole |= is_input(value); });
  for (const backend::Instruction& instruction : program.code) {
    if (instruction.opcode == backend::Opcode::cast && instruction.dtype == dtype) continue;
    backend::for_each_operand(instruction,
                              [&](backend::Value value) { is_used_whole |= is_input(value); });
  }
  return !is_used_whole;
}

}  // namespace

Prepared prepare(Memory& memory, const backend::Scan& scan) {
  const DType term = backend::result_dtype(scan.load);
  const DType wide = backend::wide_type(term);
  const bool is_single = is_inexact(term) && core::is_single(term);
  const DType sample = is_single && only_rounds_input(scan.store, term) ? term : wide;
  WarpTiles tiles(memory.gpu(), scan.load, scan.store, sample, sample);

  KernelWriter writer(fits_32_bits({&scan.load, &scan.store}, tiles.span()));
  tiles.write(writer, std::int64_t{2} * itemsize(wide), 4);
  writer.type("Output", type_name(wide));
  writer.type("Sum", fmt::format("math::Sum<Sample, {}>", scan.is_naive || is_single));
  writer.index("rows", core::element_count(row_axes(scan.load)));
  writer.index("length", scan.load.shape.back());
  write_rows(writer, scan.load, scan.store, tiles.load_run, tiles.store_run);

  return executable(std::move(writer).build(memory, "scan", tiles.block_shape()),
                    {tiles.describe()},
                    [tiles, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
                      const auto tree = tiles.new_tree(memory);
                      kernel.launch(bindings, tiles.blocks(), {{tiles.tree_word, tree.get()}});
                    });
}

}  // namespace cisoid::cuda
