#include "cpu/spectral/invariants.hpp"

#include <algorithm>

#include "backend/rewrite.hpp"

namespace cisoid::cpu {
namespace {

using backend::Instruction;
using backend::Opcode;
using backend::Program;
using backend::Value;

// More tables than this would crowd the rows out of the cache.
constexpr std::size_t most_tables = 4;

enum class Varies : std::uint8_t { never, along_rows, among_rows };

std::vector<Varies> classify(const Program& program) {
  std::vector<Varies> varies;
  for (const Instruction& instruction : program.code) {
    Varies most = instruction.opcode == Opcode::input ? Varies::among_rows : Varies::never;
    const auto follow = [&](const backend::Affine& index) {
      for (std::size_t axis = 0; axis < index.strides.size(); ++axis) {
        if (index.strides[axis] == 0 || program.shape[axis] == 1) continue;
        most = std::max(most,
                        axis + 1 == program.shape.size() ? Varies::along_rows : Varies::among_rows);
      }
    };
    follow(instruction.access.index);
    for (const backend::Bound& bound : instruction.access.bounds) follow(bound.index);
    for_each_operand(instruction, [&](Value operand) { most = std::max(most, varies[operand]); });
    varies.push_back(most);
  }
  return varies;
}

}  // namespace

std::vector<Program> extract_invariants(Program& program, int first_slot) {
  const std::vector<Varies> varies = classify(program);
  std::vector<Value> tabled;
  const auto consider = [&](Value value) {
    const Instruction& instruction = program.code[value];
    const bool is_table_already =
        instruction.opcode == Opcode::load && !is_complex(instruction.dtype);
    if (varies[value] == Varies::along_rows && !is_table_already && tabled.size() < most_tables &&
        std::ranges::count(tabled, value) == 0) {
      tabled.push_back(value);
    }
  };
  for (std::size_t value = 0; value < varies.size(); ++value) {
    if (varies[value] == Varies::among_rows) for_each_operand(program.code[value], consider);
  }

  std::vector<Program> tables;
  tables.reserve(tabled.size());
  for (const Value value : tabled) {
    tables.push_back(backend::without_dead_code({program.shape, program.code, value}));
  }
  for (const Value value : tabled) {
    program.code[value] = {
        .opcode = Opcode::input, .dtype = program.code[value].dtype, .slot = first_slot++};
  }
  program = without_dead_code(std::move(program));
  return tables;
}

}  // namespace cisoid::cpu
