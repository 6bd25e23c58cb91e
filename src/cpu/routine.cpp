#include "cpu/routine.hpp"

#include <algorithm>
#include <utility>

#include "backend/rewrite.hpp"
#include "cpu/kernels/arithmetic.hpp"
#include "cpu/linear.hpp"
#include "cpu/memory.hpp"
#include "cpu/tile.hpp"

namespace cisoid::cpu {
namespace {

using backend::Instruction;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Value;

bool only_renames(const backend::Program& program, const Instruction& instruction) {
  if (instruction.opcode == Opcode::cast) {
    const DType from = program.code[instruction.operands[0]].dtype;
    return is_integer(from) && is_integer(instruction.dtype) &&
           itemsize(from) == itemsize(instruction.dtype);
  }
  if (instruction.opcode != Opcode::apply) return false;
  const bool takes_part = instruction.op == Op::real || instruction.op == Op::imag;
  return instruction.op == Op::make_complex ||
         (takes_part && is_complex(program.code[instruction.operands[0]].dtype));
}

// These kernels, like those of arithmetic.hpp, read each point before they write it.
bool is_complex_arithmetic(const Instruction& instruction) {
  const Op op = instruction.op;
  return instruction.opcode == Opcode::apply && is_complex(instruction.dtype) &&
         (op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::conj);
}

// A number in the unit of threads_for is a float.
double cost_of(const Instruction& instruction) {
  const Op op = instruction.opcode == Opcode::apply ? instruction.op : Op::add;
  const bool divides = op == Op::floor_divide || op == Op::remainder || op == Op::hypot;
  return (op == Op::power                     ? 12
          : backend::is_costly(op) || divides ? 4
                                              : 1) *
         std::max(itemsize(instruction.dtype) / 4.0, 0.5);
}

// Whether one truth holds wherever another does.
bool follows_from(const backend::Program& program, Value truth, Value premise) {
  if (premise == no_value || premise == truth) return premise == truth;
  const Instruction& both = program.code[premise];
  return both.opcode == Opcode::apply && both.op == Op::bitwise_and &&
         (follows_from(program, truth, both.operands[0]) ||
          follows_from(program, truth, both.operands[1]));
}

// A gather of a gather is set to zero where the outer index is out of range, which its load has
// done.
backend::Program without_needless_zeroing(backend::Program program) {
  std::vector<Value> same(program.code.size());
  const auto replace = [&](Value& value) { value = same[value]; };
  for (Value value = 0; value < std::ssize(same); ++value) {
    Instruction& instruction = program.code[value];
    for_each_operand(instruction, replace);
    const auto [condition, inside, outside] = instruction.operands;
    const bool is_needless =
        instruction.opcode == Opcode::apply && instruction.op == Op::where &&
        program.code[outside].opcode == Opcode::zero &&
        follows_from(program, condition, program.code[inside].access.predicate);
    same[value] = is_needless ? inside : value;
  }
  for_each_output(program, replace);
  return backend::without_dead_code(std::move(program));
}

std::vector<int> count_readers(const backend::Program& program) {
  std::vector<int> readers(program.code.size());
  const auto count = [&](Value value) { ++readers[value]; };
  for (const Instruction& instruction : program.code) for_each_operand(instruction, count);
  for_each_output(program, count);
  return readers;
}

}  // namespace

Routine::Routine(backend::Program program, int outer_axis, int inner_axis, int64_t row_block_points)
    : program_(without_needless_zeroing(std::move(program))),
      steps_(program_.code.size()),
      row_block_points_(row_block_points) {
  const std::vector<Instruction>& code = program_.code;
  for (std::size_t value = 0; value < code.size(); ++value) {
    const Instruction& instruction = code[value];
    Step& step = steps_[value];
    const auto type_of = [&](int operand) {
      return code[instruction.operands[instruction.operands[operand] == no_value ? 0 : operand]]
          .dtype;
    };
    step.element = element_of(instruction.dtype);
    step.move = load_kernel(instruction.dtype);
    if (instruction.opcode == Opcode::index) step.index = index_kernel(instruction.dtype);
    if (instruction.opcode == Opcode::cast) {
      step.compute = cast_kernel(instruction.dtype, type_of(0));
    }
    if (instruction.opcode == Opcode::apply) {
      step.compute = apply_kernel(instruction.op, type_of(0), type_of(1));
    }
  }
  for (const backend::Store& store : program_.stores) {
    store_moves_.push_back(store_kernel(code[store.value].dtype));
    cost_ += itemsize(code[store.value].dtype) / 4.0;
  }
  classify(outer_axis, inner_axis);
  const std::vector<int> readers = count_readers(program_);
  fuse_arithmetic(readers);
  fuse_complex_products(readers);
  mark_linear();
  find_copy();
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
    steps_[value].is_alias = only_renames(program_, instruction);
    if (steps_[value].is_alias) continue;
    cost_ += cost_of(instruction);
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

// As in a correlation, x * (conj(y) * scale), and in a filter bank, x * tap + y.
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
  const auto weights = [&](Value value) {
    if (!applies(value, Op::multiply) || readers[value] != 1) return false;
    const auto [z, weight, none] = code[value].operands;
    return is_varying(z) && steps_[weight].level == Level::varying && !is_varying(weight);
  };

  for (Value value = 0; value < std::ssize(code); ++value) {
    auto& [x, y, factor] = code[value].operands;
    if (applies(value, Op::add) && is_varying(x) && is_varying(y) && (weights(x) || weights(y))) {
      if (weights(y)) std::swap(x, y);
      const Instruction term = absorb(x);
      x = term.operands[0];
      factor = term.operands[1];
      steps_[value].compute = weighted_sum_kernel(code[value].dtype);
      steps_[value].is_arithmetic = true;
    }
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

void Routine::mark_linear() {
  const std::vector<Instruction>& code = program_.code;
  std::vector<bool> can_follow(code.size());
  for (std::size_t value = 0; value < code.size(); ++value) {
    const Instruction& instruction = code[value];
    int operands = 0;
    int followed = 0;
    for_each_operand(instruction, [&](Value operand) {
      ++operands;
      followed += can_follow[operand] ? 1 : 0;
    });
    if (steps_[value].level != Level::varying) {
      can_follow[value] = may_be_linear(instruction.dtype);
    } else if (followed == operands) {
      can_follow[value] = may_be_linear(instruction);
      steps_[value].has_linear_access = instruction.opcode == Opcode::load && operands > 0;
    }
  }
  std::vector<bool> is_wanted(code.size());
  for (auto value = static_cast<Value>(code.size()); value-- > 0;) {
    Step& step = steps_[value];
    if (is_wanted[value]) linear_.push_back(value);
    step.is_linear = is_wanted[value] && step.level == Level::varying;
    if (step.is_linear && !std::exchange(step.is_alias, false)) cost_ -= cost_of(code[value]);
    if (step.is_linear || step.has_linear_access) {
      for_each_operand(code[value], [&](Value operand) { is_wanted[operand] = true; });
    }
  }
  std::ranges::reverse(linear_);
}

// What is only copied need not be taken apart, even if it is complex.
void Routine::find_copy() {
  if (program_.stores.size() != 1 || program_.result != no_value) return;
  const auto& [value, access, is_sum] = program_.stores[0];
  const Instruction& source = program_.code[value];
  Step& step = steps_[value];
  if (value + 1 != std::ssize(steps_) || step.level != Level::varying || access.extra != no_value ||
      access.predicate != no_value) {
    return;
  }
  if (step.compute != nullptr && !step.is_alias) stored_at_once_ = value;
  if (source.opcode != Opcode::load) return;
  step.element = {itemsize(source.dtype), 1};
  step.move = whole_move_kernel(source.dtype, false);
  store_moves_[0] = whole_move_kernel(source.dtype, true);
  is_copy_ = step.has_linear_access ||
             (source.access.extra == no_value && source.access.predicate == no_value);
}

void Routine::mark_spreads() {
  for (std::size_t value = 0; value < steps_.size(); ++value) {
    const Step& step = steps_[value];
    if (step.level != Level::varying || step.is_arithmetic) continue;
    for_each_operand(program_.code[value], [&](Value operand) {
      steps_[operand].is_spread = true;
      steps_[operand].is_read |= !step.is_linear && !step.has_linear_access;
    });
  }
  for_each_output(program_,
                  [&](Value value) { steps_[value].is_spread = steps_[value].is_read = true; });
}

void Routine::allocate_registers() {
  int widest_bytes = 1;
  for (const Step& step : steps_) widest_bytes = std::max(widest_bytes, step.element.part_bytes);
  // The extra lines keep the same point of different registers in different cache sets.
  register_bytes_ = row_block_points_ * widest_bytes + 3 * cache_line_bytes;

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
      if (last_reader[earlier] != value || steps_[earlier].level != Level::varying) continue;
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
    const bool overwrites = step.is_arithmetic || is_complex_arithmetic(instruction);
    if (overwrites) release_operands(value);
    for (int part = 0; !step.is_alias && part < step.element.parts; ++part) {
      // Scalars are computed before the rest, so they share no register.
      if (idle.empty() || step.level != Level::varying) idle.push_back(register_count_++);
      step.registers[part] = idle.back();
      idle.pop_back();
    }
    if (!overwrites) release_operands(value);
  }
}

// Each block pushes the instructions out of the cache, so a kernel is called from its step alone.
void Routine::list_work() {
  for (Value value = 0; value < std::ssize(steps_); ++value) {
    Step& step = steps_[value];
    (step.level == Level::constant  ? constants_
     : step.level == Level::uniform ? uniforms_
                                    : varying_)
        .push_back(value);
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
