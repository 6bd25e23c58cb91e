// The graph that a thread is recording, with the arrays and scalars that it will run on.
#pragma once

#include <cstdint>
#include <exception>
#include <vector>

#include "backend/backend.hpp"
#include "graph/trace/graph.hpp"
#include "graph/trace/typed_views.hpp"

namespace cisoid::graph {

// This thread's current trace for as long as it lives.
class Trace {
 public:
  Trace();
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  // Null outside a formula.
  static Trace*& current() {
    thread_local Trace* trace = nullptr;
    return trace;
  }

  // Records a node, and returns the traced array of its value.
  Array add(Node node);

  [[nodiscard]] Array array_of(NodeId id) const;
  // Whether x, which is computed, is all of its node's elements, in their order.
  [[nodiscard]] bool is_whole(const Array& x) const;

  // The node of x's elements as they are now. x is not empty.
  NodeId node_of(const Array& x);

  // x, with its memory, as an array of this trace: its values cannot be read.
  [[nodiscard]] Array mark(const Array& x) const;

  // Throws TraceError if x belongs to another trace.
  void check_member(const Array& x) const;

  struct Requirement {
    Array holds;
    std::exception_ptr error;
  };

  Graph graph;
  std::vector<Array> leaves;
  std::vector<backend::ScalarBytes> scalars;
  std::vector<Requirement> requirements;
  TypedViews typed_views;
  bool is_replayed = false;  // Whether its plan runs again, on leaves that hold other values.

 private:
  NodeId leaf_of(const Array& x);

  std::uint64_t id_;
  Trace* outer_;
  std::vector<NodeId> leaf_nodes_;
};

// Whether x has a node, and no memory.
bool is_computed(const Array& x);

// The largest power of two, up to 16, that divides x's address.
int alignment_of(const Array& x);

}  // namespace cisoid::graph
