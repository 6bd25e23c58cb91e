// The steps of polyphase and recursive filters.
#include <fmt/format.h>

#include "backend/all_primitives.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/planner.hpp"

namespace cisoid::graph {

void plan(Planner& planner, NodeId id, const kind::Polyphase& kind) {
  const Node& node = planner.graph[id];
  const Node& taps = planner.graph[node.inputs[1]];
  backend::Polyphase filter{planner.load_program(node.inputs[0]),
                            planner.store_program(id),
                            planner.filled_storage(node.inputs[1]).buffer,
                            taps.dtype,
                            taps.size(),
                            kind.rates.up,
                            kind.rates.down,
                            kind.rates.offset};
  arrange_rows({&filter.load, &filter.store}, {kind.axis});
  planner.add_step(
      fmt::format("polyphase: up {}, {} taps, down {} along axis {} of {}", filter.up, filter.taps,
                  filter.down, kind.axis, describe(planner.graph[node.inputs[0]])),
      node.device, filter, {&filter.load, &filter.store}, {filter.taps_buffer});
}

void plan(Planner& planner, NodeId id, const kind::Recurrence& kind) {
  const Node& node = planner.graph[id];
  const Node& coefficients = planner.graph[node.inputs[1]];
  backend::Recurrence filter{.load = planner.load_program(node.inputs[0]),
                             .store = planner.store_program(id),
                             .initial_state = {},
                             .final_state = {},
                             .coefficients_buffer = planner.filled_storage(node.inputs[1]).buffer,
                             .coefficients_dtype = coefficients.dtype,
                             .sections = static_cast<int>(coefficients.shape[0]),
                             .order = static_cast<int>(coefficients.shape[2]) - 1};
  std::vector<Program*> programs;
  if (node.inputs.size() == 3)
    programs.push_back(&filter.initial_state.emplace(planner.load_program(node.inputs[2])));
  for (const auto& [result, region] : planner.partition.epilogues) {
    if (result != id && planner.partition.owner[result] == id)
      programs.push_back(&filter.final_state.emplace(planner.store_program(result)));
  }
  arrange_rows({&filter.load, &filter.store}, {kind.axis}, programs);
  programs.insert(programs.end(), {&filter.load, &filter.store});
  planner.add_step(fmt::format("recurrence: {} x order {} along axis {} of {}", filter.sections,
                               filter.order, kind.axis, describe(node)),
                   node.device, filter, programs, {filter.coefficients_buffer});
}

}  // namespace cisoid::graph
