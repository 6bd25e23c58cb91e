#include "cuda/spectral/block.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "backend/rewrite.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/kernel_writer.hpp"
#include "cuda/spectral/endings.hpp"
#include "cuda/spectral/half_length.hpp"
#include "cuda/spectral/stages.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Program;
using backend::Spectral;

void swap_last_axes(Program& program) {
  backend::permute_axes(program, backend::axes_of(program.shape, true));
}

// The least number of slots, from `least` up, that leaves a remainder in units of the banks.
std::int64_t pitch_with(std::int64_t least, std::int64_t remainder, std::int64_t banks) {
  return least + ((remainder - least) % banks + banks) % banks;
}

// What a kernel keeps in shared memory besides the exchanges between its stages. All but the carry
// of an overlap-add take turns in the same place.
struct SharedMemory {
  SharedMemory(const Spectral& spectral, const BlockPlan& plan, const Stages& stages)
      : bytes(stages.shared_bytes) {
    const Geometry& geometry = plan.geometry;
    const int rows = geometry.rows_per_block;
    const int threads = geometry.row_threads;
    if (rows * threads % warp_size == 0)
      row_lanes =
          std::gcd(threads, geometry.interleaved ? std::max(warp_size / rows, 1) : warp_size);
    if (spectral.load_sums[0] || spectral.load_sums[1] || !spectral.folds.empty())
      bytes = std::max<std::int64_t>(bytes, rows * threads / row_lanes * itemsize(complex128));

    // Rows that share a warp lie as far apart in the banks as their threads do.
    const int banks = points_in_line(spectral.dtype);
    if (plan.is_halved) {
      for (const Radix& radix : geometry.radices) {
        const int points = radix.points();
        mirror_pitch =
            std::max<std::int64_t>(mirror_pitch, (points + 1) / 2 * geometry.length / points);
      }
      mirror_pitch = pitch_with(mirror_pitch + 1, threads, banks);
      bytes = std::max(bytes, rows * mirror_pitch * itemsize(spectral.dtype));
    }
    if (spectral.overlap) {
      const int term_bytes = itemsize(backend::result_dtype(spectral.store));
      const int per_point = itemsize(spectral.dtype) / term_bytes;
      const int run = plan.is_halved ? 2 : 1;
      const int apart =
          geometry.interleaved ? std::max(banks * per_point / rows, run) : threads * run;
      frame_pitch = pitch_with(spectral.store.shape.back(), apart, banks * per_point);
      carry_start = std::max(core::ceil_div(bytes, term_bytes), rows * frame_pitch);
      const std::int64_t hop = spectral.overlap->finish.shape.back();
      bytes = (carry_start + (spectral.overlap->frame_length - 1) / hop * hop) * term_bytes;
    }
  }

  std::int64_t bytes;
  int row_lanes = 1;  // The threads of a row that reach each other by shuffles.
  std::int64_t mirror_pitch = 0;
  std::int64_t frame_pitch = 0;
  std::int64_t carry_start = 0;
};

// The segments of an overlap-add that one block makes. It transforms depth - 1 frames more, so long
// stretches waste least, and short ones share out the card most evenly.
std::int64_t choose_stretch(const Gpu& gpu, const Spectral& spectral, const Geometry& geometry) {
  const Shape& shape = spectral.overlap->finish.shape;
  const std::int64_t repeated = (spectral.overlap->frame_length - 1) / shape.back();
  const std::int64_t segments = shape.end()[-2];
  const std::int64_t each =
      core::ceil_div(core::element_count(shape) / shape.back(),
                     std::int64_t{gpu.multiprocessors} * geometry.resident_blocks);
  const std::int64_t wanted = std::max({each / 4, std::min(each, 16 * repeated), repeated + 1});
  const std::int64_t even = core::ceil_div(segments, core::ceil_div(segments, wanted));
  return core::ceil_div(even + repeated, geometry.rows_per_block) * geometry.rows_per_block -
         repeated;
}

void write_loads(KernelWriter& writer, const Spectral& spectral, int run) {
  int has_sum = 0;
  bool is_padded = false;
  for (int k = 0; k < std::ssize(spectral.loads); ++k) {
    const std::optional<backend::LoadSum>& sum = spectral.load_sums[k];
    writer.program(fmt::format("load{}", k), spectral.loads[k], sum ? 2 : 0, run);
    if (!sum) continue;
    has_sum |= 1 << k;
    is_padded |= sum->count < sum->addends.shape.back();
    writer.type(fmt::format("Addend{}", k), type_name(backend::result_dtype(sum->addends)));
    writer.index(fmt::format("addends{}", k), sum->count);
    writer.program(fmt::format("addend{}", k), sum->addends, 0, run);
  }
  writer.constant("load_sums", has_sum);
  writer.constant("pads_addends", is_padded ? 1 : 0);
}

