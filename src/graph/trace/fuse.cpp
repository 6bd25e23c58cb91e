#include "cisoid/fuse.hpp"

#include "core/check.hpp"
#include "graph/run/prepared_plan.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::detail {
namespace {

std::vector<Array> values_at(const std::vector<Array*>& handles) {
  std::vector<Array> arrays;
  arrays.reserve(handles.size());
  for (const Array* handle : handles) arrays.push_back(*handle);
  return arrays;
}

}  // namespace

void run_fused(const FusedBody& body, const Out* out) {
  std::vector<Array*> handles;
  const graph::Body traced = [&] { return values_at(handles = body()); };
  if (out != nullptr) graph::formulas_into("fuse", out->arrays, traced);
  const std::vector<Array> results = out != nullptr ? out->arrays : graph::formulas(traced);
  for (std::size_t k = 0; k < handles.size(); ++k) *handles[k] = results[k];
}

std::string explain_fused(const FusedBody& body) {
  return graph::explain([&] { return values_at(body()); });
}

std::shared_ptr<const PreparedPlan> prepare_fused(const FusedBody& body) {
  if (graph::is_tracing()) {
    core::fail<TraceError>("prepare", "it cannot be called inside a fused function");
  }
  std::vector<Array*> handles;
  const auto plan = std::make_shared<PreparedPlan>(
      graph::Inputs(), [&](graph::Inputs) { return values_at(handles = body()); });
  const std::vector<Array>& results = plan->allocate();
  for (std::size_t k = 0; k < handles.size(); ++k) *handles[k] = results[k];
  return plan;
}

void run_prepared(const PreparedPlan& plan) { plan.run_in_place(); }

void run_untraced(const std::function<void()>& calls) {
  const graph::Untraced eager;
  calls();
}

Array traced_argument(const Array& x) { return graph::Trace::current()->mark(x); }

std::vector<Array> traced_argument(const std::vector<Array>& arrays) {
  std::vector<Array> marked;
  marked.reserve(arrays.size());
  for (const Array& x : arrays) marked.push_back(traced_argument(x));
  return marked;
}

}  // namespace cisoid::detail
