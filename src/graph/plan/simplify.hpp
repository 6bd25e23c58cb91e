// Rewriting a graph before it is partitioned. The outputs keep their values, up to rounding.
#pragma once

#include "graph/trace/graph.hpp"

namespace cisoid::graph {

// Drops dead nodes, and does once the element-wise work and the reductions that the graph repeats.
Graph without_repeats(const Graph& graph);

// Writes out a sum, minimum or maximum of a few terms as element-wise nodes, where that lets it be
// computed in the loads of another primitive.
Graph with_short_reductions_unrolled(const Graph& graph);

}  // namespace cisoid::graph
