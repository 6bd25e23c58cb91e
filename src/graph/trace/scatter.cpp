#include "graph/trace/scatter.hpp"

#include "graph/run/plan.hpp"
#include "graph/trace/record.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::graph {

void scatter_into(std::string_view function, const Array& destination, const Body& body) {
  const Node scattered = like(destination, kind::Scatter{});
  if (is_tracing()) {
    formulas_into(function, {destination}, [&] {
      std::vector<Array> inputs = body();
      inputs.push_back(destination);
      return std::vector{record(scattered, inputs)};
    });
    return;
  }
  Trace trace;
  const NodeId node = trace.node_of(record(scattered, body()));
  trace.graph.outputs.push_back({node, trace.node_of(destination)});
  plan_for(trace.graph)->run(trace);
}

}  // namespace cisoid::graph
