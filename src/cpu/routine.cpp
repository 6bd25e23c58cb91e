#include "cpu/routine.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cisoid::cpu {
namespace {

using backend::Access;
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

// A gather that moves a whole block by one distance is a plain load from another address.
void make_affine(Transfer& transfer) {
  if (transfer.predicate != nullptr && *transfer.predicate == std::byte{0}) return;
  if (transfer.extra != nullptr) {
    transfer.buffer += *reinterpret_cast<const int64_t*>(transfer.extra) * itemsize(transfer.dtype);
  }
  transfer.extra = transfer.predicate = nullptr;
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
    widest_bytes = std::max(widest_bytes, plane_itemsize(instruction.dtype));
  }
  for (const backend::Store& store : program_.stores) {
    store_moves_.push_back(store_kernel(code[store.value].dtype));
    cost_ += is_complex(code[store.value].dtype) ? 2 : 1;
  }
  // The extra lines keep the same point of different registers in different cache sets.
  register_bytes_ = block_points * widest_bytes + 3 * cache_line_bytes;
  classify(outer_axis, inner_axis);
  allocate_registers();
}

void Routine::classify(int outer_axis, int inner_axis) {
  const auto spread = [&](Value value) { steps_[value].is_spread = true; };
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
    for_each_operand(instruction, spread);
    steps_[value].is_alias = only_regroups_parts(program_, instruction);
    if (steps_[value].is_alias) continue;
    const bool is_costly =
        instruction.opcode == Opcode::apply && backend::is_costly(instruction.op);
    cost_ += (is_costly ? 10 : 1) * (is_complex(instruction.dtype) ? 2 : 1);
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
  for (Value value = 0; value < end; ++value) {
    const Instruction& instruction = program_.code[value];
    if (instruction.opcode == Opcode::input) continue;
    // A constant keeps its registers from block to block.
    Step& step = steps_[value];
    for (int part = 0; !step.is_alias && part < (is_complex(instruction.dtype) ? 2 : 1); ++part) {
      if (idle.empty() || step.level == Level::constant) idle.push_back(register_count_++);
      step.registers[part] = idle.back();
      idle.pop_back();
    }
    for (Value earlier = 0; earlier < value; ++earlier) {
      if (last_reader[earlier] != value || steps_[earlier].level == Level::constant) continue;
      for (const int number : steps_[earlier].registers) {
        if (number >= 0) idle.push_back(number);
      }
    }
  }
}

int64_t Routine::footprint_bytes() const {
  return backend::footprint_bytes(program_) + std::ssize(steps_) * int64_t{sizeof(Step)};
}

Evaluator::Evaluator(const Routine& routine, const backend::Bindings& bindings)
    : routine_(&routine),
      bindings_(&bindings),
      registers_(routine.register_count_ * routine.register_bytes_),
      values_(routine.steps_.size()) {}

Planes Evaluator::run_block(const Tile& tile, std::span<const Planes> inputs) {
  run_window({tile, 0, 0, tile.outer.count, tile.inner.count, tile.pitch}, inputs, 0, {});
  const Value result = routine_->program_.result;
  return result == no_value ? Planes{} : values_[result];
}

void Evaluator::run(const Tile& tile, std::span<const Planes> inputs, Planes result) {
  const int64_t rows_at_once = std::max<int64_t>(block_points / tile.pitch, 1);
  for (int64_t row = 0; row < tile.outer.count; row += rows_at_once) {
    const int64_t rows = std::min(rows_at_once, tile.outer.count - row);
    for (int64_t first = 0; first < tile.inner.count; first += block_points) {
      const Window window = {tile,
                             row,
                             first,
                             rows,
                             std::min(block_points, tile.inner.count - first),
                             std::min(block_points, tile.pitch - first)};
      run_window(window, inputs, row * tile.pitch + first, result);
    }
  }
}

