#include "graph/plan/planner.hpp"

namespace cisoid::graph {

void plan(Planner& /*planner*/, NodeId /*id*/, const kind::Matmul& /*kind*/) {
  throw std::logic_error("not written");
}

}  // namespace cisoid::graph
