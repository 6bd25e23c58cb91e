// The step of a transform, with those that it has absorbed.
#include "graph/plan/transforms.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "backend/all_primitives.hpp"
#include "backend/rewrite.hpp"
#include "core/dtypes.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/companions.hpp"
#include "graph/plan/folds.hpp"
#include "graph/plan/overlap_add.hpp"
#include "graph/plan/row_sums.hpp"

namespace cisoid::graph {

std::vector<NodeId> users_of_epilogue(const Graph& graph, const Partition& partition,
                                      NodeId transform) {
  const Region& region = partition.epilogues.at(transform);
  const auto is_member = [&](NodeId id) { return region.contains(id); };
  if (std::ranges::any_of(graph.outputs, is_member, &Output::node)) return {};
  std::set<NodeId> users;
  for (const auto& [id, place] : region.places)
    std::ranges::remove_copy_if(partition.users[id], std::inserter(users, users.end()), is_member);
  return {users.begin(), users.end()};
}

TransformStep::TransformStep(Planner& planner, NodeId transform) : id(transform) {
  const Node& node = planner.graph[id];
  const auto& kind = std::get<kind::Transform>(node.kind);
  const auto middle = planner.partition.middles.find(id);
  const bool has_middle = middle != planner.partition.middles.end();
  const Region& region = has_middle ? middle->second : planner.partition.epilogues.at(id);
  axes = kind.axes;
  spectral.dtype = core::complex_type(node.dtype);
  spectral.inverse = kind.inverse != has_middle;
  spectral.axes = static_cast<int>(axes.size());
  spectral.is_real = kind.is_real;
  for (const NodeId first : region.roots) add_load(planner, first, spectral);

  const auto direction = [&](bool inverse) {
    return fmt::format("{}{}fft", inverse ? "i" : "", kind.is_real ? "r" : "");
  };
  const bool has_sums = spectral.load_sums[0] || spectral.load_sums[1];
  title = fmt::format("{}spectral: {}{}{}", has_middle ? "fused " : "",
                      region.roots.size() == 2 ? "2 x " : "", has_sums ? "sum -> " : "",
                      direction(spectral.inverse));
  if (has_middle) {
    ProgramBuilder builder = planner.builder_over(planner.graph[node.inputs.front()].shape);
    const Value spectrum = builder.compute_region(region).at(node.inputs.front());
    spectral.middle = std::move(builder).finish(spectrum);
    title += " -> map -> " + direction(kind.inverse);
  }
  title += fmt::format(" along {} {} of {}", axes.size() == 1 ? "axis" : "axes",
                       fmt::join(axes, " and "), describe(node));
}

std::vector<Program*> TransformStep::programs() {
  std::vector<Program*> all;
  backend::for_each_program(spectral, [&](Program& program) { all.push_back(&program); });
  // The store's shape stands for all.
  std::ranges::rotate(all, std::ranges::find(all, &spectral.store));
  return all;
}

void TransformStep::add_to(Planner& planner) {
  // A transform that gives an infinity gives NaNs anyway.
  spectral.store = backend::with_squared_parts(std::move(spectral.store));
  if (spectral.middle) spectral.middle = backend::with_squared_parts(std::move(*spectral.middle));
  planner.add_step(std::move(title), planner.graph[id].device, spectral, programs());
}

void plan(Planner& planner, NodeId id, const kind::Transform& /*kind*/) {
  if (ends_in_overlap_add(planner, id)) return;  // The step is planned with that sum.
  TransformStep step(planner, id);
  if (!fold_results(planner, step) && !sum_rows(planner, step)) {
    step.spectral.store = planner.store_program(id);
    arrange_rows(step.programs(), step.axes);
  }
  step.add_to(planner);
}

}  // namespace cisoid::graph
