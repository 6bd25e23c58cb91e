#include "backend/program.hpp"

#include <cstdlib>

#include "backend/reduction.hpp"

namespace cisoid::backend {

Extent extent(const Affine& index, const Shape& shape) {
  Extent range{index.offset, index.offset};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t reach = index.strides[axis] * (shape[axis] - 1);
    (reach < 0 ? range.low : range.high) += reach;
  }
  return range;
}

bool is_denser(const Program& program, int a, int b) {
  if (program.shape[a] == 1 || program.shape[b] == 1) return program.shape[a] > 1;
  int votes = 0;
  const auto vote = [&](const Access& access) {
    const std::int64_t along_a = std::abs(access.index.strides[a]);
    const std::int64_t along_b = std::abs(access.index.strides[b]);
    // An operand that is broadcast along either axis stays in cache, so it has no say.
    if (along_a != 0 && along_b != 0 && along_a != along_b) votes += along_a < along_b ? 1 : -1;
  };
  for (const Instruction& instruction : program.code) {
    if (instruction.opcode == Opcode::load) vote(instruction.access);
  }
  for (const Store& store : program.stores) vote(store.access);
  return votes > 0;
}

std::int64_t footprint_bytes(const Program& program) {
  std::size_t bytes =
      program.code.size() * sizeof(Instruction) + program.stores.size() * sizeof(Store);
  for_each_affine(program, [&](const Affine& index) {
    bytes += sizeof(Bound) + index.strides.size() * sizeof(std::int64_t);
  });
  return static_cast<std::int64_t>(sizeof(Program) + bytes);
}

DType wide_type(DType dtype) {
  if (is_inexact(dtype)) return is_complex(dtype) ? complex128 : float64;
  return is_unsigned(dtype) ? uint64 : int64;
}

}  // namespace cisoid::backend
