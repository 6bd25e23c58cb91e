// The steps of sorts, selections and rank filters.
#include <fmt/format.h>

#include "backend/all_primitives.hpp"
#include "backend/rewrite.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/planner.hpp"

namespace cisoid::graph {

void plan(Planner& planner, NodeId id, const kind::Order& kind) {
  const Node& node = planner.graph[id];
  backend::Order order{planner.load_program(node.inputs.front()), planner.store_program(id),
                       kind.task};
  std::vector<int> axes = {kind.axis};
  std::string title;
  if (auto* filter = std::get_if<backend::RankFilter>(&order.task)) {
    title = fmt::format("rank {} in windows of {} over", filter->rank,
                        core::format_shape(filter->window));
    axes = backend::axes_of(node.shape);
    filter->window.insert(filter->window.begin(), 1);  // The programs get an axis for one row.
  } else if (const auto* sort = std::get_if<backend::Sort>(&order.task)) {
    title = fmt::format("{}{} along axis {} of", sort->gives_positions ? "arg" : "",
                        sort->ranks.empty() ? "sort" : "partition", kind.axis);
  } else {
    title = fmt::format("select {} along axis {} of", node.shape[kind.axis], kind.axis);
  }
  arrange_rows({&order.load, &order.store}, axes);
  planner.add_step(fmt::format("order: {} {}", title, describe(planner.graph[node.inputs.front()])),
                   node.device, order, {&order.load, &order.store});
}

}  // namespace cisoid::graph
