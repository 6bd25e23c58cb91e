#include "cpu/contiguous_access.hpp"

#include <algorithm>
#include <numeric>

namespace cisoid::cpu {
namespace {

using backend::Instruction;
using backend::no_value;
using backend::Opcode;

int64_t value_at(const backend::Affine& index, const int64_t* origin) {
  return std::inner_product(index.strides.begin(), index.strides.end(), origin, index.offset);
}

std::optional<ContiguousAccess> if_contiguous(const backend::Access& access, DType dtype,
                                              int64_t length, int axis) {
  if (access.extra != no_value || access.predicate != no_value ||
      access.index.strides.end()[axis] != 1 || access.alignment < part_bytes(dtype)) {
    return std::nullopt;
  }
  return ContiguousAccess{access, length, !is_complex(dtype)};
}

}  // namespace

bool ContiguousAccess::covers(const int64_t* origin, const Sweep& rows) const {
  return std::ranges::all_of(access.bounds, [&](const backend::Bound& bound) {
    const int64_t first = value_at(bound.index, origin);
    const int64_t along = (length - 1) * bound.index.strides.back();
    const int64_t down = rows.count == 1 ? 0 : (rows.count - 1) * bound.index.strides[rows.axis];
    const auto [low, high] =
        std::minmax({first, first + along, first + down, first + along + down});
    return low >= 0 && high < bound.size;
  });
}

int64_t ContiguousAccess::first_element(const int64_t* origin) const {
  return value_at(access.index, origin);
}

std::optional<ContiguousAccess> contiguous_load(const backend::Program& program, int axis) {
  if (program.code.size() != 1 || program.code[0].opcode != Opcode::load) return std::nullopt;
  return if_contiguous(program.code[0].access, program.code[0].dtype, program.shape.back(), axis);
}

std::optional<ContiguousAccess> contiguous_store(const backend::Program& program, int axis) {
  if (program.stores.size() != 1 || program.stores[0].is_sum) return std::nullopt;
  const Instruction& stored = program.code[program.stores[0].value];
  std::optional<ContiguousAccess> end =
      if_contiguous(program.stores[0].access, stored.dtype, program.shape.back(), axis);
  if (!end || stored.opcode == Opcode::input) return end;
  if (stored.opcode != Opcode::apply || stored.op != backend::Op::multiply) return std::nullopt;
  const Instruction& factor = program.code[stored.operands[1]];
  if (program.code[stored.operands[0]].opcode != Opcode::input || factor.opcode != Opcode::scalar ||
      is_complex(factor.dtype)) {
    return std::nullopt;
  }
  end->scale_slot = factor.slot;
  return end;
}

std::optional<FoldedLoad> folded_load(const backend::Program& program) {
  if (program.code.size() != 3) return std::nullopt;
  const Instruction& sum = program.code.back();
  const bool adds = sum.op == backend::Op::add;
  if (sum.opcode != Opcode::apply || is_complex(sum.dtype) ||
      !(adds || sum.op == backend::Op::subtract)) {
    return std::nullopt;
  }
  const int64_t n = program.shape.back();
  const int64_t evens = (n + 1) / 2;
  // Whether an operand loads every second element, at the points from `first` up to `end`.
  const auto is_part = [&](int operand, int64_t first, int64_t end, int64_t step) {
    const Instruction& part = program.code[sum.operands[operand]];
    backend::Bound bound = {{-first, Strides(program.shape.size())}, end - first};
    bound.index.strides.back() = 1;
    return part.opcode == Opcode::load && part.access.index.strides.back() == step &&
           part.access.bounds == std::vector{bound};
  };
  if (!is_part(0, 0, evens, 2) || !is_part(1, evens, n, -2)) return std::nullopt;
  backend::Access row = program.code[sum.operands[0]].access;
  backend::Access odd = program.code[sum.operands[1]].access;
  row.index.strides.back() = odd.index.strides.back() = 1;
  row.bounds.clear();
  const std::optional<ContiguousAccess> whole = if_contiguous(row, sum.dtype, n, -1);
  if (!whole || odd.index.strides != row.index.strides) return std::nullopt;
  return FoldedLoad{*whole, adds ? 1 : -1, odd.buffer, odd.index.offset - (2 * n - 1)};
}

std::optional<WeightedStore> weighted_store(const backend::Program& program) {
  if (program.stores.size() != 1 || program.stores[0].is_sum) return std::nullopt;
  const auto& [value, access, is_sum] = program.stores[0];
  const auto is = [](const Instruction& instruction, backend::Op op) {
    return instruction.opcode == Opcode::apply && instruction.op == op;
  };
  const Instruction& difference = program.code[value];
  const auto row = if_contiguous(access, difference.dtype, program.shape.back(), -1);
  if (!row || !access.bounds.empty() || !is(difference, backend::Op::subtract)) return std::nullopt;
  WeightedStore store = {*row, {}};
  for (const int part : {0, 1}) {
    const Instruction& product = program.code[difference.operands[part]];
    if (!is(product, backend::Op::multiply)) return std::nullopt;
    const Instruction& of_bin = program.code[product.operands[0]];
    const Instruction& weight = program.code[product.operands[1]];
    if (!is(of_bin, part == 0 ? backend::Op::real : backend::Op::imag) ||
        weight.opcode != Opcode::input)
      return std::nullopt;
    const Instruction& bin = program.code[of_bin.operands[0]];
    if (bin.opcode != Opcode::input || bin.slot != 0) return std::nullopt;
    store.slots[part] = weight.slot;
  }
  return store;
}

}  // namespace cisoid::cpu
