#include "graph/plan/program_builder.hpp"

#include <algorithm>

#include "backend/rewrite.hpp"

namespace cisoid::graph {

using backend::Access;
using backend::Instruction;
using backend::Opcode;

ProgramBuilder::ProgramBuilder(const Graph& graph, const Shape& shape, FindStorage find_storage)
    : graph_(graph), find_storage_(std::move(find_storage)), program_{domain_of(shape)} {}

Value ProgramBuilder::emit(const Instruction& instruction) {
  const auto same = std::ranges::find(program_.code, instruction);
  const auto value = static_cast<Value>(same - program_.code.begin());
  if (same == program_.code.end()) program_.code.push_back(instruction);
  return value;
}

Value ProgramBuilder::apply(Op op, DType dtype, Value a, Value b, Value c) {
  return emit({Opcode::apply, dtype, op, {a, b, c}});
}

Value ProgramBuilder::cast(Value value, DType dtype) {
  if (program_.code[value].dtype == dtype) return value;
  return emit({.opcode = Opcode::cast, .dtype = dtype, .operands = {value, no_value, no_value}});
}

Value ProgramBuilder::integer(std::int64_t constant) {
  return value_of({{constant, Strides(program_.shape.size())}});
}

Value ProgramBuilder::value_of(const Coordinate& coordinate, DType dtype) {
  const auto index = [&](DType type) {
    return emit({.opcode = Opcode::index, .dtype = type, .access = {.index = coordinate.index}});
  };
  if (coordinate.extra == no_value) return index(dtype);
  return cast(apply(Op::add, int64, index(int64), coordinate.extra), dtype);
}

Value ProgramBuilder::both(Value a, Value b) {
  if (a == no_value || b == no_value) return std::max(a, b);
  return apply(Op::bitwise_and, bool_, a, b);
}

// A negative position is a large unsigned one.
Value ProgramBuilder::is_below(Value position, std::int64_t length) {
  const Value unsigned_position = cast(position, uint64);
  return apply(Op::less, bool_, unsigned_position, cast(integer(length), uint64));
}

Coordinate ProgramBuilder::combine(const Place& place, const Strides& weights,
                                   std::int64_t offset) {
  Coordinate sum{weighted_sum(place.coordinates, weights, offset, program_.shape.size())};
  for (std::size_t k = 0; k < weights.size(); ++k) {
    Value term = place.coordinates[k].extra;
    if (term == no_value || weights[k] == 0) continue;
    if (weights[k] != 1) term = apply(Op::multiply, int64, term, integer(weights[k]));
    sum.extra = sum.extra == no_value ? term : apply(Op::add, int64, sum.extra, term);
  }
  return sum;
}

// The same place with a coordinate for each axis. This takes divisions, so it is put off for as
// long as a flat place will do.
Place ProgramBuilder::with_axes(const Place& place, const Shape& shape) {
  if (!place.flat) return place;
  Place result{std::vector(shape.size(), Coordinate{{0, Strides(program_.shape.size())}}), false,
               place.bounds, place.predicate};
  const auto is_long = [](std::int64_t length) { return length > 1; };
  const auto outermost = std::ranges::find_if(shape, is_long) - shape.begin();
  if (std::ranges::count_if(shape, is_long) == 1) {
    result.coordinates[outermost] = place.coordinates.front();
    return result;
  }
  Value rest = value_of(place.coordinates.front());
  for (auto axis = std::ssize(shape); axis-- > 0;) {
    if (shape[axis] == 1) continue;
    if (axis == outermost) {
      result.coordinates[axis].extra = rest;
      break;
    }
    const Value length = integer(shape[axis]);
    result.coordinates[axis].extra = apply(Op::remainder, int64, rest, length);
    rest = apply(Op::floor_divide, int64, rest, length);
  }
  return result;
}

Access ProgramBuilder::access(const Storage& storage, const Place& place) {
  const core::Layout& layout = storage.layout;
  const Coordinate element =
      place.flat && core::is_contiguous(layout)
          ? combine(place, {1}, layout.offset)
          : combine(with_axes(place, layout.shape), layout.strides, layout.offset);
  return {storage.buffer, storage.alignment, element.index,
          element.extra,  place.bounds,      place.predicate};
}

Place ProgramBuilder::at_position(Place place, int axis, Value position, std::int64_t length) {
  place.coordinates[axis] = {{0, Strides(program_.shape.size())}, position};
  place.predicate = both(place.predicate, is_below(position, length));
  return place;
}

Value ProgramBuilder::zero_outside(Value value, const Place& place) {
  // A load is zero already where its place fails.
  Value source = value;
  while (program_.code[source].opcode == Opcode::cast) source = program_.code[source].operands[0];
  const Instruction& origin = program_.code[source];
  if (origin.opcode == Opcode::load && origin.access.bounds == place.bounds &&
      origin.access.predicate == place.predicate) {
    return value;
  }
  Value inside = place.predicate;
  if (!place.bounds.empty()) {
    inside = both(inside, emit({.opcode = Opcode::inside, .access = {.bounds = place.bounds}}));
  }
  if (inside == no_value) return value;
  const DType dtype = program_.code[value].dtype;
  return apply(Op::where, dtype, inside, value, emit({Opcode::zero, dtype}));
}

// For a condition that asks which element of a pair this is.
std::optional<bool> ProgramBuilder::known_truth(Value condition) const {
  const Instruction& test = program_.code[condition];
  if (test.opcode != Opcode::cast) return std::nullopt;
  const Instruction& number = program_.code[test.operands[0]];
  const Affine& index = number.access.index;
  if (number.opcode != Opcode::index || index.strides != Strides(index.strides.size()))
    return std::nullopt;
  return index.offset != 0;
}

Value ProgramBuilder::elementwise(const Node& node, const std::function<Value(NodeId)>& operand) {
  std::array<Value, 3> operands = {no_value, no_value, no_value};
  for (std::size_t k = 0; k < node.inputs.size(); ++k) operands[k] = operand(node.inputs[k]);
  if (!node.is<kind::Apply>()) return cast(operands[0], node.dtype);
  const Op op = node.as<kind::Apply>()->op;
  if (op == Op::where) {
    if (const std::optional<bool> known = known_truth(operands[0])) return operands[*known ? 1 : 2];
  }
  return emit({Opcode::apply, node.dtype, op, operands});
}

Value ProgramBuilder::compute(const kind::Constant& constant, const Node& node,
                              const Place& /*place*/) {
  return emit({.opcode = Opcode::scalar, .dtype = node.dtype, .slot = constant.slot});
}

Value ProgramBuilder::compute(const kind::Iota& iota, const Node& node, const Place& place) {
  return value_of(with_axes(place, node.shape).coordinates[iota.axis], node.dtype);
}

Value ProgramBuilder::compute(const kind::View& view, const Node& node, const Place& place) {
  const NodeId base = node.inputs.front();
  Place inner{{}, false, place.bounds, place.predicate};
  if (place.flat && core::is_contiguous(view.layout)) {
    inner.coordinates = {combine(place, {1}, view.layout.offset)};
    inner.flat = true;
    return value_at(base, inner);
  }
  const Place outer = with_axes(place, node.shape);
  if (const auto sums = base_coordinates(view.layout, graph_[base].shape)) {
    for (const Affine& sum : *sums)
      inner.coordinates.push_back(combine(outer, sum.strides, sum.offset));
  } else {
    inner.coordinates = {combine(outer, view.layout.strides, view.layout.offset)};
    inner.flat = true;
  }
  return value_at(base, inner);
}

Value ProgramBuilder::compute(const kind::Pad& pad, const Node& node, const Place& place) {
  const Shape& shape = graph_[node.inputs.front()].shape;
  Place inner = with_axes(place, node.shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == node.shape[axis]) continue;
    Coordinate& coordinate = inner.coordinates[axis];
    coordinate.index.offset -= pad.before[axis];
    if (coordinate.extra == no_value) {
      restrict_to(inner.bounds, {coordinate.index, shape[axis]}, program_.shape);
    } else {
      inner.predicate = both(inner.predicate, is_below(value_of(coordinate), shape[axis]));
    }
  }
  return zero_outside(value_at(node.inputs.front(), inner), inner);
}

