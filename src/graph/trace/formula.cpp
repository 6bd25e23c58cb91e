#include "graph/trace/formula.hpp"

#include <algorithm>
#include <utility>

#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/plan.hpp"
#include "graph/run/results.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::graph {
namespace {

using core::ArrayState;

// Runs the trace for its results, which come back as ordinary arrays.
std::vector<Array> evaluate(Trace& trace, std::vector<Array> arrays) {
  Results results(trace, std::move(arrays));
  results.bind(trace.graph.outputs.empty() ? Buffers() : plan_for(trace.graph)->run(trace));
  results.check();
  return std::move(results.arrays);
}

// Compares address ranges, since two wrapped arrays may share memory without sharing a buffer.
bool may_overlap(const Array& a, const Array& b) {
  if (a.device() != b.device() || a.size() == 0 || b.size() == 0) return false;
  const auto range = [](const Array& x) {
    const backend::Extent elements = backend::extent({0, x.strides()}, x.shape());
    const auto first = reinterpret_cast<std::intptr_t>(core::address_of(x));
    return backend::Extent{first + elements.low * itemsize(x.dtype()),
                           first + (elements.high + 1) * itemsize(x.dtype())};
  };
  return range(a).low < range(b).high && range(b).low < range(a).high;
}

// Whether the results can go straight to their destinations, with no point reading what another
// has written.
bool can_write_directly(const Trace& trace, const std::vector<Array>& destinations) {
  if (!trace.requirements.empty()) return false;
  const bool elementwise =
      destinations.size() == 1 && std::ranges::all_of(trace.graph.nodes, [](const Node& node) {
        return node.is<kind::Leaf>() || node.role() == Role::elementwise;
      });
  for (const Array& destination : destinations) {
    for (const Array& leaf : trace.leaves) {
      if (!may_overlap(destination, leaf)) continue;
      const bool same_elements = core::address_of(leaf) == core::address_of(destination) &&
                                 leaf.strides() == destination.strides() &&
                                 itemsize(leaf.dtype()) == itemsize(destination.dtype());
      if (!elementwise || !same_elements) return false;
    }
    for (const Array& other : destinations) {
      if (&other != &destination && may_overlap(destination, other)) return false;
    }
  }
  return true;
}

// Checks the results against their destinations, and casts them.
std::vector<Array> fitted(std::string_view function, const std::vector<Array>& destinations,
                          std::vector<Array> results) {
  if (results.size() != destinations.size()) {
    core::fail(function, "there are {} results, but {} destinations", results.size(),
               destinations.size());
  }
  for (std::size_t k = 0; k < results.size(); ++k) {
    Trace::current()->check_member(destinations[k]);
    core::check_out(function, destinations[k], results[k]);
    results[k] = cast(results[k], destinations[k].dtype());
  }
  return results;
}

// Moves a traced array, and every view of it, on to a node that holds the new values.
void write_traced(std::string_view function, Trace& trace, const Array& destination,
                  const Array& values) {
  if (destination.size() == 0) return;
  const ArrayState& state = ArrayState::of(destination);
  if (!state.value) {
    core::fail<TraceError>(function,
                           "a fused function cannot write to an argument or an outside array; "
                           "return the result, or call it with out(...)");
  }
  Array updated = values;
  if (!trace.is_whole(destination)) {
    const Shape shape = trace.graph[state.value->node].shape;
    const core::Layout all = core::contiguous_layout(shape);
    updated = assemble(shape, {{core::with_layout(destination, all), all}, {values, state.layout}});
  }
  state.value->node = trace.node_of(updated);
  trace.typed_views.follow_write_to(destination);
}

}  // namespace

bool is_tracing() { return Trace::current() != nullptr; }

std::vector<Array> formulas(const Body& body) {
  if (Trace* outer = Trace::current()) {
    const NodeId first_new = outer->graph.size();
    std::vector<Array> results = body();
    for (Array& x : results) {
      // Laid out as it would be if this were the outermost formula.
      if (is_computed(x) && ArrayState::of(x).value->node >= first_new && !outer->is_whole(x)) {
        x = cast(x, x.dtype());
      }
    }
    return results;
  }
  Trace trace;
  return evaluate(trace, body());
}

Array formula(const std::function<Array()>& body) {
  return formulas([&] { return std::vector{body()}; }).front();
}

void formulas_into(std::string_view function, const std::vector<Array>& destinations,
                   const Body& body) {
  if (Trace* outer = Trace::current()) {
    const std::vector<Array> results = fitted(function, destinations, body());
    for (std::size_t k = 0; k < results.size(); ++k) {
      write_traced(function, *outer, destinations[k], results[k]);
    }
    return;
  }

  Trace trace;
  std::vector<Array> results = fitted(function, destinations, body());
  if (can_write_directly(trace, destinations)) {
    for (std::size_t k = 0; k < results.size(); ++k) {
      if (results[k].size() == 0) continue;
      trace.graph.outputs.push_back({trace.node_of(results[k]), trace.node_of(destinations[k])});
    }
    if (!trace.graph.outputs.empty()) plan_for(trace.graph)->run(trace);
    return;
  }
  results = evaluate(trace, std::move(results));
  const Untraced eager;
  const core::Uninterruptible all_or_none;
  for (std::size_t k = 0; k < results.size(); ++k) {
    formulas_into(function, {destinations[k]}, [&] { return std::vector{results[k]}; });
  }
}

std::string explain(const Body& body) {
  if (is_tracing())
    core::fail<TraceError>("explain", "it cannot be called inside a fused function");
  Trace trace;
  const Results results(trace, body());
  return plan_for(trace.graph)->describe();
}

void require(const Array& holds, std::exception_ptr error) {
  Trace::current()->requirements.push_back({holds, std::move(error)});
}

Untraced::Untraced() : suspended_(std::exchange(Trace::current(), nullptr)) {}
Untraced::~Untraced() { Trace::current() = suspended_; }

}  // namespace cisoid::graph
