// For the functions that make nodes.
#pragma once

#include <span>

#include "graph/trace/graph.hpp"

namespace cisoid::graph {

// Adds a node to the thread's trace, or outside a formula computes it.
Array record(Node node, std::span<const Array> inputs = {});
Array record(Node node, const Array& input);

// A node with x's dtype, device and shape.
Node like(const Array& x, kind::Any kind);

// x, or a copy of it if it lies in memory with gaps or off its alignment. The planner stores a
// computed array densely by itself.
Array dense(const Array& x);

}  // namespace cisoid::graph
