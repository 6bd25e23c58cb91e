#include "cpu/evaluator.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace cisoid::cpu {
namespace {

using backend::Access;
using backend::Instruction;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Value;

int64_t integer_at(const std::byte* scalar, DType dtype) {
  if (dtype == bool_) return *scalar == std::byte{0} ? 0 : 1;
  return dtype == int32 ? *reinterpret_cast<const std::int32_t*>(scalar)
                        : *reinterpret_cast<const int64_t*>(scalar);
}

}  // namespace

Evaluator::Evaluator(const Routine& routine, const backend::Bindings& bindings)
    : routine_(&routine),
      bindings_(&bindings),
      registers_(routine.register_count_ * routine.register_bytes_),
      values_(routine.steps_.size()),
      columns_(routine.linear_.empty() ? 0 : most_strips),
      linear_(routine.linear_.empty() ? 0 : most_strips * values_.size()) {}

AnyParts Evaluator::run_block(const Tile& tile, std::span<const AnyParts> inputs) {
  compute_scalars(tile);
  run_window({tile, 0, 0, tile.outer.count, tile.inner.count, tile.pitch}, inputs, 0, {});
  const Value result = routine_->program_.result;
  return result == no_value ? AnyParts{} : values_[result];
}

void Evaluator::run(const Tile& tile, std::span<const AnyParts> inputs, AnyParts result) {
  compute_scalars(tile);
  if (routine_->is_copy_ &&
      copy_at_once({tile, 0, 0, tile.outer.count, tile.inner.count, tile.pitch}))
    return;
  int64_t rows_at_once = std::max<int64_t>(block_points / tile.pitch, 1);
  // Multiples of max_lanes go straight to the result.
  if (tile.outer.count > rows_at_once) {
    const int64_t whole = max_lanes / std::gcd(max_lanes, tile.pitch);
    if (rows_at_once > whole) rows_at_once -= rows_at_once % whole;
  }
  for (int64_t row = 0; row < tile.outer.count; row += rows_at_once) {
    const int64_t rows = std::min(rows_at_once, tile.outer.count - row);
    for (int64_t first = 0, most = 0; first < tile.inner.count; first += most) {
      // A long block is whole vectors, so that it can stay in memory.
      most = std::clamp((tile.inner.count - first) & -max_lanes, block_points,
                        routine_->row_block_points_);
      const Window window = {tile,
                             row,
                             first,
                             rows,
                             std::min(most, tile.inner.count - first),
                             std::min(most, tile.pitch - first)};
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

  if (!linear_.empty()) follow_linear(window);
  spread_scalars(routine_->constants_, constants_spread_, size);
  spread_scalars(routine_->uniforms_, uniforms_spread_, size);
  const Value direct = result.re != nullptr && size % max_lanes == 0 ? program.result : no_value;
  for (const Value value : routine_->varying_) {
    const Routine::Step& step = routine_->steps_[value];
    const AnyParts to = value == direct ? result : registers_of(step);
    if (step.is_linear && strips_ > 0) {
      if (step.is_read) fill_linear(value, window, values_[value] = to);
    } else if (step.compute != nullptr) {
      if (value == routine_->stored_at_once_) {
        std::byte* const memory = block_in_memory(store_of(0), window);
        const auto lies_there = [&](Value operand) {
          return values_[operand].re == memory || values_[operand].im == memory;
        };
        if (memory != nullptr &&
            (step.is_arithmetic || std::ranges::none_of(step.operands, lies_there))) {
          call_kernel(step, size, {memory, nullptr});
          return;
        }
      }
      values_[value] = call_kernel(step, size, to);
    } else if (const Instruction& input = program.code[value]; input.opcode == Opcode::input) {
      values_[value] = inputs[input.slot].after_bytes(offset * step.element.part_bytes);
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
    store(store_of(k), window, values_[program.stores[k].value]);
  }
}

void Evaluator::compute_scalars(const Tile& tile) {
  if (has_constants_ && routine_->uniforms_.empty()) return;
  const Window point = {tile, 0, 0, 1, 1, 1};
  const auto compute_each = [&](const std::vector<Value>& values) {
    for (const Value value : values)
      values_[value] = compute(value, point, registers_of(routine_->steps_[value]));
  };
  if (!std::exchange(has_constants_, true)) compute_each(routine_->constants_);
  compute_each(routine_->uniforms_);
  uniforms_spread_ = {};
}

inline void Evaluator::spread_scalars(const std::vector<Value>& values, Spread& done,
                                      int64_t size) {
  int64_t& done_size = strips_ == 0 ? done.of_all : done.of_read;
  if (size <= done_size) return;
  done_size = size;
  for (const Value value : values) {
    const Routine::Step& step = routine_->steps_[value];
    if (step.is_spread && size > 1 && (strips_ == 0 || step.is_read)) spread(value, size);
  }
}

bool Evaluator::copy_at_once(const Window& window) {
  if (!linear_.empty()) follow_linear(window);
  return (strips_ > 0 || linear_.empty()) &&
         try_copy(load_of(routine_->program_.stores[0].value), store_of(0), window);
}

void Evaluator::follow_linear(const Window& window) {
  const backend::Program& program = routine_->program_;
  int64_t begin = 0;
  for (strips_ = 0; strips_ < most_strips && begin < window.count; ++strips_) {
    const std::span<Linear> values = std::span(linear_).subspan(strips_ * values_.size());
    LinearStrip strip(window.rows, window.count - begin);
    for (const Value value : routine_->linear_) {
      const Instruction& instruction = program.code[value];
      if (routine_->steps_[value].is_linear) {
        if (instruction.opcode == Opcode::index) {
          const auto [first, walk] = indices_of(instruction.access.index, window);
          values[value] = {first + begin * walk.stride, walk.row_stride, walk.stride};
        }
        strip.compute(program, value, values);
      } else {
        values[value] = strip.scalar(integer_at(values_[value].re, instruction.dtype));
      }
      if (strip.columns() == 0) break;
    }
    // The first and the last strips may be narrow. One between them foretells the rest.
    const int64_t reach =
        strips_ < 2 ? window.count : begin + strip.columns() * (most_strips - strips_);
    if (strip.columns() == 0 || reach < window.count) break;
    columns_[strips_].begin = begin;
    columns_[strips_].end = begin += strip.columns();
  }
  if (begin < window.count) strips_ = 0;
}

void Evaluator::fill_linear(Value value, const Window& window, AnyParts to) const {
  const DType dtype = routine_->program_.code[value].dtype;
  for (int k = 0; k < strips_; ++k) {
    const auto [first, row_stride, stride] = linear_[k * values_.size() + value];
    const AnyParts start = to.after_bytes(columns_[k].begin * itemsize(dtype));
    const Walk walk = {window.rows, columns_[k].end - columns_[k].begin, window.pitch, row_stride,
                       stride};
    if (dtype == bool_) {
      auto truth = static_cast<std::byte>(first);
      routine_->steps_[value].move(start, &truth, walk);
    } else {
      index_kernel(dtype)(start, first, walk);
    }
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
      // A first store might overwrite memory that a second one has yet to read.
      const int readers = std::ssize(program.stores) + (program.result == no_value ? 0 : 1);
      return load(load_of(value), window, to, readers == 1);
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

void Evaluator::spread(Value value, int64_t size) {
  const Routine::Step& step = routine_->steps_[value];
  const AnyParts parts = values_[value];
  const int bytes = step.element.part_bytes;
  backend::ScalarBytes element;
  std::memcpy(element.bytes.data(), parts.re, bytes);
  if (step.element.parts == 2) std::memcpy(element.bytes.data() + bytes, parts.im, bytes);
  step.move(parts, element.bytes.data(), {1, size, size, 0, 0});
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

Transfer Evaluator::load_of(Value value) {
  const Routine::Step& step = routine_->steps_[value];
  const Access& access = routine_->program_.code[value].access;
  Transfer transfer = transfer_of(access, step.element, step.move);
  if (!step.has_linear_access || strips_ == 0) return transfer;
  for (int k = 0; k < strips_; ++k) {
    const Linear* const values = &linear_[k * values_.size()];
    columns_[k].is_present = access.predicate == no_value || values[access.predicate].first != 0;
    columns_[k].extra = access.extra == no_value ? Linear() : values[access.extra];
  }
  transfer.extra = transfer.predicate = nullptr;
  transfer.columns = std::span(columns_).first(strips_);
  return transfer;
}

Transfer Evaluator::store_of(std::size_t number) const {
  const backend::Store& store = routine_->program_.stores[number];
  return transfer_of(store.access, routine_->steps_[store.value].element,
                     routine_->store_moves_[number]);
}

Transfer Evaluator::transfer_of(const Access& access, Element element, MoveKernel move) const {
  const auto block = [&](Value value) { return value == no_value ? nullptr : values_[value].re; };
  auto* const buffer = static_cast<std::byte*>(bindings_->buffers[access.buffer]);
  return {access, element, move, buffer, block(access.extra), block(access.predicate)};
}

}  // namespace cisoid::cpu
