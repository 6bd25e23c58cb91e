// Primitives that run inside a transform's step, where its back end allows:
// 1. A sum along the transformed axis that only the transform's load needs, such as a mean to
// remove.
// 2. An earlier transform of the same kind, whose results meet its own bin for bin.
#pragma once

#include <vector>

#include "backend/spectral.hpp"
#include "graph/plan/partition.hpp"

namespace cisoid::graph {

class Planner;

// Makes the transform the owner of such a sum, and of the nodes that lead from it to the load.
void absorb_load_sum(const Graph& graph, NodeId transform, Partition& partition);

// The transform before this one, if it is alike, both are free, and it can wait. Else no_node.
NodeId like_transform_before(const Graph& graph, const Partition& partition, NodeId transform);

// Appends a transform's operand to the loads, with the sum that it has absorbed.
void add_load(Planner& planner, NodeId transform, backend::Spectral& spectral);

}  // namespace cisoid::graph
