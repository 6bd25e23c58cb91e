// Cutting a graph into primitives: which nodes each one computes, and which reach memory.
//
// A pointwise node is by default computed inside the loads of whatever uses it. Three rules change
// that:
// 1. A pointwise node is stored if the formula asks, if it is too large for one program, or if
//    that is quicker than computing it at each read (recomputation.hpp).
// 2. A transform absorbs up to two opposite transforms whose spectra reach only it, bin for bin.
// 3. A primitive goes on to compute every user that takes its results one for one, or one
//    for two.
// companions.hpp has two more.
#pragma once

#include <map>
#include <vector>

#include "graph/plan/place.hpp"
#include "graph/trace/graph.hpp"

namespace cisoid::graph {

// Nodes that a primitive computes from values in its registers, each with the element that a point
// of the primitive stands for.
struct Region {
  std::vector<NodeId> roots;  // The values in registers, in the order of the program's inputs.
  std::map<NodeId, Place> places;

  [[nodiscard]] bool contains(NodeId id) const { return places.contains(id); }
};

struct Partition {
  std::vector<bool> live;
  // The live ones, ascending, once for each operand. A primitive's further results are left out.
  std::vector<std::vector<NodeId>> users;
  // Whether its users load it. Leaves are, and outputs need not be.
  std::vector<bool> stored;
  // The primitive whose middle or epilogue has it, or no_node.
  std::vector<NodeId> owner;
  std::map<NodeId, Region> middles;    // By the transform that ends each.
  std::map<NodeId, Region> epilogues;  // By the first of their roots.
};

Partition partition(const Graph& graph);

}  // namespace cisoid::graph
