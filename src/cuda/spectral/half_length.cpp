#include "cuda/spectral/half_length.hpp"

#include <algorithm>

#include "core/dtypes.hpp"
#include "cuda/spectral/mirror.hpp"

namespace cisoid::cuda {
namespace {

using backend::Bound;
using backend::Instruction;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Spectral;
using backend::Value;

// Shorter rows are bound by memory alone.
constexpr std::int64_t shortest_row = 64;
// Up to this length, storing each bin's mirror image too costs what the shorter transform saves.
constexpr std::int64_t longest_unmirrored_row = 1024;

// Whether one of the bounds fails at every bin above n / 2.
bool ends_at_half(const std::vector<Bound>& bounds, Shape shape) {
  const std::int64_t first = shape.back() / 2 + 1;
  shape.back() -= first;
  return std::ranges::any_of(bounds, [&](Bound bound) {
    bound.index.offset += first * bound.index.strides.back();
    const backend::Extent range = backend::extent(bound.index, shape);
    return range.high < 0 || range.low >= bound.size;
  });
}

bool is_zero_above_half(const Program& program, Value value) {
  const Instruction& one = program.code[value];
  const auto is_zero = [&](int k) { return is_zero_above_half(program, one.operands[k]); };
  switch (one.opcode) {
    case Opcode::zero: return true;
    case Opcode::inside:
    case Opcode::load: return ends_at_half(one.access.bounds, program.shape);
    case Opcode::cast: return is_zero(0);
    case Opcode::apply: return one.op == Op::where && is_zero(2) && (is_zero(0) || is_zero(1));
    default: return false;
  }
}

// Drops the bounds that hold up to bin n / 2.
void keep_to_half(Program& program) {
  Shape shape = program.shape;
  shape.back() = shape.back() / 2 + 1;
  const auto holds = [&](const Bound& bound) {
    const backend::Extent range = backend::extent(bound.index, shape);
    return range.low >= 0 && range.high < bound.size;
  };
  for (Instruction& instruction : program.code) std::erase_if(instruction.access.bounds, holds);
  for (backend::Store& store : program.stores) std::erase_if(store.access.bounds, holds);
}

void take_real_part(Program& program) {
  for (Instruction& one : program.code) {
    if (one.opcode == Opcode::input) one.dtype = core::real_type(one.dtype);
    if (one.opcode == Opcode::apply && program.code[one.operands[0]].opcode == Opcode::input)
      one.opcode = Opcode::cast;
  }
}

}  // namespace

std::optional<Spectral> halved(Spectral spectral) {
  const std::int64_t n = spectral.store.shape.back();
  if (spectral.axes != 1 || n % 2 != 0 || n < shortest_row) return std::nullopt;
  const bool from_samples = !spectral.inverse;
  const bool to_samples = spectral.inverse || spectral.middle;
  if (from_samples ? !loads_real_samples(spectral)
                   : spectral.middle || spectral.loads.size() > 1 || spectral.load_sums[0]) {
    return std::nullopt;
  }
  if (to_samples) {
    Program& bins = spectral.middle ? *spectral.middle : spectral.loads.front();
    if (!is_zero_above_half(bins, bins.result) || !reads_only_real_part(spectral.store))
      return std::nullopt;
    keep_to_half(bins);
    take_real_part(spectral.store);
    return spectral;
  }
  const auto is_half = [&](const backend::Store& store) {
    return ends_at_half(store.access.bounds, spectral.store.shape);
  };
  if (spectral.overlap) return std::nullopt;
  if (!std::ranges::all_of(spectral.store.stores, is_half)) {
    if (n <= longest_unmirrored_row || !spectral.folds.empty() || backend::sums_rows(spectral))
      return std::nullopt;
    spectral.store = with_mirror_images(spectral.store);
  }
  keep_to_half(spectral.store);
  return spectral;
}

Problem half_problem_of(const Spectral& spectral) {
  Problem problem = problem_of(spectral);
  problem.length /= 2;
  problem.loading.is_halved = true;
  problem.side_words += problem.operands - 1;  // A second operand is now as large as the first.
  if (spectral.inverse || spectral.middle) problem.sum_words *= 2;
  return problem;
}

}  // namespace cisoid::cuda
