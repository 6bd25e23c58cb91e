// Turns a partition into steps: one for each primitive, with its programs and buffers.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "graph/plan/partition.hpp"
#include "graph/plan/program_builder.hpp"
#include "graph/run/plan.hpp"

namespace cisoid::graph {

using backend::Program;

inline constexpr int allocation_alignment = 16;

struct Draft;

class Planner {
 public:
  explicit Planner(const Graph& graph);
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner();

  Plan run() &&;

  const Storage& storage_for(NodeId id);
  // The storage of a stored node, with the step that fills it already in the plan.
  const Storage& filled_storage(NodeId id);
  // Gives a node memory for something other than its own values, such as their partial sums.
  const Storage& replace_storage(NodeId id, const Shape& shape, DType dtype);
  Storage new_storage(Device device, const Shape& shape, DType dtype);

  ProgramBuilder builder_over(const Shape& shape);
  // Hands back each element of an operand.
  Program load_program(NodeId operand);
  // Computes and stores the epilogue that starts at a result.
  Program store_program(NodeId result);

  // `reads` are the buffers that the primitive reads outside its programs.
  void add_step(std::string title, Device device, const backend::Primitive& primitive,
                const std::vector<Program*>& programs, std::vector<int> reads = {});
  void add_step(Plan::Step step);
  void add_map(const Node& node, Program program);

  const Graph& graph;
  const Partition partition;
  std::set<NodeId> partly_summed;  // The nodes whose storage holds partial sums of them.

 private:
  void plan_node(NodeId id);
  void plan_map(const std::vector<NodeId>& nodes);
  void plan_remaining_outputs();
  void release_temporaries();

  std::vector<std::optional<Storage>> storage_;
  std::vector<bool> planned_;
  std::vector<Draft> drafts_;
  Plan plan_;
};

// A node's shape and dtype, for a step's title.
std::string describe(const Node& node);

// Each adds the steps of a node that is not pointwise.
void plan(Planner& planner, NodeId id, const kind::Reduce& kind);
void plan(Planner& planner, NodeId id, const kind::Scan& kind);
void plan(Planner& planner, NodeId id, const kind::Transform& kind);
void plan(Planner& planner, NodeId id, const kind::Polyphase& kind);
void plan(Planner& planner, NodeId id, const kind::Recurrence& kind);
void plan(Planner& planner, NodeId id, const kind::Order& kind);
void plan(Planner& planner, NodeId id, const kind::Matmul& kind);
void plan(Planner& planner, NodeId id, const kind::Scatter& kind);
void plan(Planner& planner, NodeId id, const kind::Assemble& kind);
void plan(Planner& planner, NodeId id, const kind::Transfer& kind);
void plan(Planner& planner, NodeId id, const kind::HostTable& kind);

}  // namespace cisoid::graph
