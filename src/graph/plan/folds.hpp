// Reductions along a transform's own axes, as in max(abs(ifft(x)), axis -1). The transform's step
// stores only their results, and each reduction's step is left with its epilogue.
#pragma once

#include "graph/plan/transforms.hpp"

namespace cisoid::graph {

// Gives the step such a store, and arranges its axes, if nothing else needs its results.
bool fold_results(Planner& planner, TransformStep& step);

// Adds the step of a reduction, if a transform has done it.
bool finish_fold(Planner& planner, NodeId reduction);

}  // namespace cisoid::graph