Value ProgramBuilder::compute(const kind::Gather& gather, const Node& node, const Place& place) {
  const NodeId source = node.inputs[0];
  const Value position = value_at(node.inputs[1], place);
  const Place inner = at_position(with_axes(place, node.shape), gather.axis, position,
                                  graph_[source].shape[gather.axis]);
  return zero_outside(value_at(source, inner), inner);
}

Value ProgramBuilder::compute(NodeId id, const Place& place) {
  const Node& node = graph_[id];
  const auto by_kind = [&]<typename Kind>(const Kind& kind) -> Value {
    if constexpr (std::same_as<Kind, kind::Cast> || std::same_as<Kind, kind::Stored> ||
                  std::same_as<Kind, kind::Apply>) {
      return elementwise(node, [&](NodeId input) { return value_at(input, place); });
    } else if constexpr (kind::Pointwise<Kind>) {
      return compute(kind, node, place);
    } else {
      throw std::logic_error("the planner left a primitive's result out of memory");
    }
  };
  return std::visit(by_kind, node.kind);
}

Value ProgramBuilder::value_at(NodeId id, const Place& place) {
  for (auto [entry, end] = known_.equal_range(id); entry != end; ++entry) {
    if (entry->second.first == place) return entry->second.second;
  }
  const std::optional<Storage> storage = find_storage_(id);
  const Value value = storage ? emit({.opcode = Opcode::load,
                                      .dtype = graph_[id].dtype,
                                      .access = access(*storage, place)})
                              : compute(id, place);
  known_.emplace(id, std::pair(place, value));
  return value;
}

std::map<NodeId, Value> ProgramBuilder::compute_region(const Region& region) {
  std::map<NodeId, Value> values;
  for (int slot = 0; slot < std::ssize(region.roots); ++slot) {
    const NodeId root = region.roots[slot];
    const auto* result = graph_[root].as<kind::Result>();
    values[root] = emit({.opcode = Opcode::input,
                         .dtype = graph_[root].dtype,
                         .slot = result != nullptr ? result->input : slot});
  }
  for (const auto& member : region.places) {
    const Node& node = graph_[member.first];
    if (values.contains(member.first)) continue;
    const NodeId first = node.inputs.front();
    if (node.is<kind::View>()) {
      values[member.first] = values.at(first);
    } else if (node.is<kind::Pad>()) {
      values[member.first] = zero_outside(values.at(first), region.places.at(first));
    } else {
      values[member.first] = elementwise(node, [&](NodeId input) {
        return region.contains(input) ? values.at(input) : value_at(input, member.second);
      });
    }
  }
  return values;
}

void ProgramBuilder::store(Value value, const Storage& storage, const Place& place) {
  program_.stores.push_back({value, access(storage, place)});
}

backend::Program ProgramBuilder::finish(Value result) && {
  program_.result = result;
  return backend::without_dead_code(std::move(program_));
}

}  // namespace cisoid::graph
