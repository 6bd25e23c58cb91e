// The steps that compute a graph, ready to run on any arrays of the same layouts.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "graph/trace/graph.hpp"

namespace cisoid::graph {

class Trace;

struct Plan {
  // The graph's leaves come first.
  struct BufferUse {
    Device device;
    std::int64_t bytes = 0;  // 0 for a leaf.
    bool is_written = false;
    bool is_output = false;
  };

  struct Leaf {
    core::Buffer* buffer;
    std::byte* address;
  };

  struct Step {
    std::string title;
    Device device;
    // Null for a copy from reads[0] to writes[0].
    std::unique_ptr<backend::Executable> executable{};
    std::vector<int> reads{};
    std::vector<int> writes{};
    std::vector<int> releases{};  // The temporaries that no later step needs.
  };

  std::vector<BufferUse> buffers;
  std::vector<Step> steps;
  std::vector<int> output_buffers;

  // Returns each output's buffer; null for one that has a destination.
  std::vector<std::shared_ptr<core::Buffer>> run(const Trace& trace) const;
  std::vector<std::shared_ptr<core::Buffer>> run(
      std::span<const Leaf> leaves, std::span<const backend::ScalarBytes> scalars) const;
  // One step, whose buffers exist.
  void run(const Step& step, const backend::Bindings& bindings) const;
  [[nodiscard]] std::int64_t footprint_bytes() const;

  [[nodiscard]] std::string describe() const;
};

Plan make_plan(const Graph& graph);

// From the cache of plans, if it is there.
std::shared_ptr<const Plan> plan_for(const Graph& graph);

}  // namespace cisoid::graph
