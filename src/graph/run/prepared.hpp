#pragma once

#include <memory>
#include <vector>

#include "graph/run/plan.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::detail {

// A trace's plan with memory for all its arrays, so that running it again traces and allocates
// nothing.
class PreparedPlan {
 public:
  explicit PreparedPlan(const graph::Trace& trace);

  [[nodiscard]] std::vector<std::shared_ptr<core::Buffer>> outputs() const;
  void run() const;

  // Over `outputs`, and checked after each run.
  std::vector<graph::Trace::Requirement> requirements;

 private:
  std::shared_ptr<const graph::Plan> plan_;
  std::vector<std::shared_ptr<core::Buffer>> buffers_;
  std::vector<void*> addresses_;
  std::vector<backend::ScalarBytes> scalars_;
  backend::Bindings bindings_;
  // Set if one step on the CPU is all there is to do. A short transform takes only nanoseconds.
  const backend::Executable* only_step_ = nullptr;
};

}  // namespace cisoid::detail