void Evaluator::run_window(const Window& window, std::span<const Planes> inputs, int64_t offset,
                           Planes result) {
  const backend::Program& program = routine_->program_;
  const int64_t size = window.size();
  const int result_bytes = result.re == nullptr ? 0 : plane_itemsize(result_dtype(program));
  result = result.after_bytes(offset * result_bytes);

  for (Value value = 0; value < std::ssize(values_); ++value) {
    const Instruction& instruction = program.code[value];
    const Routine::Level level = routine_->steps_[value].level;
    if (instruction.opcode == Opcode::input) {
      values_[value] =
          inputs[instruction.slot].after_bytes(offset * plane_itemsize(instruction.dtype));
    } else if (level == Routine::Level::varying) {
      const bool is_direct = value == program.result && result.re != nullptr && size % granule == 0;
      values_[value] = compute(value, window, is_direct ? result : registers_of(value));
    } else if (level == Routine::Level::uniform || size > constants_size_) {
      compute_once(value, window);
    }
  }
  constants_size_ = std::max(constants_size_, size);

  if (result.re != nullptr && values_[program.result].re != result.re) {
    const Planes computed = values_[program.result];
    std::memcpy(result.re, computed.re, size * result_bytes);
    if (is_complex(result_dtype(program))) std::memcpy(result.im, computed.im, size * result_bytes);
  }
  for (std::size_t k = 0; k < program.stores.size(); ++k) {
    const auto& [value, access, is_sum] = program.stores[k];
    store(transfer_of(access, program.code[value].dtype, routine_->store_moves_[k]), window,
          values_[value]);
  }
}

Planes Evaluator::compute(Value value, const Window& window, Planes to) {
  const backend::Program& program = routine_->program_;
  const Instruction& instruction = program.code[value];
  const Routine::Step& step = routine_->steps_[value];
  switch (instruction.opcode) {
    case Opcode::input: break;
    case Opcode::zero:
    case Opcode::scalar: {
      backend::ScalarBytes scalar;
      if (instruction.opcode == Opcode::scalar) scalar = bindings_->scalars[instruction.slot];
      step.move(to, scalar.bytes.data(), {1, 1, 1, 0, 0});
      break;
    }
    case Opcode::index: {
      if (window.count < window.pitch) {
        std::memset(to.re, 0, window.size() * itemsize(instruction.dtype));
      }
      const auto [first, walk] = indices_of(instruction.access.index, window);
      step.index(to, first, walk);
      break;
    }
    case Opcode::inside: mark_inside(instruction.access.bounds, window, to); break;
    case Opcode::load: {
      Transfer transfer = transfer_of(instruction.access, instruction.dtype, step.move);
      const auto is_uniform = [&](Value operand) {
        return operand == no_value || routine_->steps_[operand].level != Routine::Level::varying;
      };
      if (is_uniform(instruction.access.extra) && is_uniform(instruction.access.predicate)) {
        make_affine(transfer);
      }
      // A first store might overwrite memory that a second one has yet to read.
      const int readers = std::ssize(program.stores) + (program.result == no_value ? 0 : 1);
      if (std::byte* plane = readers == 1 ? plane_in_memory(transfer, window) : nullptr) {
        return {plane, nullptr};
      }
      load(transfer, window, to);
      break;
    }
    case Opcode::cast:
    case Opcode::apply: {
      Planes operands[3];
      for (int k = 0; k < 3 && instruction.operands[k] != no_value; ++k) {
        operands[k] = values_[instruction.operands[k]];
      }
      if (step.is_alias) {
        return {instruction.op == Op::imag ? operands[0].im : operands[0].re, operands[1].re};
      }
      step.compute(to, operands, window.size());
      break;
    }
  }
  return to;
}

void Evaluator::compute_once(Value value, const Window& window) {
  const Window point = {window.tile, window.first_row, window.first, 1, 1, 1};
  const Planes planes = values_[value] = compute(value, point, registers_of(value));
  const Routine::Step& step = routine_->steps_[value];
  if (!step.is_spread || window.size() == 1) return;
  const DType dtype = routine_->program_.code[value].dtype;
  const int bytes = plane_itemsize(dtype);
  backend::ScalarBytes element;
  std::memcpy(element.bytes.data(), planes.re, bytes);
  if (is_complex(dtype)) std::memcpy(element.bytes.data() + bytes, planes.im, bytes);
  step.move(planes, element.bytes.data(), {1, window.size(), window.size(), 0, 0});
}

Planes Evaluator::registers_of(Value value) const {
  const auto place = [&](int number) {
    return number < 0 ? nullptr : registers_.data() + number * routine_->register_bytes_;
  };
  const Routine::Step& step = routine_->steps_[value];
  return {place(step.registers[0]), place(step.registers[1])};
}

Transfer Evaluator::transfer_of(const Access& access, DType dtype, MoveKernel move) const {
  const auto plane = [&](Value value) { return value == no_value ? nullptr : values_[value].re; };
  auto* const buffer = static_cast<std::byte*>(bindings_->buffers[access.buffer]);
  return {access, dtype, move, buffer, plane(access.extra), plane(access.predicate)};
}

}  // namespace cisoid::cpu
