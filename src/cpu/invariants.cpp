#include "cpu/invariants.hpp"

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

void Invariants::extract(Program& program, const Tile& tile) {
  const std::vector<Varies> varies = classify(program);
  std::vector<Value> tabled;
  const auto consider = [&](Value value) {
    if (varies[value] == Varies::along_rows && tabled.size() < most_tables &&
        std::ranges::count(tabled, value) == 0) {
      tabled.push_back(value);
    }
  };
  for (std::size_t value = 0; value < varies.size(); ++value) {
    if (varies[value] == Varies::among_rows) for_each_operand(program.code[value], consider);
  }

  if (tabled.empty()) return;
  int slot = first_slot_ + static_cast<int>(tables_.size());
  for (const Value value : tabled) {
    Program table = backend::without_dead_code({program.shape, program.code, value});
    tables_.push_back({{std::move(table), tile.outer.axis, tile.inner.axis}, tile});
  }
  for (const Value value : tabled) {
    program.code[value] = {
        .opcode = Opcode::input, .dtype = program.code[value].dtype, .slot = slot++};
  }
  program = without_dead_code(std::move(program));
  most_points_ = std::max(most_points_, tile.outer.count * tile.pitch);
}

Invariants::Tables Invariants::compute(const backend::Bindings& bindings) const {
  Tables result = {{}, std::vector<AnyParts>(first_slot_)};
  if (tables_.empty()) return result;
  result.memory = {std::ssize(tables_), most_points_};
  const std::vector<int64_t> origin(tables_.front().routine.program().shape.size());
  for (const auto& [routine, tile] : tables_) {
    result.inputs.push_back(result.memory[std::ssize(result.inputs) - first_slot_]);
    Evaluator(routine, bindings)
        .run({origin.data(), tile.outer, tile.inner, tile.pitch}, {}, result.inputs.back());
  }
  return result;
}

int64_t Invariants::footprint_bytes() const {
  int64_t bytes = 0;
  for (const Table& table : tables_) bytes += table.routine.footprint_bytes();
  return bytes;
}

}  // namespace cisoid::cpu
