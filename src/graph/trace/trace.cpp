#include "graph/trace/trace.hpp"

#include <atomic>
#include <bit>
#include <utility>

#include "core/array_state.hpp"
#include "core/check.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {

using core::ArrayState;

Trace::Trace() : outer_(std::exchange(current(), this)) {
  static std::atomic<std::uint64_t> count = 0;
  id_ = ++count;
  graph.nodes.reserve(8);
}

Trace::~Trace() { current() = outer_; }

void Trace::Requirement::check() const {
  bool value = false;
  download("fuse", holds, &value, bool_);
  if (!value) std::rethrow_exception(error);
}

Array Trace::add(Node node) {
  ArrayState state{.dtype = node.dtype,
                   .device = node.device,
                   .layout = core::contiguous_layout(node.shape),
                   .trace = id_};
  if (node.size() != 0) {
    state.value = std::make_shared<detail::TracedValue>(detail::TracedValue{graph.size()});
    graph.nodes.push_back(std::move(node));
  }
  return ArrayState::make(std::move(state));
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
  graph.nodes.push_back({.kind = Kind::view,
                         .dtype = x.dtype(),
                         .device = x.device(),
                         .shape = x.shape(),
                         .inputs = {base},
                         .layouts = {state.layout}});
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
  graph.nodes.push_back({.kind = Kind::leaf,
                         .dtype = x.dtype(),
                         .device = x.device(),
                         .shape = x.shape(),
                         .slot = graph.leaf_count++,
                         .alignment = alignment_of(x),
                         .layouts = {{x.shape(), x.strides(), 0}}});
  return leaf_nodes_.back();
}

int alignment_of(const Array& x) {
  return 1 << std::countr_zero(reinterpret_cast<std::uintptr_t>(core::address_of(x)) | 16U);
}

}  // namespace cisoid::graph
