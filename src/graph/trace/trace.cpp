#include "graph/trace/trace.hpp"

#include <atomic>
#include <bit>
#include <utility>

#include "core/array_state.hpp"
#include "core/check.hpp"

namespace cisoid::graph {

using core::ArrayState;

Trace::Trace() : outer_(std::exchange(current(), this)) {
  static std::atomic<std::uint64_t> count = 0;
  id_ = ++count;
  graph.nodes.reserve(8);
}

Trace::~Trace() { current() = outer_; }

Array Trace::add(Node node) {
  if (node.size() == 0) {
    return ArrayState::make({.dtype = node.dtype,
                             .device = node.device,
                             .layout = core::contiguous_layout(node.shape),
                             .trace = id_});
  }
  graph.nodes.push_back(std::move(node));
  return array_of(graph.size() - 1);
}

Array Trace::array_of(NodeId id) const {
  return ArrayState::make({.dtype = graph[id].dtype,
                           .device = graph[id].device,
                           .layout = core::contiguous_layout(graph[id].shape),
                           .value = std::make_shared<detail::TracedValue>(detail::TracedValue{id}),
                           .trace = id_});
}

bool Trace::is_whole(const Array& x) const {
  return x.is_contiguous() && x.size() == graph[ArrayState::of(x).value->node].size();
}

void Trace::check_member(const Array& x) const {
  const std::uint64_t owner = ArrayState::of(x).trace;
  if (owner != 0 && owner != id_) {
    core::fail<TraceError>("fuse",
                           "a traced array was kept after its call, or passed to another thread; "
                           "return it from the fused function instead");
  }
}

Array Trace::mark(const Array& x) const {
  check_member(x);
  ArrayState state = ArrayState::of(x);
  state.trace = id_;
  return ArrayState::make(std::move(state));
}

NodeId Trace::node_of(const Array& x) {
  check_member(x);
  const ArrayState& state = ArrayState::of(x);
  if (!state.value) return leaf_of(x);
  const NodeId base = state.value->node;
  if (x.shape() == graph[base].shape && x.is_contiguous()) return base;
  graph.nodes.push_back({kind::View{state.layout}, x.dtype(), x.device(), x.shape(), {base}});
  return graph.size() - 1;
}

NodeId Trace::leaf_of(const Array& x) {
  // An array that is used again is loaded once. Looking only a little way back keeps tracing
  // linear.
  constexpr int recent = 32;
  const ArrayState& state = ArrayState::of(x);
  for (int slot = graph.leaf_count; slot-- > std::max(0, graph.leaf_count - recent);) {
    const ArrayState& known = ArrayState::of(leaves[slot]);
    if (known.buffer == state.buffer && known.dtype == state.dtype &&
        known.layout == state.layout) {
      return leaf_nodes_[slot];
    }
  }
  leaves.push_back(x);
  leaf_nodes_.push_back(graph.size());
  graph.nodes.push_back({kind::Leaf{graph.leaf_count++, alignment_of(x), x.strides()}, x.dtype(),
                         x.device(), x.shape()});
  return leaf_nodes_.back();
}

bool is_computed(const Array& x) { return ArrayState::of(x).value != nullptr && x.size() != 0; }

int alignment_of(const Array& x) {
  return 1 << std::countr_zero(reinterpret_cast<std::uintptr_t>(core::address_of(x)) | 16U);
}

}  // namespace cisoid::graph
