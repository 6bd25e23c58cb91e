#include "cuda/spectral/mirror.hpp"

#include <algorithm>

#include "backend/rewrite.hpp"

namespace cisoid::cuda {
namespace {

using backend::Access;
using backend::Bound;
using backend::Instruction;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Spectral;
using backend::Value;

// Holds for `count` points of an axis, from `first` on.
Bound within(const Program& program, int axis, std::int64_t first, std::int64_t count) {
  Bound bound{{-first, Strides(program.shape.size())}, count};
  bound.index.strides[axis] = 1;
  return bound;
}

void restrict_accesses(Program& program, const Bound& bound) {
  backend::for_each_access(program, [&](Access& access, DType) { access.bounds.push_back(bound); });
}

// The program at bin n - k.
Program reflected(Program program) {
  const std::int64_t n = program.shape.back();
  backend::for_each_affine(program, [&](backend::Affine& index) {
    index.offset += n * index.strides.back();
    index.strides.back() = -index.strides.back();
  });
  return program;
}

// Adds to a program its reflection, for the bins that have an image.
Program joined(Program both, Program image, const Bound& has_image) {
  restrict_accesses(image, has_image);

  const auto apply = [&](Op op, Value a, Value b = no_value, Value c = no_value) {
    const DType dtype = both.code[op == Op::where ? b : a].dtype;
    return backend::append(both, {Opcode::apply, dtype, op, {a, b, c}});
  };
  std::vector<Value> moved;
  const auto renumber = [&](Value& value) { value = moved[value]; };
  for (Instruction& instruction : image.code) {
    backend::for_each_operand(instruction, renumber);
    const Value value = backend::append(both, instruction);
    moved.push_back(instruction.opcode == Opcode::input ? apply(Op::conj, value) : value);
  }
  backend::for_each_output(image, renumber);
  both.stores.insert(both.stores.end(), image.stores.begin(), image.stores.end());
  if (both.result == no_value) return both;

  const Value inside =
      backend::append(both, {.opcode = Opcode::inside, .access = {.bounds = {has_image}}});
  const Value zero = backend::append(both, {Opcode::zero, backend::result_dtype(both)});
  const Value term = apply(Op::where, inside, apply(Op::conj, image.result), zero);
  both.result = apply(Op::add, both.result, term);
  return both;
}

}  // namespace

bool loads_real_samples(const Spectral& spectral) {
  return std::ranges::none_of(
      spectral.loads, [](const Program& load) { return is_complex(backend::result_dtype(load)); });
}

bool reads_only_real_part(const Program& store) {
  bool reads_whole = false;
  const auto note = [&](Value value) { reads_whole |= store.code[value].opcode == Opcode::input; };
  for (const Instruction& instruction : store.code) {
    if (instruction.opcode != Opcode::apply || instruction.op != Op::real)
      backend::for_each_operand(instruction, note);
  }
  backend::for_each_output(store, note);
  return !reads_whole;
}

bool has_mirror_images(const Spectral& spectral) {
  if (backend::sums_rows(spectral)) return false;
  const bool loads = loads_real_samples(spectral);
  const bool stores = reads_only_real_part(spectral.store);
  return spectral.middle ? loads && stores : loads || stores;
}

Program with_mirror_images(const Program& program, int position, std::int64_t height) {
  const auto split = [&](Program one) {
    backend::split_last_axis(one, position, {height / 2 + 1, 1},
                             {one.shape.back() / height, height});
    return one;
  };
  const Program rows = split(program);
  // The first row is its own image, and so is the middle one of an even number.
  return joined(rows, split(reflected(program)), within(rows, position, 1, (height - 1) / 2));
}

Program with_mirror_images(const Program& program) {
  const std::int64_t n = program.shape.back();
  const int last = static_cast<int>(program.shape.size()) - 1;
  return joined(cropped(program, n / 2 + 1), reflected(program),
                within(program, last, 1, (n - 1) / 2));
}

Program cropped(Program program, std::int64_t count) {
  const int last = static_cast<int>(program.shape.size()) - 1;
  if (count < program.shape.back()) restrict_accesses(program, within(program, last, 0, count));
  return program;
}

}  // namespace cisoid::cuda
