#include "graph/plan/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "backend/all_primitives.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/draft.hpp"
#include "graph/plan/simplify.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

constexpr std::size_t max_outputs_of_a_map = 8;

}  // namespace

std::string describe(const Node& node) {
  return fmt::format("{} {}", core::format_shape(node.shape), name(node.dtype));
}

Planner::Planner(const Graph& graph)
    : graph(graph),
      partition(graph::partition(graph)),
      storage_(graph.size()),
      planned_(graph.size()) {
  plan_.buffers.resize(graph.leaf_count, {Device::cpu()});
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const auto* leaf = node.as<kind::Leaf>();
    if (leaf == nullptr) continue;
    plan_.buffers[leaf->slot].device = node.device;
    storage_[id] = {leaf->slot, leaf->alignment, {node.shape, leaf->strides}};
  }
  for (const Output& output : graph.outputs) {
    if (output.destination != no_node) storage_[output.node] = storage_[output.destination];
    plan_.output_buffers.push_back(storage_for(output.node).buffer);
    plan_.buffers[plan_.output_buffers.back()].is_output = true;
  }
}

Planner::~Planner() = default;

Plan Planner::run() && {
  for (NodeId id = 0; id < graph.size(); ++id) {
    const bool starts_a_step =
        partition.owner[id] == no_node ? partition.stored[id] : partition.owner[id] == id;
    if (partition.live[id] && starts_a_step) plan_node(id);
  }
  plan_remaining_outputs();
  overwrite_in_place(drafts_, plan_);
  group_rows(drafts_, plan_);
  for (auto& [step, primitive, tables] : drafts_) {
    if (primitive) step.executable = backend_for(step.device).prepare(*primitive);
    plan_.steps.push_back(std::move(step));
  }
  release_temporaries();
  return std::move(plan_);
}

const Storage& Planner::storage_for(NodeId id) {
  const Node& node = graph[id];
  if (!storage_[id]) storage_[id] = new_storage(node.device, node.shape, node.dtype);
  return *storage_[id];
}

const Storage& Planner::replace_storage(NodeId id, const Shape& shape, DType dtype) {
  return storage_[id].emplace(new_storage(graph[id].device, shape, dtype));
}

Storage Planner::new_storage(Device device, const Shape& shape, DType dtype) {
  plan_.buffers.push_back({device, core::element_count(shape) * itemsize(dtype)});
  return {static_cast<int>(plan_.buffers.size()) - 1, allocation_alignment,
          core::contiguous_layout(shape)};
}

const Storage& Planner::filled_storage(NodeId id) {
  // A store may need a long chain of later nodes. Taking the oldest first keeps the stack short.
  std::set<NodeId> needed;
  for (std::vector<NodeId> pending = {id}; !pending.empty();) {
    const NodeId next = pending.back();
    pending.pop_back();
    const bool is_free = graph[next].is_pointwise() && partition.owner[next] == no_node;
    if (is_free && !planned_[next] && needed.insert(next).second)
      pending.insert(pending.end(), graph[next].inputs.begin(), graph[next].inputs.end());
  }
  for (const NodeId next : needed) {
    if (partition.stored[next]) plan_node(next);
  }
  plan_node(partition.owner[id] == no_node ? id : partition.owner[id]);
  return storage_for(id);
}

ProgramBuilder Planner::builder_over(const Shape& shape) {
  return {graph, shape, [this](NodeId id) -> std::optional<Storage> {
            if (!partition.stored[id]) return std::nullopt;
            return filled_storage(id);
          }};
}

Program Planner::load_program(NodeId operand) {
  const Shape& shape = graph[operand].shape;
  ProgramBuilder builder = builder_over(shape);
  const Value value = builder.value_at(operand, identity_place(shape));
  return std::move(builder).finish(value);
}

