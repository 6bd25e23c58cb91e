// Runs a matrix product as a reduction, in tiles, or in tiles over shares of its depth.
#include <fmt/format.h>

#include <algorithm>

#include "backend/matmul.hpp"
#include "backend/rewrite.hpp"
#include "core/layout.hpp"
#include "cuda/matmul/geometry.hpp"
#include "cuda/passes.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Matmul;
using backend::Program;

// Whether tiles would not pay: an operand is a vector, or the matrices are tiny.
bool is_thin(const Matmul& matmul) {
  const std::int64_t results = matmul.rows() * matmul.columns();
  return std::min(matmul.rows(), matmul.columns()) == 1 || results <= 4 ||
         (results <= 36 && matmul.depth() <= 8);
}

// The longest run of neighbours, up to `most`, that one of a program's loads moves as a vector.
int load_run(const Program& program, int most) {
  for (int run = most; run > 1; run /= 2) {
    for (const backend::Instruction& load : program.code) {
      if (load.opcode == backend::Opcode::load && is_vector_access(load.access, load.dtype, run))
        return run;
    }
  }
  return 1;
}

// Adds an operand's program, with its dense axis last, and its kernels::Factor.
void write_factor(KernelWriter& writer, std::string_view method, std::string_view type,
                  Program program, const TileSide& side, int panel_depth) {
  backend::permute_axes(program, backend::axes_of(program.shape, !side.is_dense_in_depth));
  const int run =
      load_run(program, side.is_dense_in_depth ? std::min(16 / side.element_bytes, panel_depth)
                                               : side.run());
  // More threads along the depth would write to the same banks.
  const int span =
      side.is_dense_in_depth ? std::min(64 / side.element_bytes, panel_depth) : side.lines();
  writer.type(type, fmt::format("Factor<{}, {}, {}, {}, {}, {}, {}, {}, {}>",
                                type_name(backend::result_dtype(program)), side.threads,
                                side.per_thread, side.run(), side.is_dense_in_depth, run,
                                span / run, side.pitch(), side.bands != 0));
  writer.program(method, program, 0, run);
}

Prepared prepare_tiled(Memory& memory, const Matmul& matmul, const TileGeometry& geometry) {
  const auto& [left, right] = std::tie(geometry.left, geometry.right);
  const int overhang = std::max({left.lines(), right.lines(), geometry.panel_depth});
  KernelWriter writer(fits_32_bits({&matmul.left, &matmul.right, &matmul.store}, overhang));
  writer.type("Sum", type_name(matmul.dtype()));
  writer.constant("rank", std::ssize(matmul.store.shape));
  writer.constant("layers", geometry.layers);
  const int bands = left.bands + right.bands;
  writer.constant("bands", bands);
  writer.constant("panel_depth", geometry.panel_depth);
  writer.constant("left_bytes", left.panel_bytes(geometry.panel_depth));
  writer.constant("stage_bytes", geometry.stage_bytes());
  writer.constant(
      "panels_per_fold",
      geometry.folds ? backend::running_sum_terms * geometry.layers / geometry.panel_depth : 0);
  const bool is_store_short = weight_of(matmul.store) * left.per_thread * right.per_thread <= 512;
  writer.constant("stores_unrolled", is_store_short ? left.per_thread : 1);
  writer.index("rows", matmul.rows());
  writer.index("columns", matmul.columns());
  writer.index("depth", matmul.depth());
  writer.index("tiles_down", left.tiles());
  writer.index("tiles_across", right.tiles());
  writer.index("share_depth", geometry.share_depth);
  writer.index("share_step", geometry.shares > 1 ? geometry.share_depth : 0);
  writer.locator("locate_batch", std::span(matmul.store.shape).first(matmul.batch_rank()));
  write_factor(writer, "left", "Left", matmul.left, left, geometry.panel_depth);
  write_factor(writer, "right", "Right", matmul.right, right, geometry.panel_depth);
  writer.program("store", matmul.store, 1, right.run());

  const int merging_bytes = geometry.layers == 1 ? 0
                                                 : geometry.threads() / 2 * left.per_thread *
                                                       right.per_thread * itemsize(matmul.dtype());
  const int flag_bytes = 2 * (bands + 1) * static_cast<int>(sizeof(unsigned));
  const BlockShape block = {geometry.threads(),
                            std::max(2 * geometry.stage_bytes() + flag_bytes, merging_bytes),
                            geometry.blocks_per_multiprocessor};
  return executable(
      std::move(writer).build(memory, "matmul", block),
      matmul.batches() * left.tiles() * right.tiles(),
      fmt::format("tiles of {} x {} x {}, {} x {} sums a thread", left.lines(), right.lines(),
                  geometry.panel_depth, left.per_thread, right.per_thread));
}

}  // namespace

Prepared prepare(Memory& memory, const Matmul& matmul) {
  if (is_thin(matmul)) return prepare(memory, backend::as_reduction(matmul));
  // Neighbouring threads store neighbouring columns.
  const Matmul oriented = has_dense_columns(matmul.store) ? backend::transposed(matmul) : matmul;
  const TileGeometry geometry = choose_geometry(memory.gpu(), oriented);
  if (geometry.shares == 1) return prepare_tiled(memory, oriented, geometry);

  auto passes = std::make_unique<Passes>(memory, matmul.buffer_count());
  const int partials = passes->take_work(geometry.shares * core::element_count(matmul.store.shape) *
                                         itemsize(matmul.dtype()));
  const backend::SharedProduct shared = backend::in_shares(oriented, geometry.shares, partials);
  passes->add(prepare_tiled(memory, shared.products, geometry));
  passes->add(prepare(memory, shared.sum));
  return passes;
}

}  // namespace cisoid::cuda
