#include "backend/rewrite.hpp"

#include <numeric>
#include <ranges>
#include <utility>

namespace cisoid::backend {

Access dense_access(int buffer, const Shape& shape, std::span<const int> order) {
  Access access{buffer, 16, {0, Strides(shape.size())}};
  std::int64_t stride = 1;
  for (const int axis : order | std::views::reverse) {
    access.index.strides[axis] = shape[axis] > 1 ? stride : 0;
    stride *= shape[axis];
  }
  return access;
}

Program loading(const Shape& shape, DType dtype, const Access& access) {
  return {shape, {{.opcode = Opcode::load, .dtype = dtype, .access = access}}, 0};
}

Program storing(const Shape& shape, DType dtype, const Access& access) {
  return {shape, {{Opcode::input, dtype}}, no_value, {{0, access}}};
}

Value append(Program& program, const Instruction& instruction) {
  program.code.push_back(instruction);
  return static_cast<Value>(program.code.size()) - 1;
}

Program without_dead_code(Program program) {
  std::vector<bool> is_live(program.code.size());
  const auto keep = [&](Value value) { is_live[value] = true; };
  for_each_output(program, keep);
  for (std::size_t value = is_live.size(); value-- > 0;) {
    if (is_live[value]) for_each_operand(program.code[value], keep);
  }
  std::vector<Value> moved;
  const auto renumber = [&](Value& value) { value = moved[value]; };
  for (Instruction& instruction : std::exchange(program.code, {})) {
    if (is_live[moved.size()]) for_each_operand(instruction, renumber);
    moved.push_back(is_live[moved.size()] ? append(program, instruction) : no_value);
  }
  for_each_output(program, renumber);
  return program;
}

Program with_squared_parts(Program program) {
  std::vector<Value> moved;
  const auto renumber = [&](Value& value) { value = moved[value]; };
  const auto is = [](const Instruction& instruction, Op op) {
    return instruction.opcode == Opcode::apply && instruction.op == op;
  };
  for (Instruction& instruction : std::exchange(program.code, {})) {
    for_each_operand(instruction, renumber);
    const auto apply = [&](Op op, Value a, Value b = no_value) {
      return append(program, {Opcode::apply, instruction.dtype, op, {a, b, no_value}});
    };
    const auto [a, b, c] = instruction.operands;
    const bool squares_abs =
        is(instruction, Op::multiply) && a == b && is(program.code[a], Op::abs);
    const Value z = squares_abs ? program.code[a].operands[0] : no_value;
    if (z == no_value || !is_complex(program.code[z].dtype)) {
      moved.push_back(append(program, instruction));
      continue;
    }
    const Value re = apply(Op::real, z);
    const Value im = apply(Op::imag, z);
    const Value re_squared = apply(Op::multiply, re, re);
    moved.push_back(apply(Op::add, re_squared, apply(Op::multiply, im, im)));
  }
  for_each_output(program, renumber);
  return without_dead_code(std::move(program));
}

std::vector<int> axes_of(const Shape& shape, bool swapped) {
  std::vector<int> axes(shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  if (swapped) std::swap(axes.back(), axes[axes.size() - 2]);
  return axes;
}

void permute_axes(Program& program, std::span<const int> order) {
  const auto permute = [&](Shape& values) {
    const Shape old = values;
    for (std::size_t k = 0; k < order.size(); ++k) values[k] = old[order[k]];
  };
  permute(program.shape);
  for_each_affine(program, [&](Affine& index) { permute(index.strides); });
}

void split_last_axis(Program& program, int position, Digit across, Digit along) {
  for_each_affine(program, [&](Affine& index) {
    const std::int64_t stride = index.strides.back();
    index.strides.back() = stride * along.step;
    index.strides.insert(index.strides.begin() + position, stride * across.step);
  });
  program.shape.back() = along.length;
  program.shape.insert(program.shape.begin() + position, across.length);
}

void extend_axis(Program& program, int axis, std::int64_t length) {
  Bound old_points{{0, Strides(program.shape.size())}, program.shape[axis]};
  old_points.index.strides[axis] = 1;
  program.shape[axis] = length;
  for_each_access(program, [&](Access& access, DType) { access.bounds.push_back(old_points); });
  if (program.result == no_value) return;
  const DType dtype = program.code[program.result].dtype;
  const Value inside =
      append(program, {.opcode = Opcode::inside, .access = {.bounds = {old_points}}});
  const Value zero = append(program, {Opcode::zero, dtype});
  program.result =
      append(program, {Opcode::apply, dtype, Op::where, {inside, program.result, zero}});
}

void load_input(Program& program, int slot, const Access& access) {
  for (Instruction& instruction : program.code) {
    if (instruction.opcode != Opcode::input || instruction.slot < slot) continue;
    if (instruction.slot == slot) {
      instruction = {.opcode = Opcode::load, .dtype = instruction.dtype, .access = access};
    } else {
      --instruction.slot;
    }
  }
}

void store_result(Program& program, DType dtype, const Access& access) {
  const Value value = append(
      program,
      {.opcode = Opcode::cast, .dtype = dtype, .operands = {program.result, no_value, no_value}});
  program.stores.push_back({value, access});
  program.result = no_value;
}

Program chained(Program first, const Program& second) {
  std::vector<Value> moved;
  const auto renumber = [&](Value& value) { value = value == no_value ? no_value : moved[value]; };
  const auto renumber_access = [&](Access& access) {
    renumber(access.extra);
    renumber(access.predicate);
  };
  for (Instruction instruction : second.code) {
    for (Value& operand : instruction.operands) renumber(operand);
    renumber_access(instruction.access);
    moved.push_back(instruction.opcode == Opcode::input ? first.result
                                                        : append(first, instruction));
  }
  for (Store store : second.stores) {
    renumber(store.value);
    renumber_access(store.access);
    first.stores.push_back(std::move(store));
  }
  renumber(first.result = second.result);
  return first;
}

}  // namespace cisoid::backend
