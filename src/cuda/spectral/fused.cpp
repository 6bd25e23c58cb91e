#include "cuda/spectral/fused.hpp"

#include "backend/rewrite.hpp"
#include "core/layout.hpp"
#include "cuda/spectral/any_length.hpp"
#include "cuda/spectral/half_length.hpp"
#include "cuda/spectral/mirror.hpp"
#include "cuda/spectral/route.hpp"

namespace cisoid::cuda {
namespace {

using backend::Access;
using backend::Program;
using backend::Spectral;

// Up to here, a length with a large factor never goes to cuFFT, whose last pass cannot fold.
constexpr std::int64_t longest_folded_chirp = 1 << 20;

bool joins_spectra(const Spectral& spectral) {
  return spectral.loads.size() == 2 && !spectral.middle;
}

// If one block is the primitive's route. It then becomes what the plan is for.
std::optional<BlockPlan> plan_block(const Gpu& gpu, Spectral& spectral) {
  if (!spectral.overlap) sort_row_axes(spectral);
  const Shape& shape = spectral.store.shape;
  Circumstances circumstances{
      core::element_count(std::span(shape).first(shape.size() - spectral.axes))};

  const auto geometry_for = [&](const Problem& problem) -> std::optional<Geometry> {
    const std::optional<Geometry> geometry = choose_geometry(gpu, problem);
    const bool is_best =
        geometry &&
        (spectral.overlap || choose_route(gpu, problem, circumstances).kind == Route::Kind::block);
    return is_best ? geometry : std::nullopt;
  };
  if (std::optional<Spectral> half = halved(spectral)) {
    if (const std::optional<Geometry> geometry = geometry_for(half_problem_of(*half))) {
      spectral = std::move(*half);
      return BlockPlan{*geometry, std::nullopt, true};
    }
  }
  circumstances.has_mirror_images = has_mirror_images(spectral);
  const std::optional<Geometry> geometry = geometry_for(problem_of(spectral));
  return geometry ? std::optional(BlockPlan{*geometry}) : std::nullopt;
}

// Adds a reduction into a work array, which operand k then loads. Returns the array.
int sum_before(Memory& memory, Passes& passes, Spectral& spectral, int k) {
  const auto [addends, count] = *std::exchange(spectral.load_sums[k], std::nullopt);
  const Shape rows(addends.shape.begin(), addends.shape.end() - 1);
  const DType wide = backend::wide_type(backend::result_dtype(addends));
  const int work = passes.take_work(core::element_count(rows) * itemsize(wide));
  backend::Reduce reduce{
      backend::Reduction::sum, addends,
      backend::storing(rows, wide, backend::dense_access(work, rows, backend::axes_of(rows)))};
  reduce.load.shape.back() = count;
  passes.add(prepare(memory, reduce));
  Program& load = spectral.loads[k];
  backend::load_input(load, 1, backend::dense_access(work, load.shape, backend::axes_of(rows)));
  load = backend::without_dead_code(backend::chained(addends, load));
  return work;
}

}  // namespace

void lower_fused(Memory& memory, Passes& passes, Spectral spectral, bool is_any_length,
                 const Lower& lower) {
  const auto again = [&](Spectral rest) {
    lower_fused(memory, passes, std::move(rest), is_any_length, lower);
  };
  if (spectral.overlap || (!is_any_length && spectral.axes == 1)) {
    if (const std::optional<BlockPlan> plan = plan_block(memory.gpu(), spectral)) {
      const std::vector<backend::Fold> folds = spectral.folds;
      return add_block_passes(memory, passes, std::move(spectral), folds, *plan);
    }
  }

  if (joins_spectra(spectral)) {
    // The second operand goes first, into a work array.
    const Shape& shape = spectral.store.shape;
    const Problem problem = problem_of(spectral);
    const bool across = problem.adjacent_rows > 1 && problem.adjacent_points == 1;
    const Access work = backend::dense_access(
        passes.take_work(core::element_count(shape) * itemsize(spectral.dtype)), shape,
        backend::axes_of(shape, across));
    Spectral second{spectral.dtype,
                    spectral.inverse,
                    {spectral.loads.back()},
                    std::nullopt,
                    backend::storing(shape, spectral.dtype, work)};
    second.load_sums[0] = std::exchange(spectral.load_sums[1], std::nullopt);
    spectral.loads.pop_back();
    backend::load_input(spectral.store, 1, work);
    again(std::move(second));
    again(std::move(spectral));
    return passes.give_back(work.buffer);
  }
  for (const int k : {0, 1}) {
    if (!spectral.load_sums[k]) continue;
    const int work = sum_before(memory, passes, spectral, k);
    again(std::move(spectral));
    return passes.give_back(work);
  }

  // A split of real samples runs the stores at each bin and again at its mirror image.
  const std::int64_t n = spectral.store.shape.back();
  const bool can_fold = !is_any_length &&
                        (spectral.axes == 2 || spectral.middle || !loads_real_samples(spectral)) &&
                        (n <= longest_folded_chirp || is_smooth(n, spectral.dtype));
  if (!spectral.folds.empty() && !can_fold) return lower_unfolded(memory, passes, spectral, lower);
  lower(std::move(spectral));
}

std::optional<std::int64_t> concurrent_rows(const Gpu& gpu, Spectral spectral) {
  if (spectral.axes != 1) return std::nullopt;
  const std::optional<BlockPlan> plan = plan_block(gpu, spectral);
  if (!plan) return std::nullopt;
  const Geometry& geometry = plan->geometry;
  return std::int64_t{gpu.multiprocessors} * geometry.resident_blocks * geometry.rows_per_block;
}

bool adds_overlaps(const Gpu& gpu, DType dtype, std::int64_t rows, std::int64_t n) {
  // A row with its gaps, and the carry.
  if (n * itemsize(dtype) * 9 / 4 > gpu.shared_bytes_per_block) return false;
  const Shape shape = {rows, n};
  const Access dense = backend::dense_access(0, shape, backend::axes_of(shape));
  const Spectral plain{dtype,
                       true,
                       {backend::loading(shape, dtype, dense)},
                       std::nullopt,
                       backend::storing(shape, dtype, dense)};
  return !prefers_any_length(gpu, plain) &&
         choose_geometry(gpu, {.dtype = dtype, .length = n, .operands = 2, .has_middle = true});
}

}  // namespace cisoid::cuda
