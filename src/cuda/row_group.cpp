// Fits a group of reductions and maps to kernels/row_group.cuh.
#include "cuda/row_group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "backend/row_group.hpp"
#include "core/layout.hpp"
#include "cuda/reducer.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Program;
using backend::RowGroup;

constexpr std::size_t most_steps = 8;
// Standardising rows of 4000 on an H200 takes 0.18 ms with 32, 0.21 with 16 and 0.23 with 64.
constexpr std::int64_t points_per_thread = 32;
constexpr int largest_team = 1024;
constexpr int fewest_threads = 128;
// All that the steps touch of one row. The rows in flight must stay in the second-level cache.
constexpr std::int64_t most_row_bytes = 256 << 10;
// One multiprocessor takes such a row in about the time of a launch.
constexpr std::int64_t brief_row_bytes = 64 << 10;

// The program as (rows..., n). Nothing if the points of one row are on more than one axis.
std::optional<Program> along_rows(Program program, const Shape& rows) {
  const std::vector<backend::RowAxis> axes = backend::row_axes_in(program.shape, rows);
  backend::RowAxis inner = axes.back();
  for (int axis = inner.axis + 1; axis < std::ssize(program.shape); ++axis) {
    if (program.shape[axis] == 1) continue;
    if (inner.step > 1) return std::nullopt;
    inner = {axis, program.shape[axis]};
  }
  backend::for_each_affine(program, [&](backend::Affine& index) {
    Strides strides;
    for (const auto& [axis, step] : axes) strides.push_back(index.strides[axis] * step);
    strides.push_back(inner.step > 1 ? index.strides[inner.axis] : 0);
    index.strides = std::move(strides);
  });
  program.shape = rows;
  program.shape.push_back(inner.step);
  return program;
}

struct Step {
  const backend::Reduce* reduce;  // Null for a map.
  Program program;                // A reduction's load.
  std::optional<Program> finish;

  [[nodiscard]] std::int64_t length() const { return program.shape.back(); }
};

// Nothing unless each is a map, or a reduction of a row to one result.
std::optional<std::vector<Step>> steps_of(const RowGroup& group) {
  std::vector<Step> steps;
  for (const RowGroup::Step& step : group.steps) {
    const auto* map = std::get_if<backend::Map>(&step.primitive);
    const auto* reduce = std::get_if<backend::Reduce>(&step.primitive);
    if (map == nullptr && (reduce == nullptr || core::element_count(reduce->finish.shape) !=
                                                    core::element_count(group.rows))) {
      return std::nullopt;
    }
    std::optional<Program> program =
        along_rows(map != nullptr ? map->program : reduce->load, group.rows);
    if (!program) return std::nullopt;
    steps.push_back({reduce, std::move(*program),
                     reduce != nullptr ? along_rows(reduce->finish, group.rows) : std::nullopt});
  }
  return steps;
}

Tiling tiling_of(const Step& step) {
  Tiling tiling = choose_tiling(step.program, 0, 1, step.finish ? 64 : 32);
  if (step.length() % tiling.run != 0) tiling.run = 1;
  const auto needed = static_cast<int>(std::bit_ceil(static_cast<std::uint64_t>(step.length())));
  tiling.lanes = std::min(tiling.lanes, needed);
  return tiling;
}

}  // namespace

bool takes(const Gpu& gpu, const RowGroup& group) {
  const std::int64_t bytes = group.row_bytes.back();
  const bool fills_the_card = core::element_count(group.rows) >= gpu.multiprocessors;
  if (group.steps.size() > most_steps ||
      bytes > (fills_the_card ? most_row_bytes : brief_row_bytes))
    return false;
  const std::optional<std::vector<Step>> steps = steps_of(group);
  // A broadcast makes a row of far more points than bytes.
  return steps && std::ranges::any_of(*steps, &Step::reduce) &&
         std::ranges::max(*steps, {}, &Step::length).length() <= std::max<std::int64_t>(bytes, 64);
}

Prepared prepare_group(Memory& memory, const RowGroup& group) {
  const std::vector<Step> steps = steps_of(group).value_or(std::vector<Step>());
  const std::int64_t rows = core::element_count(group.rows);
  std::vector<const Program*> programs;
  std::int64_t longest = 1;
  for (const Step& step : steps) {
    programs.push_back(&step.program);
    if (step.finish) programs.push_back(&*step.finish);
    longest = std::max(longest, step.length());
  }
  const auto team_size = static_cast<int>(std::bit_ceil(static_cast<std::uint64_t>(
      std::min<std::int64_t>(core::ceil_div(longest, points_per_thread), largest_team))));
  const int threads = std::max(team_size, fewest_threads);

  constexpr int most_lanes = 16;
  KernelWriter writer(fits_32_bits(programs, std::int64_t{team_size} * most_lanes));
  writer.constant("steps", std::ssize(steps));
  writer.constant("team_size", team_size);
  writer.constant("rank", std::ssize(group.rows) + 1);
  writer.index("rows", rows);
  writer.locator("locate_row", group.rows);
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const Step& step = steps[k];
    const std::string suffix = std::to_string(k);
    const Tiling tiling = tiling_of(step);
    writer.constant("lanes" + suffix, tiling.lanes);
    writer.constant("run" + suffix, tiling.run);
    writer.constant("reduces" + suffix, step.finish ? 1 : 0);
    writer.index("length" + suffix, step.length());
    writer.program("program" + suffix, step.program, 0, tiling.run);
    if (!step.finish) continue;
    write_reducer(writer, *step.reduce, suffix);
    writer.program("finish" + suffix, *step.finish, 2);
  }

  std::int64_t temporary_bytes = 0;
  for (const RowGroup::Temporary& temporary : group.temporaries) temporary_bytes += temporary.bytes;
  const auto launch = [&memory, temporaries = group.temporaries,
                       blocks = core::ceil_div(rows, threads / team_size)](
                          const Kernel& kernel, const backend::Bindings& bindings) {
    std::vector<void*> addresses(bindings.buffers.begin(), bindings.buffers.end());
    std::vector<std::shared_ptr<core::Buffer>> owned;
    for (const auto& [buffer, bytes] : temporaries)
      addresses[buffer] = owned.emplace_back(memory.allocate(bytes))->data();
    kernel.launch({addresses, bindings.scalars}, blocks);
  };
  return executable(
      std::move(writer).build(memory, "row_group",
                              {threads, threads * accumulator_bytes, largest_team / threads}),
      {fmt::format("{} threads a row", team_size), 1, temporary_bytes}, launch);
}

}  // namespace cisoid::cuda