Program Planner::store_program(NodeId result) {
  const Region& region = partition.epilogues.at(result);
  ProgramBuilder builder = builder_over(graph[result].shape);
  const bool has_pairs = std::ranges::any_of(
      region.places, [](const auto& member) { return is_paired(member.second); });
  for (int element = 0; element < (has_pairs ? 2 : 1); ++element) {
    Region one = region;
    for (auto& [id, place] : one.places) choose_element(place, element);
    const std::map<NodeId, Value> values = builder.compute_region(one);
    for (const auto& [id, place] : one.places) {
      if (partition.stored[id] && (element == 0 || is_paired(region.places.at(id))))
        builder.store(values.at(id), storage_for(id), place);
    }
  }
  return std::move(builder).finish();
}

void Planner::add_step(std::string title, Device device, const backend::Primitive& primitive,
                       const std::vector<Program*>& programs, std::vector<int> reads) {
  Plan::Step step{std::move(title), device, nullptr, reads};
  for (const Program* program : programs) {
    for (const backend::Instruction& instruction : program->code) {
      if (instruction.opcode == backend::Opcode::load)
        step.reads.push_back(instruction.access.buffer);
    }
    for (const backend::Store& store : program->stores) {
      step.writes.push_back(store.access.buffer);
      plan_.buffers[store.access.buffer].is_written = true;
    }
  }
  drafts_.push_back({std::move(step), primitive, std::move(reads)});
}

void Planner::add_step(Plan::Step step) {
  std::vector<int> buffers = step.reads;
  buffers.insert(buffers.end(), step.writes.begin(), step.writes.end());
  drafts_.push_back({std::move(step), std::nullopt, std::move(buffers)});
}

void Planner::add_map(const Node& node, Program program) {
  backend::Map map{std::move(program)};
  arrange_map(map.program);
  add_step("map: " + describe(node), node.device, map, {&map.program});
}

// Pointwise nodes of one shape, on one device.
void Planner::plan_map(const std::vector<NodeId>& nodes) {
  const Node& first = graph[nodes.front()];
  const Place place = identity_place(first.shape);
  ProgramBuilder builder = builder_over(first.shape);
  for (const NodeId id : nodes) {
    const Value value = builder.compute(id, place);
    builder.store(value, storage_for(id), place);
  }
  add_map(first, std::move(builder).finish());
}

void Planner::plan_node(NodeId id) {
  if (planned_[id]) return;
  planned_[id] = true;
  std::visit(
      [&]<typename Kind>(const Kind& kind) {
        if constexpr (kind::Pointwise<Kind>) {
          plan_map({id});
        } else if constexpr (Kind::role != Role::given) {
          plan(*this, id, kind);
        }
      },
      graph[id].kind);
}

// The outputs that no step has stored yet share a pass wherever they share a shape.
void Planner::plan_remaining_outputs() {
  std::set<NodeId> remaining;
  for (const Output& output : graph.outputs) {
    if (!partition.stored[output.node]) remaining.insert(output.node);
  }
  while (!remaining.empty()) {
    const Node& first = graph[*remaining.begin()];
    std::vector<NodeId> together;
    for (const NodeId id : remaining) {
      if (graph[id].shape == first.shape && graph[id].device == first.device)
        together.push_back(id);
      if (together.size() == max_outputs_of_a_map) break;
    }
    plan_map(together);
    for (const NodeId id : together) remaining.erase(id);
  }
}

void Planner::release_temporaries() {
  std::vector<bool> needed_later(plan_.buffers.size());
  for (auto step = plan_.steps.rbegin(); step != plan_.steps.rend(); ++step) {
    for (const int buffer : step->reads) {
      if (!needed_later[buffer] && !plan_.buffers[buffer].is_output)
        step->releases.push_back(buffer);
      needed_later[buffer] = true;
    }
  }
}

Plan make_plan(const Graph& graph) {
  const Graph simpler = with_short_reductions_unrolled(without_repeats(graph));
  return Planner(simpler).run();
}

}  // namespace cisoid::graph
