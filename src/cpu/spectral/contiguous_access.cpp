#include "cpu/spectral/contiguous_access.hpp"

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

bool ContiguousAccess::covers(const int64_t* origin) const {
  return std::ranges::all_of(access.bounds, [&](const backend::Bound& bound) {
    const int64_t first = value_at(bound.index, origin);
    const int64_t last = first + (length - 1) * bound.index.strides.back();
    return std::min(first, last) >= 0 && std::max(first, last) < bound.size;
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

}  // namespace cisoid::cpu
