#include "cpu/routine.hpp"

#include <algorithm>
#include <utility>

#include "cpu/kernels/arithmetic.hpp"
#include "cpu/memory.hpp"
#include "cpu/tile.hpp"

namespace cisoid::cpu {
namespace {

using backend::Instruction;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Value;

bool only_regroups_parts(const backend::Program& program, const Instruction& instruction) {
  if (instruction.opcode != Opcode::apply) return false;
  const bool takes_part = instruction.op == Op::real || instruction.op == Op::imag;
  return instruction.op == Op::make_complex ||
         (takes_part && is_complex(program.code[instruction.operands[0]].dtype));
}

std::vector<int> count_readers(const backend::Program& program) {
  std::vector<int> readers(program.code.size());
  const auto count = [&](Value value) { ++readers[value]; };
  for (const Instruction& instruction : program.code) for_each_operand(instruction, count);
  for_each_output(program, count);
  return readers;
}

}  // namespace

Routine::Routine(backend::Program program, int outer_axis, int inner_axis)
    : program_(std::move(program)), steps_(program_.code.size()) {
  const std::vector<Instruction>& code = program_.code;
  int widest_bytes = 1;
  for (std::size_t value = 0; value < code.size(); ++value) {
    const Instruction& instruction = code[value];
    Step& step = steps_[value];
    const auto type_of = [&](int operand) {
      return code[instruction.operands[instruction.operands[operand] == no_value ? 0 : operand]]
          .dtype;
    };
    step.move = load_kernel(instruction.dtype);
    if (instruction.opcode == Opcode::index) step.index = index_kernel(instruction.dtype);
    if (instruction.opcode == Opcode::cast) {
      step.compute = cast_kernel(instruction.dtype, type_of(0));
    }
    if (instruction.opcode == Opcode::apply) {
      step.compute = apply_kernel(instruction.op, type_of(0), type_of(1));
    }
    widest_bytes = std::max(widest_bytes, part_bytes(instruction.dtype));
  }
  for (const backend::Store& store : program_.stores) {
    store_moves_.push_back(store_kernel(code[store.value].dtype));
    cost_ += is_complex(code[store.value].dtype) ? 2 : 1;
  }
  // The extra lines keep the same point of different registers in different cache sets.
  register_bytes_ = block_points * widest_bytes + 3 * cache_line_bytes;
  classify(outer_axis, inner_axis);
  const std::vector<int> readers = count_readers(program_);
  fuse_arithmetic(readers);
  fuse_complex_products(readers);
  mark_spreads();
  allocate_registers();
  list_work();
}

void Routine::classify(int outer_axis, int inner_axis) {
  for (std::size_t value = 0; value < steps_.size(); ++value) {
    const Instruction& instruction = program_.code[value];
    Level level = instruction.opcode == Opcode::input ? Level::varying : Level::constant;
    const auto follow = [&](const backend::Affine& index) {
      for (int axis = 0; axis < std::ssize(index.strides); ++axis) {
        if (index.strides[axis] == 0 || program_.shape[axis] == 1) continue;
        const bool is_swept = axis == outer_axis || axis == inner_axis;
        level = std::max(level, is_swept ? Level::varying : Level::uniform);
      }
    };
    follow(instruction.access.index);
    for (const backend::Bound& bound : instruction.access.bounds) follow(bound.index);
    for_each_operand(instruction,
                     [&](Value operand) { level = std::max(level, steps_[operand].level); });
    steps_[value].level = level;
    if (level != Level::varying) continue;
    steps_[value].is_alias = only_regroups_parts(program_, instruction);
    if (steps_[value].is_alias) continue;
    const bool is_costly =
        instruction.opcode == Opcode::apply && backend::is_costly(instruction.op);
    cost_ += (is_costly ? 10 : 1) * (is_complex(instruction.dtype) ? 2 : 1);
  }
}

void Routine::fuse_arithmetic(const std::vector<int>& readers) {
  std::vector<Instruction>& code = program_.code;
  const auto is_scalar = [&](Value value) { return steps_[value].level != Level::varying; };

  for (std::size_t value = 0; value < code.size(); ++value) {
    Instruction& instruction = code[value];
    if (instruction.opcode != Opcode::apply || steps_[value].level != Level::varying) continue;
    Arithmetic arithmetic = {instruction.op, instruction.dtype};
    if (arithmetic_kernel(arithmetic) == nullptr) continue;
    const auto is_fusable = [&](Value operand) {
      return (instruction.op == Op::add || instruction.op == Op::subtract) &&
             steps_[operand].is_arithmetic && code[operand].op == Op::multiply &&
             readers[operand] == 1;
    };
    auto& [x, y, factor] = instruction.operands;
    arithmetic.is_reversed = is_scalar(x) || is_fusable(y);
    if (arithmetic.is_reversed) std::swap(x, y);
    arithmetic.is_y_scalar = is_scalar(y);
    if (is_fusable(x)) {
      const Instruction product = absorb(x);
      x = product.operands[0];
      factor = product.operands[1];
      arithmetic.factor =
          is_scalar(factor) ? Arithmetic::Factor::scalar : Arithmetic::Factor::varying;
    }
    steps_[value].compute = arithmetic_kernel(arithmetic);
    steps_[value].is_arithmetic = true;
  }
}

// As in a correlation, x * (conj(y) * scale).
void Routine::fuse_complex_products(const std::vector<int>& readers) {
  std::vector<Instruction>& code = program_.code;
  const auto is_varying = [&](Value value) {
    return steps_[value].level == Level::varying && is_complex(code[value].dtype);
  };
  const auto applies = [&](Value value, Op op) {
    return is_varying(value) && code[value].opcode == Opcode::apply && code[value].op == op;
  };
  const auto conjugates = [&](Value value) {
    return applies(value, Op::conj) && readers[value] == 1;
  };
  const auto scales = [&](Value value) {
    if (!applies(value, Op::multiply) || readers[value] != 1) return false;
    const Value factor = code[value].operands[1];
    return steps_[factor].level != Level::varying && !is_complex(code[factor].dtype);
  };

  for (Value value = 0; value < std::ssize(code); ++value) {
    auto& [x, y, factor] = code[value].operands;
    if (!applies(value, Op::multiply) || !is_varying(x) || !is_varying(y)) continue;
    if (!conjugates(y) && !scales(y)) {
      if (!conjugates(x) && !scales(x)) continue;
      std::swap(x, y);
    }
    if (scales(y)) {
      const Instruction scaled = absorb(y);
      y = scaled.operands[0];
      factor = scaled.operands[1];
    }
    const bool is_conjugated = conjugates(y);
    if (is_conjugated) y = absorb(y).operands[0];
    steps_[value].compute = product_kernel(code[value].dtype, is_conjugated, factor != no_value);
    steps_[value].is_arithmetic = true;
  }
}

// Takes an instruction out. A constant that nothing reads takes its place.
Instruction Routine::absorb(Value value) {
  steps_[value] = {.move = load_kernel(Instruction().dtype)};
  return std::exchange(program_.code[value], {});
}

void Routine::mark_spreads() {
  const auto spread = [&](Value value) { steps_[value].is_spread = true; };
  for (std::size_t value = 0; value < steps_.size(); ++value) {
    if (steps_[value].level == Level::varying && !steps_[value].is_arithmetic) {
      for_each_operand(program_.code[value], spread);
    }
  }
  for_each_output(program_, spread);
}

void Routine::allocate_registers() {
  const Value end = static_cast<Value>(steps_.size());
  std::vector<Value> last_reader(end, no_value);
  for (Value value = 0; value < end; ++value) {
    for_each_operand(program_.code[value], [&](Value operand) { last_reader[operand] = value; });
  }
  for_each_output(program_, [&](Value value) { last_reader[value] = end; });
  // An alias keeps its operands alive.
  for (Value value = end; value-- > 0;) {
    if (!steps_[value].is_alias) continue;
    for_each_operand(program_.code[value], [&](Value operand) {
      last_reader[operand] = std::max(last_reader[operand], last_reader[value]);
    });
  }

  std::vector<int> idle;
  const auto release_operands = [&](Value value) {
    for (Value earlier = 0; earlier < value; ++earlier) {
      if (last_reader[earlier] != value || steps_[earlier].level == Level::constant) continue;
      for (const int number : steps_[earlier].registers) {
        if (number >= 0) idle.push_back(number);
      }
    }
  };
  for (Value value = 0; value < end; ++value) {
    const Instruction& instruction = program_.code[value];
    if (instruction.opcode == Opcode::input) continue;
    Step& step = steps_[value];
    // Writing over an operand keeps fewer registers in the cache.
    if (step.is_arithmetic) release_operands(value);
    for (int part = 0; !step.is_alias && part < (is_complex(instruction.dtype) ? 2 : 1); ++part) {
      // A constant keeps its registers from block to block.
      if (idle.empty() || step.level == Level::constant) idle.push_back(register_count_++);
      step.registers[part] = idle.back();
      idle.pop_back();
    }
    if (!step.is_arithmetic) release_operands(value);
  }
}

// Each block pushes the instructions out of the cache, so a kernel is called from its step alone.
void Routine::list_work() {
  for (Value value = 0; value < std::ssize(steps_); ++value) {
    Step& step = steps_[value];
    (step.level == Level::constant ? constants_ : recurring_).push_back(value);
    step.operands = program_.code[value].operands;
    std::ranges::replace(step.operands, no_value, Value{step.operands[0]});
    if (step.is_alias) step.compute = nullptr;
  }
}

int64_t Routine::footprint_bytes() const {
  return backend::footprint_bytes(program_) +
         std::ssize(steps_) * int64_t{sizeof(Step) + sizeof(Value)};
}

}  // namespace cisoid::cpu
