// The steps of reductions and scans.
#include <fmt/format.h>

#include "backend/all_primitives.hpp"
#include "backend/rewrite.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/folds.hpp"
#include "graph/plan/overlap_add.hpp"
#include "graph/plan/planner.hpp"

namespace cisoid::graph {
namespace {

std::string_view name_of(Reduction reduction) {
  switch (reduction) {
    case Reduction::sum: return "sum";
    case Reduction::product: return "product";
    case Reduction::minimum: return "minimum";
    case Reduction::maximum: break;
  }
  return "maximum";
}

// What a reduction loads: its operand, or partial sums of that.
Program terms_program(Planner& planner, NodeId terms) {
  if (planner.partition.stored[terms]) planner.filled_storage(terms);
  if (!planner.partly_summed.contains(terms)) return planner.load_program(terms);
  const Storage& storage = planner.storage_for(terms);
  const Shape shape = domain_of(storage.layout.shape);
  return backend::loading(shape, backend::wide_type(planner.graph[terms].dtype),
                          backend::dense_access(storage.buffer, shape, backend::axes_of(shape)));
}

}  // namespace

void plan(Planner& planner, NodeId id, const kind::Reduce& kind) {
  const Node& node = planner.graph[id];
  if (finish_fold(planner, id) || plan_overlap_add(planner, id)) return;
  backend::Reduce reduce{kind.reduction, terms_program(planner, node.inputs.front()),
                         planner.store_program(id)};
  if (planner.partly_summed.contains(node.inputs.front()) &&
      reduce.load.shape == reduce.finish.shape) {
    // The transform has left nothing to add up.
    return planner.add_map(node, backend::chained(reduce.load, reduce.finish));
  }
  arrange_reduction(reduce, kind.axes);
  planner.add_step(
      fmt::format("reduce: {} of {} to {}", name_of(kind.reduction),
                  describe(planner.graph[node.inputs.front()]), core::format_shape(node.shape)),
      node.device, reduce, {&reduce.load, &reduce.finish});
}

void plan(Planner& planner, NodeId id, const kind::Scan& kind) {
  const Node& node = planner.graph[id];
  backend::Scan scan{planner.load_program(node.inputs.front()), planner.store_program(id),
                     kind.is_naive};
  arrange_rows({&scan.load, &scan.store}, {kind.axis});
  planner.add_step(fmt::format("scan: sum along axis {} of {}", kind.axis,
                               describe(planner.graph[node.inputs.front()])),
                   node.device, scan, {&scan.load, &scan.store});
}

}  // namespace cisoid::graph
