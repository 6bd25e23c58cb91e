#include "graph/plan/partition.hpp"

#include <algorithm>
#include <set>

#include "graph/plan/companions.hpp"
#include "graph/plan/recomputation.hpp"

namespace cisoid::graph {
namespace {

class Partitioner {
 public:
  explicit Partitioner(const Graph& graph)
      : graph_(graph), is_output_(graph.size()), newest_primitive_(graph.size(), no_node) {
    result_.live = graph.live_nodes();
    result_.users.resize(graph.size());
    result_.stored.resize(graph.size());
    result_.owner.resize(graph.size(), no_node);
    for (const Output& output : graph.outputs) is_output_[output.node] = true;
    for (NodeId id = 0; id < graph.size(); ++id) {
      if (!result_.live[id]) continue;
      live_.push_back(id);
      for (const NodeId input : graph[id].inputs) result_.users[input].push_back(id);
    }
  }

  Partition run() && {
    store_what_must_be();
    recomputation_.emplace(graph_, result_);
    for (const NodeId id : live_) {
      if (graph_[id].is<kind::Transform>()) absorb_transforms(id);
    }
    for (const NodeId id : live_) {
      if (!graph_[id].is<kind::Transform>()) continue;
      absorb_load_sum(graph_, id, result_);
      join_transforms(id);
    }
    for (const NodeId id : live_) {
      const Node& node = graph_[id];
      const bool is_ready = node.is_pointwise() || node.role() == Role::given;
      if (!is_ready && result_.owner[id] == no_node) newest_primitive_[id] = id;
      if (joined_.contains(id)) newest_primitive_[id] = result_.owner[id];
      for (const NodeId input : graph_[id].inputs) {
        newest_primitive_[id] = std::max(newest_primitive_[id], newest_primitive_[input]);
      }
    }
    for (const NodeId id : live_) {
      if (newest_primitive_[id] != id) continue;
      if (graph_[id].role() == Role::primitive) {
        grow_epilogues(id);
      } else {
        result_.stored[id] = true;
      }
    }
    recomputation_->choose();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_inlined(NodeId id) const {
    return graph_[id].is_pointwise() && !result_.stored[id];
  }

  void store_what_must_be() {
    const auto store = [&](NodeId id) { result_.stored[id] = true; };
    for (const NodeId id : live_) {
      const Node& node = graph_[id];
      if (node.is<kind::Leaf>() || node.is<kind::Stored>()) store(id);
      if (node.is<kind::Polyphase>() || node.is<kind::Recurrence>()) store(node.inputs[1]);
      if (node.is<kind::Transfer>() || node.is<kind::HostTable>())
        std::ranges::for_each(node.inputs, store);
    }
  }

  // The element of a node that a point of the region stands for, if the node takes the region's
  // values one for one.
  [[nodiscard]] std::optional<Place> follow(const Region& region, NodeId id) const {
    const Node& node = graph_[id];
    const Shape& shape = graph_[region.roots.front()].shape;
    if (const auto* view = node.as<kind::View>()) {
      const NodeId base = node.inputs.front();
      return place_in_view(region.places.at(base), view->layout, graph_[base].shape,
                           domain_of(shape));
    }
    if (const auto* pad = node.as<kind::Pad>()) {
      // Only a pad that undoes a crop has a point for each of its elements.
      Place place{region.places.at(node.inputs.front()).coordinates};
      for (std::size_t axis = 0; axis < node.shape.size(); ++axis) {
        place.coordinates[axis].index.offset += pad->before[axis];
      }
      if (node.shape != shape || place != identity_place(shape)) return std::nullopt;
      return place;
    }
    if (node.role() != Role::elementwise) return std::nullopt;
    std::optional<Place> place;
    for (const NodeId input : node.inputs) {
      if (!region.contains(input)) continue;
      if (place && *place != region.places.at(input)) return std::nullopt;
      place = region.places.at(input);
    }
    return place;
  }

  // Adds each user of the region that it can follow and that `admits` allows, in the graph's order.
  template <typename Admits>
  [[nodiscard]] Region grow(std::vector<NodeId> roots, const Admits& admits) const {
    Region region{std::move(roots), {}};
    std::set<NodeId> pending;
    int program_nodes = 0;
    const auto join = [&](NodeId id, Place place) {
      region.places.emplace(id, std::move(place));
      pending.insert(result_.users[id].begin(), result_.users[id].end());
    };
    for (const NodeId root : region.roots) join(root, identity_place(graph_[root].shape));
    while (!pending.empty() && program_nodes < max_program_nodes) {
      const NodeId id = pending.extract(pending.begin()).value();
      if (region.contains(id) || !admits(region, id)) continue;
      std::optional<Place> place = follow(region, id);
      if (!place) continue;
      join(id, std::move(*place));
      for (const NodeId input : graph_[id].inputs) {
        program_nodes +=
            is_inlined(input) && !region.contains(input) ? recomputation_->program_nodes(input) : 1;
      }
    }
    return region;
  }

  // The nodes between some transforms and `last`, if nothing else needs any of them.
  [[nodiscard]] std::optional<Region> middle_between(std::vector<NodeId> firsts,
                                                     NodeId last) const {
    Region region = grow(std::move(firsts), [&](const Region&, NodeId id) { return id < last; });
    for (const auto& [id, place] : region.places) {
      if (is_output_[id] || result_.stored[id]) return std::nullopt;
      for (const NodeId user : result_.users[id]) {
        const bool inside = region.contains(user) && graph_[user].is_pointwise();
        if (user != last && !inside) return std::nullopt;
      }
    }
    const auto end = region.places.find(graph_[last].inputs.front());
    if (end == region.places.end() || end->second != identity_place(graph_[end->first].shape))
      return std::nullopt;
    return region;
  }

  void absorb_transforms(NodeId last) {
    const Node& node = graph_[last];
    const auto& back = std::get<kind::Transform>(node.kind);
    const Node& spectrum = graph_[node.inputs.front()];
    if (!is_complex(spectrum.dtype)) return;
    std::optional<Region> middle;
    for (std::set<NodeId> pending = {node.inputs.front()}; !pending.empty();) {
      const NodeId id = pending.extract(std::prev(pending.end())).value();
      const Node& first = graph_[id];
      if (is_inlined(id)) pending.insert(first.inputs.begin(), first.inputs.end());
      const auto* out = first.as<kind::Transform>();
      if (out == nullptr || *out != kind::Transform{back.axes, !back.inverse, back.is_real} ||
          first.dtype != spectrum.dtype || first.shape != spectrum.shape ||
          graph_[first.inputs.front()].shape != node.shape || result_.middles.contains(id)) {
        continue;
      }
      std::vector<NodeId> firsts = middle ? middle->roots : std::vector<NodeId>();
      if (firsts.size() == 2) break;
      firsts.insert(firsts.begin(), id);
      if (std::optional<Region> wider = middle_between(std::move(firsts), last))
        middle = std::move(wider);
    }
    if (!middle) return;
    for (const auto& [id, place] : middle->places) result_.owner[id] = last;
    result_.middles.emplace(last, std::move(*middle));
  }

  // Gives two transforms one epilogue, if their results meet bin for bin.
  void join_transforms(NodeId second) {
    const NodeId first = like_transform_before(graph_, result_, second);
    if (first == no_node || partners_.contains(first)) return;
    const auto any = [](const Region&, NodeId) { return true; };
    const Region other = grow({first}, any);
    for (const auto& [id, place] : grow({second}, any).places) {
      if (!other.contains(id) || other.places.at(id) != place) continue;
      result_.owner[first] = second;
      partners_.emplace(second, first);
      joined_.insert(first);
      return;
    }
  }

  void grow_epilogues(NodeId primitive) {
    std::map<Shape, std::vector<NodeId>> results = {{graph_[primitive].shape, {primitive}}};
    if (partners_.contains(primitive)) results.begin()->second.push_back(partners_.at(primitive));
    for (const NodeId user : result_.users[primitive]) {
      if (graph_[user].is<kind::Result>()) results[graph_[user].shape].push_back(user);
    }
    // The further results come from the primitive, not from its first.
    std::erase_if(result_.users[primitive],
                  [&](NodeId user) { return graph_[user].is<kind::Result>(); });
    for (auto& [shape, roots] : results) grow_epilogue(primitive, std::move(roots));
  }

  void grow_epilogue(NodeId primitive, std::vector<NodeId> roots) {
    const NodeId first = roots.front();
    // A user's other operands must be ready before the primitive runs.
    Region region = grow(std::move(roots), [&](const Region& so_far, NodeId id) {
      if (result_.owner[id] != no_node) return false;  // It is in a later transform's middle.
      if (graph_[id].is<kind::Pad>()) return false;    // Its zeros are not worth storing.
      return std::ranges::all_of(graph_[id].inputs, [&](NodeId input) {
        return so_far.contains(input) || newest_primitive_[input] < primitive;
      });
    });

    // A value that is used outside is stored, unless it follows from values that are.
    std::set<NodeId> in_memory;
    for (const auto& [id, place] : region.places) {
      result_.owner[id] = primitive;
      const bool follows =
          graph_[id].is_pointwise() && std::ranges::all_of(graph_[id].inputs, [&](NodeId input) {
            return !region.contains(input) || in_memory.contains(input);
          });
      const bool used_outside = std::ranges::any_of(
          result_.users[id], [&](NodeId user) { return !region.contains(user); });
      if (is_output_[id] || (used_outside && !follows)) result_.stored[id] = true;
      if (follows || result_.stored[id]) in_memory.insert(id);
    }
    result_.epilogues.emplace(first, std::move(region));
  }

  const Graph& graph_;
  std::vector<NodeId> live_;
  std::vector<bool> is_output_;
  std::optional<Recomputation> recomputation_;
  std::vector<NodeId> newest_primitive_;  // Among a node and all that it depends on.
  std::map<NodeId, NodeId> partners_;     // The earlier of two joined transforms, by the later.
  std::set<NodeId> joined_;               // Those earlier ones.
  Partition result_;
};

}  // namespace

Partition partition(const Graph& graph) { return Partitioner(graph).run(); }

}  // namespace cisoid::graph
