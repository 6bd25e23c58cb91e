// The steps that only fill a node's memory.
#include <fmt/format.h>

#include "graph/plan/planner.hpp"
#include "graph/run/host_step.hpp"

namespace cisoid::graph {

void plan(Planner& planner, NodeId id, const kind::Scatter& /*kind*/) {
  const Node& node = planner.graph[id];
  if (node.inputs.size() == 3) {  // The last has the elements that no position names.
    const Place place = identity_place(node.shape);
    ProgramBuilder builder = planner.builder_over(node.shape);
    const Value value = builder.value_at(node.inputs[2], place);
    builder.store(value, planner.storage_for(id), place);
    planner.add_map(node, std::move(builder).finish());
  }
  const Node& values = planner.graph[planner.graph[id].inputs[0]];
  const Place place = identity_place(values.shape);
  ProgramBuilder builder = planner.builder_over(values.shape);
  const Value value = builder.value_at(planner.graph[id].inputs[0], place);
  const Value position = builder.value_at(planner.graph[id].inputs[1], place);
  builder.store(
      value, planner.storage_for(id),
      builder.at_position({std::vector<Coordinate>(1)}, 0, position, planner.graph[id].size()));
  planner.add_map(values, std::move(builder).finish());
}

void plan(Planner& planner, NodeId id, const kind::Assemble& kind) {
  const Node& node = planner.graph[id];
  for (std::size_t k = 0; k < node.inputs.size(); ++k) {
    const Node& piece = planner.graph[node.inputs[k]];
    const Place place = identity_place(piece.shape);
    ProgramBuilder builder = planner.builder_over(piece.shape);
    const Value value = builder.value_at(node.inputs[k], place);
    builder.store(value, {planner.storage_for(id).buffer, allocation_alignment, kind.places[k]},
                  place);
    planner.add_map(piece, std::move(builder).finish());
  }
}

void plan(Planner& planner, NodeId id, const kind::Transfer& /*kind*/) {
  const Node& node = planner.graph[id];
  const int source = planner.filled_storage(node.inputs.front()).buffer;
  planner.add_step({fmt::format("copy: {} from {}", describe(node),
                                name(planner.graph[node.inputs.front()].device)),
                    node.device,
                    nullptr,
                    {source},
                    {planner.storage_for(id).buffer}});
}

void plan(Planner& planner, NodeId id, const kind::HostTable& kind) {
  const Node& node = planner.graph[id];
  std::vector<HostInput> inputs;
  std::vector<int> reads;
  for (const NodeId input : node.inputs) {
    reads.push_back(planner.filled_storage(input).buffer);
    inputs.push_back({reads.back(), planner.graph[input].dtype, planner.graph[input].size()});
  }
  const int output = planner.storage_for(id).buffer;
  planner.add_step({fmt::format("table: {} for {}", describe(node), kind.request.function),
                    node.device,
                    host_step(kind, std::move(inputs), output),
                    std::move(reads),
                    {output}});
}

}  // namespace cisoid::graph
