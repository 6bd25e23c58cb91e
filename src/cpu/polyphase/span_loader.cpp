#include "cpu/polyphase/span_loader.hpp"

#include <algorithm>
#include <numeric>

#include "backend/rewrite.hpp"

namespace cisoid::cpu {
namespace {

using backend::Affine;
using backend::Instruction;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Value;

const Affine* index_at(const Program& program, Value value) {
  if (value == no_value) return nullptr;
  const Instruction& instruction = program.code[value];
  return instruction.opcode == Opcode::index && instruction.dtype == int64
             ? &instruction.access.index
             : nullptr;
}

bool is_constant(const Affine& index) { return index.strides == Strides(index.strides.size()); }

int64_t modulo(int64_t a, int64_t b) { return (a % b + b) % b; }

// a * factor + b.
Affine combined(const Affine& a, int64_t factor, Affine b) {
  b.offset += factor * a.offset;
  for (std::size_t axis = 0; axis < b.strides.size(); ++axis)
    b.strides[axis] += factor * a.strides[axis];
  return b;
}

// The result of an operation on two indices, if that is affine too.
std::optional<Affine> affine_result(Op op, const Affine& a, const Affine& b, const Shape& shape) {
  if (op == Op::add) return combined(a, 1, b);
  if (!is_constant(b)) return std::nullopt;
  if (op == Op::multiply) return combined(a, b.offset, {0, Strides(shape.size())});
  if ((op != Op::floor_divide && op != Op::remainder) || b.offset < 1) return std::nullopt;
  Affine quotient = {(a.offset - modulo(a.offset, b.offset)) / b.offset};
  for (const int64_t stride : a.strides)
    quotient.strides.push_back(stride % b.offset == 0 ? stride / b.offset : 0);
  const Affine remainder = combined(quotient, -b.offset, a);
  const auto [low, high] = backend::extent(remainder, shape);
  if (low < 0 || high >= b.offset) return std::nullopt;
  return op == Op::remainder ? remainder : quotient;
}

Program with_affine_indices(Program program) {
  for (Instruction& instruction : program.code) {
    const Affine* const a = index_at(program, instruction.operands[0]);
    const Affine* const b = index_at(program, instruction.operands[1]);
    if (instruction.opcode != Opcode::apply || a == nullptr || b == nullptr) continue;
    if (const auto index = affine_result(instruction.op, *a, *b, program.shape)) {
      instruction = {.opcode = Opcode::index, .dtype = int64, .access = {.index = *index}};
    }
  }
  for_each_access(program, [&](backend::Access& access, DType) {
    if (const Affine* const extra = index_at(program, access.extra)) {
      access.index = combined(*extra, 1, access.index);
      access.extra = no_value;
    }
  });
  return without_dead_code(std::move(program));
}

// The first that divides an index which counts the samples.
const Instruction* find_division(const Program& program) {
  const auto found = std::ranges::find_if(program.code, [&](const Instruction& instruction) {
    const Affine* const a = index_at(program, instruction.operands[0]);
    const Affine* const b = index_at(program, instruction.operands[1]);
    return instruction.opcode == Opcode::apply &&
           (instruction.op == Op::floor_divide || instruction.op == Op::remainder) &&
           a != nullptr && b != nullptr && a->strides.back() == 1 && is_constant(*b);
  });
  return found == program.code.end() ? nullptr : &*found;
}

}  // namespace

SpanLoader::SpanLoader(const Program& load)
    : last_(static_cast<int>(load.shape.size()) - 1),
      part_bytes_(part_bytes(result_dtype(load))),
      points_(with_affine_indices(load), no_axis, last_) {
  Program program = with_affine_indices(load);
  const Instruction* const division = find_division(program);
  if (division == nullptr) return;
  const int64_t period = program.code[division->operands[1]].access.index.offset;
  if (period < 2 || period > block_points || load.shape.back() < 2 * period) return;
  period_ = period;
  phase_ = modulo(-program.code[division->operands[0]].access.index.offset, period);
  backend::for_each_affine(program,
                           [&](Affine& index) { index.offset += phase_ * index.strides.back(); });
  const int64_t periods = (load.shape.back() - phase_) / period;
  backend::split_last_axis(program, last_, {periods, period}, {period, 1});
  program = with_affine_indices(std::move(program));

  // A block of whole vectors goes straight to its result.
  const int64_t most = std::min(periods, block_points / period);
  const int64_t whole = max_lanes / std::gcd(max_lanes, period);
  block_periods_ = most < whole ? most : most - most % whole;
  invariants_.extract(program, {nullptr, {last_, block_periods_}, {last_ + 1, period}});
  periods_.emplace(std::move(program), last_, last_ + 1);
}

int64_t SpanLoader::footprint_bytes() const {
  return points_.footprint_bytes() + (periods_ ? periods_->footprint_bytes() : 0) +
         invariants_.footprint_bytes();
}

SpanLoader::Worker::Worker(const SpanLoader& loader, const backend::Bindings& bindings,
                           const Invariants::Tables& tables)
    : loader_(&loader),
      tables_(tables.inputs),
      points_(loader.points_, bindings),
      origin_(loader.last_ + 2) {
  if (loader.periods_) periods_.emplace(*loader.periods_, bindings);
}

void SpanLoader::Worker::run(const std::vector<int64_t>& origin, int64_t begin, int64_t end,
                             AnyParts to) {
  const int last = loader_->last_;
  const int64_t period = loader_->period_;
  std::copy_n(origin.begin(), last, origin_.begin());
  const auto from = [&](int64_t sample) {
    return to.after_bytes((sample - begin) * loader_->part_bytes_);
  };
  int64_t next = begin;
  const auto run_points = [&](int64_t stop) {
    origin_[last] = next;
    if (next < stop) points_.run({origin_.data(), {}, {last, stop - next}}, {}, from(next));
    next = stop;
  };
  if (periods_) {
    run_points(std::min(begin + modulo(loader_->phase_ - begin, period), end));
    while (end - next >= period) {
      const int64_t count = std::min(loader_->block_periods_, (end - next) / period);
      origin_[last] = (next - loader_->phase_) / period;
      periods_->run({origin_.data(), {last, count}, {last + 1, period}}, tables_, from(next));
      next += count * period;
    }
  }
  run_points(end);
}

}  // namespace cisoid::cpu
