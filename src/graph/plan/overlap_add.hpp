// A sum that adds up a transform's rows as overlapping frames, as signal/spectra/overlap_add.cpp
// writes it: the frames are padded, and a view lays each sample's terms along one axis. The two run
// as one step, so the frames are never stored.
#pragma once

#include "graph/plan/transforms.hpp"

namespace cisoid::graph {

// Whether nothing but such a sum needs a transform's results, and its back end takes both.
bool ends_in_overlap_add(const Planner& planner, NodeId transform);

// Adds the step, if a reduction is that sum.
bool plan_overlap_add(Planner& planner, NodeId reduction);

}  // namespace cisoid::graph
