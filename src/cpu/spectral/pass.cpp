#include "cpu/spectral/pass.hpp"

#include <utility>

#include "backend/rewrite.hpp"

namespace cisoid::cpu {
namespace {

using backend::Instruction;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Value;

// Where only the real part of a product is read, that takes half the products.
Program with_real_products(Program program) {
  std::vector<int> readers(program.code.size());
  const auto count = [&](Value value) { ++readers[value]; };
  for (const Instruction& instruction : program.code) for_each_operand(instruction, count);
  for_each_output(program, count);
  const auto is = [](const Instruction& instruction, Op op) {
    return instruction.opcode == Opcode::apply && instruction.op == op;
  };
  std::vector<Value> moved;
  const auto renumber = [&](Value& value) { value = moved[value]; };
  for (Instruction& instruction : std::exchange(program.code, {})) {
    const bool takes_all = is(instruction, Op::real) && readers[instruction.operands[0]] == 1;
    for_each_operand(instruction, renumber);
    const Instruction z = takes_all ? program.code[instruction.operands[0]] : Instruction{};
    if (!is(z, Op::multiply) || !is_complex(program.code[z.operands[1]].dtype)) {
      moved.push_back(append(program, instruction));
      continue;
    }
    const auto apply = [&](Op op, Value a, Value b = no_value) {
      return append(program, {Opcode::apply, instruction.dtype, op, {a, b, no_value}});
    };
    const auto product = [&](Op part) {
      const Value first = apply(part, z.operands[0]);
      return apply(Op::multiply, first, apply(part, z.operands[1]));
    };
    const Value reals = product(Op::real);
    moved.push_back(apply(Op::subtract, reals, product(Op::imag)));
  }
  for_each_output(program, renumber);
  return without_dead_code(std::move(program));
}

}  // namespace

core::Cache& fft_tables() {
  static core::Cache* const cache = new core::Cache(256 << 20);
  return *cache;
}

double transform_cost(const backend::Spectral& spectral) {
  const int64_t n = backend::transform_length(spectral);
  const Shape& shape = spectral.store.shape;
  const double stages =
      std::log2(n) + (spectral.axes == 2 ? std::log2(shape[shape.size() - 2]) : 0);
  return stages * (is_smooth(n) ? 1 : 5) * itemsize(spectral.dtype) / (spectral.is_real ? 40 : 24);
}

Line line_of(const backend::Spectral& spectral) {
  if (spectral.is_real) return Line::real;
  const auto is_real = [](const Program& load) { return !is_complex(result_dtype(load)); };
  const bool is_mirrored = !spectral.middle && std::ranges::all_of(spectral.loads, is_real);
  return is_mirrored ? Line::mirrored : Line::complex;
}

backend::Spectral for_line(backend::Spectral spectral, Line line) {
  spectral.store = with_real_products(std::move(spectral.store));
  if (line == Line::mirrored || (line == Line::real && !spectral.inverse)) return spectral;
  for (Program& load : spectral.loads) {
    if (result_dtype(load) == spectral.dtype) continue;
    load.result = append(load, {.opcode = Opcode::cast,
                                .dtype = spectral.dtype,
                                .operands = {load.result, no_value, no_value}});
  }
  return spectral;
}

std::optional<WeightedStore> weighted_store(const backend::Spectral& spectral) {
  const int64_t n = backend::transform_length(spectral);
  const bool suits = line_of(spectral) == Line::mirrored && !spectral.inverse &&
                     !is_joined(spectral) && n % 2 == 0 && n >= 2 * max_lanes;
  return suits ? weighted_store(spectral.store) : std::nullopt;
}

backend::Program running_store(const backend::Spectral& spectral) {
  backend::Program program = spectral.store;
  if (!backend::sums_rows(spectral)) return program;
  backend::Bound after_first{{-1, Strides(program.shape.size())}, program.shape.front()};
  after_first.index.strides.front() = 1;
  for (backend::Store& store : program.stores) {
    const DType dtype = program.code[store.value].dtype;
    backend::Access earlier = store.access;
    earlier.bounds.push_back(after_first);
    const Value so_far =
        append(program, {.opcode = Opcode::load, .dtype = dtype, .access = earlier});
    store.value = append(program, {Opcode::apply, dtype, Op::add, {so_far, store.value, no_value}});
  }
  return program;
}

}  // namespace cisoid::cpu
