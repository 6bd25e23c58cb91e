#include <fmt/format.h>

#include <algorithm>

#include "cpu/evaluator.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

// An axis other than `inner` along which a load is contiguous while it strides along `inner`.
int transposed_axis(const backend::Program& program, int inner) {
  for (const backend::Instruction& instruction : program.code) {
    if (instruction.opcode != backend::Opcode::load) continue;
    const Strides& strides = instruction.access.index.strides;
    if (std::abs(strides[inner]) <= 1) continue;
    for (int axis = 0; axis < std::ssize(strides); ++axis) {
      if (std::abs(strides[axis]) == 1 && program.shape[axis] > 1) return axis;
    }
  }
  return no_axis;
}

// The outer and the inner sweep of a whole block.
std::pair<Sweep, Sweep> choose_sweeps(const backend::Program& program) {
  const Shape& shape = program.shape;
  const int last = static_cast<int>(shape.size()) - 1;
  constexpr int64_t short_axis = 8;
  constexpr int64_t square_side = 32;
  const int inner = shape[last] >= short_axis ? last : choose_axis(program, 0, last + 1, max_lanes);
  int outer = inner == last ? transposed_axis(program, inner) : last;
  int64_t width = block_points;
  if (outer == no_axis) {
    outer = choose_axis(program, 0, last, short_axis);
  } else {
    width = block_points / std::min(shape[outer], square_side) / max_lanes * max_lanes;
  }
  const Sweep across = {inner, std::min(shape[inner], width)};
  return {rows_of_block(shape, outer, across), across};
}

// Whether an instruction treats the two parts of contiguous complex numbers alike.
bool is_partwise(const backend::Program& program, const backend::Instruction& instruction) {
  using backend::Op;
  using backend::Opcode;
  if (!is_complex(instruction.dtype)) return instruction.opcode == Opcode::scalar;
  if (instruction.opcode != Opcode::apply) return instruction.opcode == Opcode::load;
  const Op op = instruction.op;
  if (op == Op::multiply || op == Op::divide)
    return !is_complex(program.code[instruction.operands[1]].dtype);
  return op == Op::add || op == Op::subtract || op == Op::negative;
}

// Such a program runs on twice as many real numbers, which need not be taken apart.
backend::Program on_real_numbers_if_partwise(backend::Program program) {
  bool is_eligible =
      std::ranges::all_of(program.code, [&](const auto& one) { return is_partwise(program, one); });
  for_each_access(program, [&](const backend::Access& access, DType dtype) {
    is_eligible &= is_complex(dtype) && access.index.strides.back() == 1 && access.bounds.empty() &&
                   access.extra == backend::no_value && access.predicate == backend::no_value;
  });
  if (!is_eligible) return program;
  program.shape.back() *= 2;
  for (backend::Instruction& instruction : program.code)
    instruction.dtype = core::real_type(instruction.dtype);
  backend::for_each_affine(program, [](backend::Affine& index) {
    index.offset *= 2;
    for (std::size_t axis = 0; axis + 1 < index.strides.size(); ++axis) index.strides[axis] *= 2;
  });
  return program;
}

constexpr int64_t blocks_in_task = 4;
constexpr int64_t blocks_in_copy = 16;

// A short program spends much of its time between blocks, so its blocks are as long as the
// first-level cache allows. Dense real operands and a real result stay in memory, and take none of
// it.
int64_t row_block_points(const backend::Program& program, const Sweep& inner) {
  using backend::Opcode;
  if (inner.count < block_points) return block_points;
  int64_t bytes = 0;
  for (const backend::Instruction& instruction : program.code) {
    const bool is_dense =
        instruction.opcode == Opcode::load && instruction.access.index.strides[inner.axis] == 1;
    const bool stays =
        !is_complex(instruction.dtype) && (is_dense || &instruction == &program.code.back());
    bytes += stays ? 0 : itemsize(instruction.dtype);
  }
  constexpr int64_t cache_bytes = 16 << 10;
  return block_points *
         std::clamp<int64_t>(cache_bytes / (std::max<int64_t>(bytes, 1) * block_points), 1,
                             blocks_in_task);
}

// A task is several blocks, one after the other.
std::pair<Sweep, Sweep> sweeps_of_task(const Shape& shape, std::pair<Sweep, Sweep> block,
                                       int64_t blocks) {
  auto& [outer, inner] = block;
  Sweep& longer = inner.count == block_points ? inner : outer;
  if (longer.count > 1) longer.count = std::min(longer.count * blocks, shape[longer.axis]);
  return block;
}

class MapPass final : public backend::Executable {
 public:
  MapPass(const backend::Program& program, const std::pair<Sweep, Sweep>& sweeps)
      : block_(sweeps),
        routine_(program, sweeps.first.count == 1 ? no_axis : sweeps.first.axis, sweeps.second.axis,
                 row_block_points(program, sweeps.second)),
        task_(sweeps_of_task(program.shape, sweeps,
                             routine_.is_copy() ? blocks_in_copy : blocks_in_task)),
        grid_(program.shape, 0, std::ssize(program.shape), task_.first, task_.second) {}

  void run(const backend::Bindings& bindings) const override {
    struct Worker {
      Evaluator evaluator;
      std::vector<int64_t> origin;
    };
    const Shape& shape = routine_.program().shape;
    Team<Worker> team(threads_for(routine_.cost() * core::element_count(shape)), [this, &bindings] {
      return Worker{{routine_, bindings}, std::vector<int64_t>(routine_.program().shape.size())};
    });
    team.for_each(grid_.cells(), [&](Worker& worker, int64_t cell) {
      grid_.locate(cell, worker.origin);
      worker.evaluator.run({worker.origin.data(), clipped(task_.first, shape, worker.origin),
                            clipped(task_.second, shape, worker.origin)},
                           {});
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, blocks of {} x {}", vector_set(), block_.first.count,
                        block_.second.count)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override { return routine_.footprint_bytes(); }

 private:
  std::pair<Sweep, Sweep> block_;
  Routine routine_;
  std::pair<Sweep, Sweep> task_;
  Grid grid_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Map& map) {
  const backend::Program program = on_real_numbers_if_partwise(map.program);
  return std::make_unique<MapPass>(program, choose_sweeps(program));
}

}  // namespace cisoid::cpu