std::string describe(const BlockPlan& plan) {
  const Geometry& geometry = plan.geometry;
  std::vector<int> radices(geometry.radices.size());
  std::ranges::transform(geometry.radices, radices.begin(), &Radix::points);
  return fmt::format("{} x {} {} a block, radices {}", geometry.rows_per_block, geometry.length,
                     plan.is_halved ? "pairs" : "points", fmt::join(radices, " "));
}

}  // namespace

Prepared prepare_block(Memory& memory, Spectral spectral, BlockPlan plan) {
  const Problem problem = plan.is_halved ? half_problem_of(spectral) : problem_of(spectral);
  Geometry& geometry = plan.geometry;
  Stages stages = lay_out_stages(memory, problem, geometry);
  SharedMemory shared(spectral, plan, stages);
  while (shared.bytes > memory.gpu().shared_bytes_per_block && geometry.rows_per_block > 1) {
    geometry.rows_per_block /= 2;
    stages = lay_out_stages(memory, problem, geometry);
    shared = SharedMemory(spectral, plan, stages);
  }

  const Shape shape = spectral.store.shape;
  const int first_row_axis = backend::sums_rows(spectral) ? 1 : 0;
  const std::span row_shape(shape.begin() + first_row_axis,
                            shape.end() - (spectral.overlap ? 2 : spectral.axes));
  const std::int64_t rows = core::element_count(row_shape);

  // A matrix's spectrum comes out with neighbouring threads down its columns.
  const int last = static_cast<int>(shape.size()) - 1;
  const bool transposes = spectral.axes == 2 && !spectral.middle && spectral.folds.empty() &&
                          !backend::is_denser(spectral.store, last - 1, last);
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
  writer.constant("row_lanes", shared.row_lanes);
  writer.constant("rows_per_block", geometry.rows_per_block);
  writer.constant("interleaved", geometry.interleaved ? 1 : 0);
  writer.constant("inverse", spectral.inverse ? 1 : 0);
  writer.constant("is_halved", plan.is_halved ? 1 : 0);
  writer.constant("mirror_pitch", shared.mirror_pitch);
  writer.constant("operands", problem.operands);
  writer.constant("has_middle", spectral.middle ? 1 : 0);
  writer.constant("transposes", transposes ? 1 : 0);
  const std::optional<ColumnTwiddles>& twiddles = plan.twiddles;
  writer.constant("twiddles_before", twiddles && !twiddles->after ? 1 : 0);
  writer.constant("twiddles_after", twiddles && twiddles->after ? 1 : 0);
  if (twiddles) {
    writer.constant("column_axis", twiddles->column_axis);
    writer.number("half_turns_per_step",
                  -2 / static_cast<double>(shape[twiddles->column_axis] * shape.back()));
  }
  std::int64_t blocks = core::ceil_div(rows, geometry.rows_per_block);
  if (spectral.overlap) {
    const std::int64_t stretch = choose_stretch(memory.gpu(), spectral, geometry);
    const std::int64_t stretches =
        core::ceil_div(spectral.overlap->finish.shape[last - 1], stretch);
    blocks = rows * stretches;
    writer.index("stretch", stretch);
    writer.index("stretches", stretches);
    writer.constant("frame_pitch", shared.frame_pitch);
    writer.constant("carry_start", shared.carry_start);
  }
  writer.index("rows", rows);
  const Word twiddles_word = writer.pointer("twiddles", "const Complex<Real>");
  writer.locator("locate_row", row_shape, first_row_axis);

  // Real samples come two at a time.
  const int load_run = plan.is_halved && !spectral.inverse ? 2 : 1;
  const int store_run = plan.is_halved && (spectral.inverse || spectral.middle) ? 2 : 1;
  write_loads(writer, spectral, load_run);
  if (spectral.middle) writer.program("middle0", *spectral.middle, problem.operands);
  write_ending(writer, spectral, store_run);

  const BlockShape block{geometry.rows_per_block * geometry.row_threads, shared.bytes,
                         geometry.resident_blocks};
  return executable(
      std::move(writer).build(memory, "spectral", block), {describe(plan)},
      [=, table = stages.twiddles](const Kernel& kernel, const backend::Bindings& bindings) {
        if (table) table->acquire(core::Use::read);
        kernel.launch(bindings, blocks, {{twiddles_word, table.get()}});
      },
      stages.twiddle_bytes);
}

}  // namespace cisoid::cuda
