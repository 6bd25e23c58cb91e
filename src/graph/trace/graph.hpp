// A traced expression: everything that a plan depends on, and no memory or values. It is its own
// key.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/trace/kinds.hpp"

namespace cisoid::graph {

// A node's position in its graph. Inputs come before their users.
using NodeId = int;

using kind::Role;

// No node is empty.
struct Node {
  kind::Any kind;
  DType dtype;
  Device device;
  Shape shape;
  std::vector<NodeId> inputs{};

  // Its parameters, or null if it is of another kind.
  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&kind);
  }
  template <typename Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(kind);
  }
  [[nodiscard]] Role role() const {
    return std::visit([](const auto& one) { return one.role; }, kind);
  }
  [[nodiscard]] bool is_pointwise() const {
    return role() == Role::elementwise || role() == Role::indexing;
  }
  [[nodiscard]] std::int64_t size() const { return core::element_count(shape); }
};

inline constexpr NodeId no_node = -1;

struct Output {
  NodeId node;
  // A leaf to write to, in place of a new array. `node` then has no users.
  NodeId destination = no_node;
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Output> outputs;
  int leaf_count = 0;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes.size()); }

  // Which nodes the outputs' values depend on.
  [[nodiscard]] std::vector<bool> live_nodes() const;
};

}  // namespace cisoid::graph
