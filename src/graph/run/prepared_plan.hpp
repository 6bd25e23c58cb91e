#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "graph/run/plan.hpp"
#include "graph/run/prepared.hpp"
#include "graph/run/results.hpp"

namespace cisoid::detail {

// A formula that is traced and planned, to be run many times.
class PreparedPlan {
 public:
  PreparedPlan(graph::Inputs inputs, const graph::BodyOfInputs& body);

  // Into new arrays, on any inputs of the same layouts.
  [[nodiscard]] std::vector<Array> run(graph::Inputs inputs) const;

  // With no inputs, it can keep memory for all its arrays, so that a run allocates nothing. Gives
  // the results that each such run overwrites.
  const std::vector<Array>& allocate();
  void run_in_place() const;

  [[nodiscard]] std::int64_t footprint_bytes() const {
    return plan_->footprint_bytes() + kept_bytes_;
  }

 private:
  // What a leaf is a view of: a buffer that is kept, or else an input.
  struct Source {
    std::shared_ptr<core::Buffer> buffer;
    std::ptrdiff_t offset;  // In bytes, from the buffer's start or the input's first element.
    std::ptrdiff_t input = 0;
  };

  std::shared_ptr<const graph::Plan> plan_;
  std::optional<graph::Results> results_;
  std::vector<Source> sources_;
  std::vector<backend::ScalarBytes> scalars_;
  std::int64_t kept_bytes_ = 0;

  std::vector<void*> addresses_;
  // Set if one step on the CPU is all there is to do. A short transform takes only nanoseconds.
  const backend::Executable* only_step_ = nullptr;
};

}  // namespace cisoid::detail
