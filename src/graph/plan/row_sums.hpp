// Sums over the rows of a transform's results, as in mean(abs(fft(x)), axis 0). The transform adds
// up several rows before it stores anything, and each reduction gets only those partial sums.
#pragma once

#include "graph/plan/transforms.hpp"

namespace cisoid::graph {

// Gives the step such a store, and arranges its axes, if nothing but such sums needs its results.
bool sum_rows(Planner& planner, TransformStep& step);

}  // namespace cisoid::graph
