#include "graph/plan/companions.hpp"

#include <algorithm>
#include <set>

#include "backend/rewrite.hpp"
#include "graph/plan/planner.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

using backend::Opcode;

int axis_of(const Node& transform) { return transform.as<kind::Transform>()->axes.front(); }

bool has_rows_of(const Node& node, const Node& transform) {
  if (node.shape.size() != transform.shape.size()) return false;
  Shape shape = node.shape;
  shape[axis_of(transform)] = transform.shape[axis_of(transform)];
  return shape == transform.shape;
}

// Whether each row of a node reads only the same row of its operands.
bool keeps_rows(const Graph& graph, const Node& node, const Node& transform) {
  if (!has_rows_of(node, transform)) return false;
  const Node& first = graph[node.inputs.front()];
  if (node.is<kind::Pad>()) {
    // A program takes it that a bare load is zero in the padding, and the sum would not be.
    return first.is<kind::Apply>() && first.as<kind::Apply>()->op != Op::where;
  }
  const auto* view = node.as<kind::View>();
  if (view == nullptr) return node.role() == Role::elementwise;
  const std::optional<std::vector<Affine>> sums = base_coordinates(view->layout, first.shape);
  for (int axis = 0; sums && axis < std::ssize(node.shape); ++axis) {
    Affine same{0, Strides(node.shape.size())};
    same.strides[axis] = node.shape[axis] > 1 ? 1 : 0;
    if (axis != axis_of(transform) && (*sums)[axis] != same) return false;
  }
  return sums.has_value();
}

bool is_sum_along_rows(const Graph& graph, const Node& node, const Node& transform) {
  const auto* reduce = node.as<kind::Reduce>();
  const int axis = axis_of(transform);
  return reduce != nullptr && reduce->reduction == Reduction::sum && is_inexact(node.dtype) &&
         reduce->axes == std::vector{axis} && has_rows_of(node, transform) &&
         graph[node.inputs.front()].shape[axis] <= transform.shape[axis];
}

// The sum and all that depends on it before the transform, or nothing if anything else needs them.
std::set<NodeId> path_to_load(const Graph& graph, const Partition& partition, NodeId sum,
                              NodeId transform) {
  std::set<NodeId> path = {sum};
  for (auto next = path.begin(); next != path.end(); ++next) {
    const NodeId id = *next;
    if (partition.stored[id] || partition.owner[id] != no_node ||
        std::ranges::count(graph.outputs, id, &Output::node) > 0 ||
        (id != sum && !keeps_rows(graph, graph[id], graph[transform]))) {
      return {};
    }
    for (const NodeId user : partition.users[id]) {
      if (user != transform) path.insert(user);
    }
  }
  return path;
}

// The nodes at which a load's program ends, latest first.
std::vector<NodeId> sources_of(const Graph& graph, const Partition& partition, NodeId operand) {
  std::vector<NodeId> sources;
  for (std::set<NodeId> pending = {operand}; !pending.empty();) {
    const NodeId id = pending.extract(std::prev(pending.end())).value();
    if (graph[id].is_pointwise() && !partition.stored[id]) {
      pending.insert(graph[id].inputs.begin(), graph[id].inputs.end());
    } else {
      sources.push_back(id);
    }
  }
  return sources;
}

bool may_be_joined(const Graph& graph, const Node& node) {
  const auto& transform = std::get<kind::Transform>(node.kind);
  return transform.axes.size() == 1 && is_complex(node.dtype) &&
         backend_for(node.device)
             .joins_transforms(node.dtype, graph[node.inputs.front()].shape[axis_of(node)]);
}

}  // namespace

void absorb_load_sum(const Graph& graph, NodeId transform, Partition& partition) {
  const auto& kind = std::get<kind::Transform>(graph[transform].kind);
  // One that ends a middle has no load.
  if (kind.axes.size() != 1 || kind.is_real || partition.middles.contains(transform) ||
      !backend_for(graph[transform].device).fuses_around_transforms()) {
    return;
  }
  for (const NodeId source : sources_of(graph, partition, graph[transform].inputs.front())) {
    if (!is_sum_along_rows(graph, graph[source], graph[transform])) continue;
    const std::set<NodeId> path = path_to_load(graph, partition, source, transform);
    for (const NodeId id : path) partition.owner[id] = transform;
    if (!path.empty()) return;
  }
}

NodeId like_transform_before(const Graph& graph, const Partition& partition, NodeId transform) {
  const auto is_free = [&](NodeId id) {
    return partition.owner[id] == no_node && !partition.middles.contains(id);
  };
  const Node& second = graph[transform];
  if (!may_be_joined(graph, second)) return no_node;
  NodeId first = transform - 1;
  while (first >= 0 && !(partition.live[first] && graph[first].is<kind::Transform>())) --first;
  if (first < 0 || !is_free(first) || !is_free(transform) ||
      *graph[first].as<kind::Transform>() != *second.as<kind::Transform>() ||
      graph[graph[first].inputs.front()].shape != graph[second.inputs.front()].shape ||
      graph[first].dtype != second.dtype || graph[first].device != second.device) {
    return no_node;
  }
  std::set<NodeId> dependents = {first};
  for (NodeId id = first + 1; id <= transform; ++id) {
    const auto is_dependent = [&](NodeId input) { return dependents.contains(input); };
    if (!partition.live[id] || std::ranges::none_of(graph[id].inputs, is_dependent)) continue;
    if (!graph[id].is_pointwise()) return no_node;
    dependents.insert(id);
  }
  return first;
}

void add_load(Planner& planner, NodeId transform, backend::Spectral& spectral) {
  const Graph& graph = planner.graph;
  const NodeId operand = graph[transform].inputs.front();
  const std::vector<NodeId> sources = sources_of(graph, planner.partition, operand);
  const auto sum = std::ranges::find_if(sources, [&](NodeId id) {
    return planner.partition.owner[id] == transform && graph[id].is<kind::Reduce>();
  });
  if (sum == sources.end()) return spectral.loads.push_back(planner.load_program(operand));

  // The sum is loaded from a buffer that does not exist, and those loads then become an input.
  const Shape& shape = graph[operand].shape;
  const Storage stand_in{-1, allocation_alignment, {graph[*sum].shape, Strides(shape.size())}};
  ProgramBuilder builder(graph, shape, [&](NodeId id) -> std::optional<Storage> {
    if (id == *sum) return stand_in;
    if (!planner.partition.stored[id]) return std::nullopt;
    return planner.filled_storage(id);
  });
  const int axis = axis_of(graph[transform]);
  const NodeId addends = graph[*sum].inputs.front();
  const std::int64_t count = graph[addends].shape[axis];
  const Place whole = identity_place(shape);
  Place summed = whole;
  restrict_to(summed.bounds, {whole.coordinates[axis].index, count}, domain_of(shape));
  // Where the load reads the addends too, it finds them here.
  builder.store(builder.value_at(addends, summed), stand_in, whole);
  const Value result = builder.value_at(operand, whole);
  Program load = std::move(builder).finish(result);

  const Value addend = std::exchange(load.stores, {}).front().value;
  spectral.load_sums[spectral.loads.size()] = {
      backend::without_dead_code({load.shape, load.code, addend}), count};
  load.code[addend] = {Opcode::input, load.code[addend].dtype};
  for (backend::Instruction& instruction : load.code) {
    if (instruction.opcode == Opcode::load && instruction.access.buffer == stand_in.buffer)
      instruction = {.opcode = Opcode::input, .dtype = instruction.dtype, .slot = 1};
  }
  spectral.loads.push_back(backend::without_dead_code(std::move(load)));
}

}  // namespace cisoid::graph
