// Which pointwise nodes are stored, and which are computed again by each load that reads them.
//
// There is one rule. A node is stored if computing it once, in a step of its own, and loading it
// wherever it is read takes less time, by the device's Costs, than computing it at each read.
#pragma once

#include <set>
#include <vector>

#include "graph/plan/partition.hpp"

namespace cisoid::graph {

// Keeps a kernel's compile time, arguments and registers in bounds.
inline constexpr int max_program_nodes = 160;

class Recomputation {
 public:
  // The partition has, so far, only the nodes that must be stored. This adds, until choose() knows
  // better, those that are too large for one program.
  Recomputation(const Graph& graph, Partition& partition);

  // How many instructions one element of a pointwise node takes.
  [[nodiscard]] int program_nodes(NodeId id) const { return expenses_[id].nodes; }

  // Applies the rule, once the partition has its middles and epilogues.
  void choose();

 private:
  // What one element of a node takes, with all that is computed for it.
  struct Expense {
    int nodes = 0;
    double work = 0;
    double loads = 0;                // Whose cost depends on how the node is read.
    double checks = 0;               // Of an index against an axis, by pads and gathers.
    double bytes = 0;                // From memory, on average.
    bool needs_coordinates = false;  // Whether a row-major position will not do.

    bool is_strided = false;
    bool is_transposed = false;

    void operator+=(const Expense& other);
  };

  enum class Pattern : std::uint8_t { dense, strided, scattered };

  // A program that asks for a node's elements, by one way through views, pads and gathers.
  struct Reading {
    int number;
    NodeId step;
    double points;
    Pattern pattern = Pattern::dense;
    bool is_flat = false;      // By row-major position.
    bool is_filtered = false;  // As the samples of a Polyphase.

    auto operator<=>(const Reading&) const = default;
  };

  [[nodiscard]] bool is_inlined(NodeId id) const;
  [[nodiscard]] Expense expense_of_operand(NodeId id) const;
  [[nodiscard]] Expense measure(NodeId id) const;
  [[nodiscard]] Reading passed_through(NodeId indexing, Reading reading) const;
  [[nodiscard]] double work_of(NodeId id, const Expense& expense, const Reading& reading) const;
  [[nodiscard]] bool is_worth_storing(NodeId id, const std::vector<Reading>& readings) const;

  [[nodiscard]] bool is_costly_to_write(NodeId view, NodeId primitive) const;
  [[nodiscard]] std::set<NodeId> followers(const Region& region, NodeId source) const;

  void cut_long_programs();
  void store_before_transposing(const Region& region);
  void store_common_source(const Region& region);
  void store_before_overwrite(NodeId overwrite);
  void store_what_is_read_often();

  const Graph& graph_;
  Partition& partition_;
  std::vector<bool> is_output_;
  std::vector<bool> must_store_;
  std::vector<Expense> expenses_;
};

}  // namespace cisoid::graph
