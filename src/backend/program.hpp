// The element-wise work inside a primitive: straight-line code, run once at each point of a shape.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "backend/op.hpp"
#include "cisoid/array.hpp"

namespace cisoid::backend {

// An instruction's position in its program.
using Value = int;
inline constexpr Value no_value = -1;

// offset + sum(strides[k] * point[k]), with one stride for each axis of the program's shape.
struct Affine {
  std::int64_t offset = 0;
  Strides strides{};

  bool operator==(const Affine&) const = default;
};

// Holds where 0 <= index < size.
struct Bound {
  Affine index;
  std::int64_t size = 0;

  bool operator==(const Bound&) const = default;
};

// Where a load or a store goes: element `index + extra` of a buffer, which may be negative. It
// touches memory only where all the bounds and the predicate hold. Elsewhere a load gives zero.
struct Access {
  int buffer = -1;
  int alignment = 0;  // Of the buffer's address, in bytes: 1 to 16, maybe less than an element's.
  Affine index{};
  Value extra = no_value;  // int64
  std::vector<Bound> bounds{};
  Value predicate = no_value;  // bool

  bool operator==(const Access&) const = default;
};

enum class Opcode : std::uint8_t {
  input,   // Value number `slot` of those that the primitive hands to the program.
  scalar,  // Bindings::scalars[slot].
  zero,    // Zero of the instruction's type.
  index,   // access.index, as int32 or int64.
  inside,  // Whether all of access.bounds hold.
  load,    // The element at `access`.
  cast,    // math::cast of operands[0]. Never from complex to real, except to bool.
  apply,   // `op` on the operands.
};

struct Instruction {
  Opcode opcode = Opcode::zero;
  DType dtype = bool_;
  Op op = Op::add;
  std::array<Value, 3> operands = {no_value, no_value, no_value};
  int slot = 0;
  Access access{};

  bool operator==(const Instruction&) const = default;
};

// The buffer's type is the value's.
struct Store {
  Value value = no_value;
  Access access;
  // Stores the sum of the values along the first axis, on which the access does not move. Only a
  // Spectral's store may, and its value is then of a wide_type.
  bool is_sum = false;
};

// A point's loads come before its stores, and no point reads or writes what another writes.
struct Program {
  Shape shape;  // At least one axis, and none of length 0.
  std::vector<Instruction> code{};
  Value result = no_value;  // Handed back to the primitive, by a program that feeds one.
  std::vector<Store> stores{};
};

// Calls visit(Value&) on each value that an instruction, which may be const, reads.
template <typename AnyInstruction, typename Visit>
void for_each_operand(AnyInstruction& instruction, const Visit& visit) {
  for (auto& operand : instruction.operands) {
    if (operand != no_value) visit(operand);
  }
  if (instruction.access.extra != no_value) visit(instruction.access.extra);
  if (instruction.access.predicate != no_value) visit(instruction.access.predicate);
}

// The same for the values that the stores and the primitive read.
template <typename AnyProgram, typename Visit>
void for_each_output(AnyProgram& program, const Visit& visit) {
  if (program.result != no_value) visit(program.result);
  for (auto& store : program.stores) {
    visit(store.value);
    if (store.access.extra != no_value) visit(store.access.extra);
    if (store.access.predicate != no_value) visit(store.access.predicate);
  }
}

// Calls visit(Affine&) on each one in a program, which may be const.
template <typename AnyProgram, typename Visit>
void for_each_affine(AnyProgram& program, const Visit& visit) {
  const auto visit_access = [&](auto& access) {
    if (!access.index.strides.empty()) visit(access.index);
    for (auto& bound : access.bounds) visit(bound.index);
  };
  for (auto& instruction : program.code) visit_access(instruction.access);
  for (auto& store : program.stores) visit_access(store.access);
}

// Calls visit(Access&, DType) on each load and store of a program, which may be const.
template <typename AnyProgram, typename Visit>
void for_each_access(AnyProgram& program, const Visit& visit) {
  for (auto& instruction : program.code) {
    if (instruction.opcode == Opcode::load) visit(instruction.access, instruction.dtype);
  }
  for (auto& store : program.stores) visit(store.access, program.code[store.value].dtype);
}

// The least and the greatest value of an affine index over a shape.
struct Extent {
  std::int64_t low;
  std::int64_t high;
};
Extent extent(const Affine& index, const Shape& shape);

// Whether the program's loads and stores are closer to contiguous along axis `a` than along axis
// `b`.
bool is_denser(const Program& program, int a, int b);

// An upper estimate of the memory that the program itself takes, for bounding caches.
std::int64_t footprint_bytes(const Program& program);

}  // namespace cisoid::backend
