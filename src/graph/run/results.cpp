#include "graph/run/results.hpp"

#include "core/array_state.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {

using core::ArrayState;

Results::Results(Trace& trace, std::vector<Array> arrays)
    : arrays(std::move(arrays)), requirements(trace.requirements) {
  const auto add = [&](const Array& x) {
    trace.check_member(x);
    if (!is_computed(x)) return;
    const NodeId base = ArrayState::of(x).value->node;
    const bool as_it_is = trace.is_whole(x) && !trace.graph[base].is<kind::Leaf>();
    const NodeId node = as_it_is ? base : trace.node_of(cast(x, x.dtype()));
    trace.graph.outputs.push_back({node});
  };
  for (const Array& x : this->arrays) add(x);
  for (const Trace::Requirement& requirement : requirements) add(requirement.holds);
}

void Results::bind(const Buffers& buffers) {
  auto next = buffers.begin();
  const auto untrace = [&](Array& x) {
    if (!core::is_traced(x)) return;
    if (is_computed(x)) {
      x = ArrayState::make(
          {x.dtype(), x.device(), core::contiguous_layout(x.shape()), true, *next++});
      return;
    }
    ArrayState state = ArrayState::of(x);
    state.trace = 0;
    state.value = nullptr;
    x = ArrayState::make(std::move(state));
  };
  for (Array& x : arrays) untrace(x);
  for (Trace::Requirement& requirement : requirements) untrace(requirement.holds);
}

void Results::check() const {
  for (const auto& [holds, error] : requirements) {
    bool value = false;
    download("fuse", holds, &value, bool_);
    if (!value) std::rethrow_exception(error);
  }
}

}  // namespace cisoid::graph
