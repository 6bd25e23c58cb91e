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

core::Key Graph::key() const {
  core::Key key(outputs);
  for (const Node& node : nodes) {
    key.add(std::array<int, 10>{
        static_cast<int>(node.kind), static_cast<int>(node.dtype),
        node.device.is_cuda() ? node.device.index() : -1, node.slot, node.alignment, node.axis,
        (node.inverse ? 1 : 0) + (node.is_real ? 2 : 0) + (node.is_plain ? 4 : 0),
        static_cast<int>(node.op), static_cast<int>(node.reduction),
        static_cast<int>(node.layouts.size())});
    key.add(node.shape);
    key.add(node.inputs);
    if (node.kind == Kind::reduce || node.kind == Kind::transform) key.add(node.axes);
    if (node.kind == Kind::pad) key.add(node.before);
    if (node.kind == Kind::polyphase) {
      key.add(std::array{node.rates.up, node.rates.down, node.rates.offset});
    }
    for (const core::Layout& layout : node.layouts) {
      key.add(layout.strides);
      key.add(layout.offset);
    }
  }
  return key;
}

}  // namespace cisoid::graph
