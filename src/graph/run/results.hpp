// What a formula gives: its arrays, and the requirements that they must meet.
#pragma once

#include <memory>
#include <vector>

#include "graph/trace/trace.hpp"

namespace cisoid::graph {

using Buffers = std::vector<std::shared_ptr<core::Buffer>>;

class Results {
 public:
  // Makes each computed array an output of the trace, and then each requirement.
  Results(Trace& trace, std::vector<Array> arrays);

  // Makes ordinary arrays of them all, given the buffers of the outputs.
  void bind(const Buffers& buffers);
  // Once they are bound and the plan has run: waits for each requirement, and throws if it fails.
  void check() const;

  std::vector<Array> arrays;
  std::vector<Trace::Requirement> requirements;
};

}  // namespace cisoid::graph
