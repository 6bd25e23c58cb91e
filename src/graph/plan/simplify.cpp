#include "graph/plan/simplify.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "core/dtypes.hpp"
#include "core/key.hpp"
#include "graph/plan/recomputation.hpp"

namespace cisoid::graph {
namespace {

// A new graph, made from an old one node by node.
class Rewriter {
 public:
  explicit Rewriter(const Graph& old)
      : old_(old), is_output_(old.size()), moved_(old.size(), no_node) {
    graph_.leaf_count = old.leaf_count;
    for (const Output& output : old.outputs) is_output_[output.node] = true;
  }

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] bool is_output(NodeId old_id) const { return is_output_[old_id]; }

  // An old node, with its inputs' new numbers.
  [[nodiscard]] Node carried(NodeId old_id) const {
    Node node = old_[old_id];
    for (NodeId& input : node.inputs) input = moved_[input];
    return node;
  }

  NodeId add(Node node) {
    graph_.nodes.push_back(std::move(node));
    return graph_.size() - 1;
  }
  void move(NodeId old_id, NodeId new_id) { moved_[old_id] = new_id; }

  Graph finish() && {
    for (const auto& [node, destination] : old_.outputs) {
      graph_.outputs.push_back(
          {moved_[node], destination == no_node ? no_node : moved_[destination]});
    }
    return std::move(graph_);
  }

 private:
  const Graph& old_;
  std::vector<bool> is_output_;
  std::vector<NodeId> moved_;
  Graph graph_;
};

// A transform is better repeated, since it can then fuse with each of its users.
bool may_merge(const Graph& graph, const Node& node) {
  return node.is_pointwise() || node.is<kind::Reduce>() ||
         (node.is<kind::Result>() && graph[node.inputs[0]].is<kind::Reduce>());
}

class Unroller {
 public:
  explicit Unroller(const Graph& graph) : old_(graph), rewriter_(graph), facts_(graph.size()) {
    for (NodeId id = 0; id < graph.size(); ++id) look_at_inputs(id);
    for (NodeId id = graph.size(); id-- > 0;) tell_inputs(id);
  }

  Graph run() && {
    for (NodeId id = 0; id < old_.size(); ++id) {
      rewriter_.move(id,
                     is_worth_unrolling(id) ? unroll(id) : rewriter_.add(rewriter_.carried(id)));
    }
    return std::move(rewriter_).finish();
  }

 private:
  static constexpr std::int64_t most_terms = 32;

  struct Facts {
    std::int64_t program_nodes = 1;  // At most.
    bool follows_transform = false;
    std::int64_t points_loaded = 0;  // By the largest primitive that it feeds.
    bool has_second_result = false;
    bool is_read_in_double = false;
  };

  void look_at_inputs(NodeId id) {
    const Node& node = old_[id];
    Facts& facts = facts_[id];
    facts.follows_transform = node.is<kind::Transform>();
    if (!node.is_pointwise() || node.is<kind::Stored>()) return;
    std::int64_t nodes = node.is<kind::View>() ? 0 : 1;
    for (const NodeId input : node.inputs) {
      nodes += facts_[input].program_nodes;
      facts.follows_transform |= facts_[input].follows_transform;
    }
    facts.program_nodes = std::min<std::int64_t>(nodes, max_program_nodes);
  }

  void tell_inputs(NodeId id) {
    const Node& node = old_[id];
    for (const NodeId input : node.inputs) {
      Facts& facts = facts_[input];
      facts.has_second_result |= node.is<kind::Result>();
      facts.is_read_in_double |= !node.is<kind::Cast>() || !core::is_single(node.dtype);
      if (node.role() == Role::primitive) {
        facts.points_loaded = std::max(facts.points_loaded, old_[input].size());
      } else if (node.is_pointwise() && !node.is<kind::Stored>()) {
        facts.points_loaded = std::max(facts.points_loaded, facts_[id].points_loaded);
      }
    }
  }

  [[nodiscard]] bool is_worth_unrolling(NodeId id) const {
    const Node& node = old_[id];
    const auto* reduce = node.as<kind::Reduce>();
    if (reduce == nullptr || reduce->reduction == Reduction::product) return false;
    const Facts& terms = facts_[node.inputs[0]];
    const std::int64_t count = old_[node.inputs[0]].size() / node.size();
    const std::int64_t points = facts_[id].points_loaded;
    // A transform begins the reduction of its own results, and a broadcast one is better stored.
    return count <= most_terms && count * (terms.program_nodes + 1) < max_program_nodes &&
           !terms.follows_transform && points > 0 && points <= 2 * node.size() &&
           !facts_[id].has_second_result && !rewriter_.is_output(id);
  }

  // So few roundings stay within the accuracy contract, so a sum whose result is in single
  // precision does without double. Taking the terms in turn needs fewer registers than taking them
  // in pairs.
  NodeId unroll(NodeId id) {
    const Node node = rewriter_.carried(id);
    const auto& reduce = std::get<kind::Reduce>(node.kind);
    const Node& operand = old_[old_[id].inputs[0]];
    const bool stays_single = core::is_single(operand.dtype) && !facts_[id].is_read_in_double;
    const DType dtype = stays_single ? operand.dtype : node.dtype;
    const auto add = [&](kind::Any kind, DType type, std::vector<NodeId> inputs) {
      return rewriter_.add({std::move(kind), type, node.device, node.shape, std::move(inputs)});
    };

    const Strides strides = core::contiguous_strides(operand.shape);
    std::vector<NodeId> terms;
    for (std::int64_t k = 0; k < operand.size() / node.size(); ++k) {
      core::Layout layout{node.shape, strides};
      std::int64_t rest = k;
      for (const int axis : reduce.axes) {
        layout.offset += rest % operand.shape[axis] * strides[axis];
        rest /= operand.shape[axis];
      }
      const NodeId term = add(kind::View{std::move(layout)}, operand.dtype, node.inputs);
      terms.push_back(dtype == operand.dtype ? term : add(kind::Cast{}, dtype, {term}));
    }
    const Op op = reduce.reduction == Reduction::sum       ? Op::add
                  : reduce.reduction == Reduction::minimum ? Op::minimum
                                                           : Op::maximum;
    NodeId result = terms.front();
    for (const NodeId term : std::span(terms).subspan(1))
      result = add(kind::Apply{op}, dtype, {result, term});
    return result;
  }

  const Graph& old_;
  Rewriter rewriter_;
  std::vector<Facts> facts_;
};

}  // namespace

Graph without_repeats(const Graph& graph) {
  const std::vector<bool> live = graph.live_nodes();
  Rewriter rewriter(graph);
  std::unordered_map<std::string, NodeId> known;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!live[id] && !graph[id].is<kind::Leaf>()) continue;
    Node node = rewriter.carried(id);
    // Each output is an array of its own.
    NodeId same = rewriter.graph().size();
    if (!rewriter.is_output(id) && may_merge(rewriter.graph(), node))
      same = known.try_emplace(core::Key(node).bytes(), same).first->second;
    if (same == rewriter.graph().size()) rewriter.add(std::move(node));
    rewriter.move(id, same);
  }
  return std::move(rewriter).finish();
}

Graph with_short_reductions_unrolled(const Graph& graph) { return Unroller(graph).run(); }

}  // namespace cisoid::graph
