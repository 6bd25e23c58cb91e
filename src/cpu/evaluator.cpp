#include "cpu/evaluator.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace cisoid::cpu {
namespace {

using backend::Access;
using backend::Instruction;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Value;

// A gather that moves a whole block by one distance is a strided load from another address.
void make_affine(Transfer& transfer) {
  if (transfer.predicate != nullptr && *transfer.predicate == std::byte{0}) return;
  if (transfer.extra != nullptr) {
    transfer.buffer += *reinterpret_cast<const int64_t*>(transfer.extra) * itemsize(transfer.dtype);
  }
  transfer.extra = transfer.predicate = nullptr;
}

}  // namespace

Evaluator::Evaluator(const Routine& routine, const backend::Bindings& bindings)
    : routine_(&routine),
      bindings_(&bindings),
      registers_(routine.register_count_ * routine.register_bytes_),
      values_(routine.steps_.size()) {}

AnyParts Evaluator::run_block(const Tile& tile, std::span<const AnyParts> inputs) {
  run_window({tile, 0, 0, tile.outer.count, tile.inner.count, tile.pitch}, inputs, 0, {});
  const Value result = routine_->program_.result;
  return result == no_value ? AnyParts{} : values_[result];
}

void Evaluator::run(const Tile& tile, std::span<const AnyParts> inputs, AnyParts result) {
  int64_t rows_at_once = std::max<int64_t>(block_points / tile.pitch, 1);
  // Multiples of max_lanes go straight to the result.
  if (tile.outer.count > rows_at_once) {
    const int64_t whole = max_lanes / std::gcd(max_lanes, tile.pitch);
    if (rows_at_once > whole) rows_at_once -= rows_at_once % whole;
  }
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

void Evaluator::run_window(const Window& window, std::span<const AnyParts> inputs, int64_t offset,
                           AnyParts result) {
  const backend::Program& program = routine_->program_;
  const int64_t size = window.size();
  const int result_bytes = result.re == nullptr ? 0 : part_bytes(result_dtype(program));
  result = result.after_bytes(offset * result_bytes);

  if (size > constants_size_) {
    for (const Value value : routine_->constants_) compute_once(value, window);
    constants_size_ = size;
  }
  const Value direct = result.re != nullptr && size % max_lanes == 0 ? program.result : no_value;
  for (const Value value : routine_->recurring_) {
    const Routine::Step& step = routine_->steps_[value];
    if (step.level == Routine::Level::uniform) {
      compute_once(value, window);
      continue;
    }
    const AnyParts to = value == direct ? result : registers_of(step);
    if (step.compute != nullptr) {
      values_[value] = call_kernel(step, size, to);
    } else if (const Instruction& input = program.code[value]; input.opcode == Opcode::input) {
      values_[value] = inputs[input.slot].after_bytes(offset * part_bytes(input.dtype));
    } else {
      values_[value] = compute(value, window, to);
    }
  }

  if (result.re != nullptr && values_[program.result].re != result.re) {
    const AnyParts computed = values_[program.result];
    std::memcpy(result.re, computed.re, size * result_bytes);
    if (is_complex(result_dtype(program))) std::memcpy(result.im, computed.im, size * result_bytes);
  }
  for (std::size_t k = 0; k < program.stores.size(); ++k) {
    const auto& [value, access, is_sum] = program.stores[k];
    store(transfer_of(access, program.code[value].dtype, routine_->store_moves_[k]), window,
          values_[value]);
  }
}

AnyParts Evaluator::compute(Value value, const Window& window, AnyParts to) {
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
      if (std::byte* block = readers == 1 ? block_in_memory(transfer, window) : nullptr) {
        return {block, nullptr};
      }
      load(transfer, window, to);
      break;
    }
    case Opcode::cast:
    case Opcode::apply: {
      if (!step.is_alias) return call_kernel(step, window.size(), to);
      const AnyParts first = values_[step.operands[0]];
      if (instruction.op == Op::make_complex) return {first.re, values_[step.operands[1]].re};
      return {instruction.op == Op::imag ? first.im : first.re, nullptr};
    }
  }
  return to;
}

void Evaluator::compute_once(Value value, const Window& window) {
  const Window point = {window.tile, window.first_row, window.first, 1, 1, 1};
  const Routine::Step& step = routine_->steps_[value];
  const AnyParts parts = values_[value] = compute(value, point, registers_of(step));
  if (!step.is_spread || window.size() == 1) return;
  const DType dtype = routine_->program_.code[value].dtype;
  const int bytes = part_bytes(dtype);
  backend::ScalarBytes element;
  std::memcpy(element.bytes.data(), parts.re, bytes);
  if (is_complex(dtype)) std::memcpy(element.bytes.data() + bytes, parts.im, bytes);
  step.move(parts, element.bytes.data(), {1, window.size(), window.size(), 0, 0});
}

inline AnyParts Evaluator::call_kernel(const Routine::Step& step, int64_t size, AnyParts to) const {
  const auto [x, y, z] = step.operands;
  const AnyParts operands[] = {values_[x], values_[y], values_[z]};
  step.compute(to, operands, size);
  return to;
}

inline AnyParts Evaluator::registers_of(const Routine::Step& step) const {
  const auto place = [&](int number) {
    return number < 0 ? nullptr : registers_.data() + number * routine_->register_bytes_;
  };
  return {place(step.registers[0]), place(step.registers[1])};
}

Transfer Evaluator::transfer_of(const Access& access, DType dtype, MoveKernel move) const {
  const auto block = [&](Value value) { return value == no_value ? nullptr : values_[value].re; };
  auto* const buffer = static_cast<std::byte*>(bindings_->buffers[access.buffer]);
  return {access, dtype, move, buffer, block(access.extra), block(access.predicate)};
}

}  // namespace cisoid::cpu
