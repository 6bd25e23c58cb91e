// What the rules for a transform's stores share.
#pragma once

#include <string>
#include <vector>

#include "backend/spectral.hpp"
#include "graph/plan/planner.hpp"

namespace cisoid::graph {

// The nodes outside a transform's epilogue that use it, or none if it has an output too.
std::vector<NodeId> users_of_epilogue(const Graph& graph, const Partition& partition,
                                      NodeId transform);

// A transform's step as it is built.
struct TransformStep {
  // Has the loads and the middle, but no store.
  TransformStep(Planner& planner, NodeId transform);

  std::vector<Program*> programs();
  // Adds it to the plan, once its programs' axes are arranged.
  void add_to(Planner& planner);

  NodeId id;
  std::vector<int> axes;
  backend::Spectral spectral;
  std::string title;
};

}  // namespace cisoid::graph
