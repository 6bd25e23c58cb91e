#include "graph/trace/record.hpp"

#include "core/array_state.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::graph {

Array record(Node node, std::span<const Array> inputs) {
  Trace* trace = Trace::current();
  if (trace == nullptr) return formula([&] { return record(std::move(node), inputs); });
  for (const Array& input : inputs) {
    trace->check_member(input);
    if (node.size() != 0) node.inputs.push_back(trace->node_of(input));
  }
  return trace->add(std::move(node));
}

Array record(Node node, const Array& input) { return record(std::move(node), {&input, 1}); }

Node like(const Array& x, kind::Any kind) {
  return {std::move(kind), x.dtype(), x.device(), x.shape()};
}

Array dense(const Array& x) {
  const bool in_memory = core::ArrayState::of(x).buffer != nullptr && x.size() != 0;
  const bool awkward = in_memory && (!x.is_contiguous() || alignment_of(x) < itemsize(x.dtype()));
  return awkward ? cast(x, x.dtype()) : x;
}

}  // namespace cisoid::graph
