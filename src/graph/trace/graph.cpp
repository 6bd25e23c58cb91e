#include "graph/trace/graph.hpp"

namespace cisoid::graph {

std::vector<bool> Graph::live_nodes() const {
  std::vector<bool> live(nodes.size());
  for (const Output& output : outputs) live[output.node] = true;
  for (NodeId id = size(); id-- > 0;) {
    if (!live[id]) continue;
    for (const NodeId input : nodes[id].inputs) live[input] = true;
  }
  return live;
}

}  // namespace cisoid::graph
