#include "graph/run/prepared.hpp"

#include "cisoid/fuse.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "graph/trace/formula.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::detail {

PreparedPlan::PreparedPlan(const graph::Trace& trace)
    : plan_(graph::plan_for(trace.graph)), scalars_(trace.scalars) {
  for (const Array& leaf : trace.leaves) {
    buffers_.push_back(ArrayState::of(leaf).buffer);
    addresses_.push_back(core::address_of(leaf));
  }
  for (std::size_t slot = buffers_.size(); slot < plan_->buffers.size(); ++slot) {
    const graph::Plan::BufferUse& use = plan_->buffers[slot];
    buffers_.push_back(graph::backend_for(use.device).allocate(use.bytes));
    addresses_.push_back(buffers_.back()->data());
  }
  bindings_ = {addresses_, scalars_};
  if (plan_->steps.size() == 1 && plan_->steps[0].device.is_cpu() && trace.requirements.empty()) {
    only_step_ = plan_->steps[0].executable.get();
  }
}

std::vector<std::shared_ptr<core::Buffer>> PreparedPlan::outputs() const {
  std::vector<std::shared_ptr<core::Buffer>> outputs;
  outputs.reserve(plan_->output_buffers.size());
  for (const int slot : plan_->output_buffers) outputs.push_back(buffers_[slot]);
  return outputs;
}

void PreparedPlan::run() const {
  if (graph::Trace::current() != nullptr) {
    core::fail<TraceError>("prepare", "a prepared call cannot run inside a fused function");
  }
  if (only_step_ != nullptr) return only_step_->run(bindings_);
  for (std::size_t slot = 0; slot < buffers_.size(); ++slot) {
    const bool is_leaf = plan_->buffers[slot].bytes == 0;
    buffers_[slot]->acquire(is_leaf ? core::Use::read : core::Use::write);
  }
  for (const graph::Plan::Step& step : plan_->steps) plan_->run(step, bindings_);
  for (const graph::Trace::Requirement& requirement : requirements) requirement.check();
}

void run_prepared(const PreparedPlan& plan) { plan.run(); }

}  // namespace cisoid::detail
