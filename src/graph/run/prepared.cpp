#include "graph/run/prepared.hpp"

#include <algorithm>

#include "core/array_state.hpp"
#include "core/cache.hpp"
#include "core/check.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/prepared_plan.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::detail {

PreparedPlan::PreparedPlan(graph::Inputs inputs, const graph::BodyOfInputs& body) {
  graph::Trace trace;
  trace.is_replayed = true;
  // Inputs may share a buffer, so each gets a stand-in, which tells its views from the others'.
  std::vector<Array> stand_ins;
  for (const Array& x : inputs) {
    ArrayState state = ArrayState::of(trace.mark(x));
    state.buffer = std::make_shared<core::Buffer>(state.buffer->data());
    stand_ins.push_back(ArrayState::make(std::move(state)));
  }
  results_.emplace(trace, body(stand_ins));
  plan_ = graph::plan_for(trace.graph);
  scalars_ = trace.scalars;
  for (const Array& leaf : trace.leaves) {
    const std::shared_ptr<core::Buffer>& buffer = ArrayState::of(leaf).buffer;
    const auto input = std::ranges::find(stand_ins, buffer,
                                         [](const Array& x) { return ArrayState::of(x).buffer; });
    if (input != stand_ins.end()) {
      sources_.push_back(
          {nullptr, core::address_of(leaf) - core::address_of(*input), input - stand_ins.begin()});
    } else {
      sources_.push_back({buffer, core::address_of(leaf) - buffer->data()});
      kept_bytes_ += leaf.size() * itemsize(leaf.dtype());
    }
  }
}

std::vector<Array> PreparedPlan::run(graph::Inputs inputs) const {
  std::vector<graph::Plan::Leaf> leaves;
  leaves.reserve(sources_.size());
  for (const auto& [buffer, offset, input] : sources_) {
    leaves.push_back(buffer ? graph::Plan::Leaf{buffer.get(), buffer->data() + offset}
                            : graph::Plan::Leaf{ArrayState::of(inputs[input]).buffer.get(),
                                                core::address_of(inputs[input]) + offset});
  }
  graph::Results results = *results_;
  results.bind(plan_->run(leaves, scalars_));
  results.check();
  return std::move(results.arrays);
}

const std::vector<Array>& PreparedPlan::allocate() {
  for (const auto& [device, bytes, is_written, is_output] :
       std::span(plan_->buffers).subspan(sources_.size())) {
    sources_.push_back({graph::backend_for(device).allocate(bytes), 0});
  }
  for (const Source& source : sources_) addresses_.push_back(source.buffer->data() + source.offset);
  graph::Buffers outputs;
  for (const int slot : plan_->output_buffers) outputs.push_back(sources_[slot].buffer);
  results_->bind(outputs);
  if (plan_->steps.size() == 1 && plan_->steps[0].device.is_cpu() &&
      results_->requirements.empty()) {
    only_step_ = plan_->steps[0].executable.get();
  }
  return results_->arrays;
}

void PreparedPlan::run_in_place() const {
  if (graph::Trace::current() != nullptr) {
    core::fail<TraceError>("prepare", "a prepared call cannot run inside a fused function");
  }
  const backend::Bindings bindings{addresses_, scalars_};
  if (only_step_ != nullptr) return only_step_->run(bindings);
  for (std::size_t slot = 0; slot < sources_.size(); ++slot) {
    const bool is_leaf = plan_->buffers[slot].bytes == 0;
    sources_[slot].buffer->acquire(is_leaf ? core::Use::read : core::Use::write);
  }
  for (const graph::Plan::Step& step : plan_->steps) plan_->run(step, bindings);
  results_->check();
}

}  // namespace cisoid::detail

namespace cisoid::graph {

std::vector<Array> run_prepared(core::Key key, Inputs inputs, const BodyOfInputs& body) {
  const auto has_no_memory = [](const Array& x) { return core::is_traced(x) || x.size() == 0; };
  if (is_tracing() || !key.is_whole() || std::ranges::any_of(inputs, has_no_memory)) {
    return formulas([&] { return body(inputs); });
  }
  for (const Array& x : inputs)
    key.add_all(x.dtype(), x.device(), alignment_of(x), x.shape(), x.strides());
  static auto* const cache = new core::Cache(std::int64_t{64} << 20);
  const auto prepare = [&] {
    const auto plan = std::make_shared<detail::PreparedPlan>(inputs, [&](Inputs traced) {
      std::vector<Array> results = body(traced);
      // Each run gives new arrays, and never a view of an input or a table.
      for (Array& x : results) x = is_computed(x) ? x : cast(x, x.dtype());
      return results;
    });
    return core::Sized<detail::PreparedPlan>{plan, plan->footprint_bytes()};
  };
  return cache->get<detail::PreparedPlan>(key, prepare)->run(inputs);
}

}  // namespace cisoid::graph
