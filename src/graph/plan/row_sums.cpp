#include "graph/plan/row_sums.hpp"

#include <algorithm>

#include "backend/rewrite.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

using backend::Program;

// Partial sums are in double precision, so over fewer rows they would save little memory.
constexpr std::int64_t fewest_rows = 4;
constexpr std::int64_t usual_steps = 8;

// The one node of a region that reaches memory, or no_node.
NodeId only_stored(const Partition& partition, const Region& region) {
  NodeId found = no_node;
  for (const auto& [id, place] : region.places) {
    if (!partition.stored[id]) continue;
    if (found != no_node) return no_node;
    found = id;
  }
  return found;
}

// The sum that is a node's only use, or null.
const kind::Reduce* only_sum(const Graph& graph, const Partition& partition, NodeId terms) {
  if (std::ranges::count(graph.outputs, terms, &Output::node) > 0) return nullptr;
  const kind::Reduce* found = nullptr;
  for (NodeId id = terms + 1; id < graph.size(); ++id) {
    const Node& user = graph[id];
    if (!partition.live[id] || std::ranges::count(user.inputs, terms) == 0) continue;
    if (found != nullptr) return nullptr;
    found = user.as<kind::Reduce>();
    if (found == nullptr || found->reduction != Reduction::sum) return nullptr;
  }
  return found;
}

// Whether a coordinate of the place is the domain's on `axis`, on which nothing else depends.
bool follows_alone(const Place& place, int coordinate, int axis) {
  Affine unit{0, Strides(place.coordinates[coordinate].index.strides.size())};
  unit.strides[axis] = 1;
  const auto moves = [&](const auto& part) { return part.index.strides[axis] != 0; };
  return place.coordinates[coordinate].index == unit &&
         std::ranges::count_if(place.coordinates, moves) == 1 &&
         std::ranges::none_of(place.bounds, moves);
}

// Groups that are all full need no bounds.
std::int64_t choose_groups(std::int64_t rows, std::int64_t wanted_steps) {
  for (std::int64_t steps = wanted_steps; steps <= std::min(rows, wanted_steps * 5 / 4); ++steps) {
    if (rows % steps == 0) return rows / steps;
  }
  return core::ceil_div(rows, wanted_steps);
}

}  // namespace

std::optional<RowSum> find_row_sum(const Graph& graph, const Partition& partition,
                                   NodeId transform) {
  const Node& node = graph[transform];
  const Region& region = partition.epilogues.at(transform);
  const NodeId terms = only_stored(partition, region);
  const std::vector<int>& axes = std::get<kind::Transform>(node.kind).axes;
  const kind::Reduce* sum = terms == no_node ? nullptr : only_sum(graph, partition, terms);
  if (sum == nullptr) return std::nullopt;
  const Place& place = region.places.at(terms);
  if (place.flat || is_paired(place)) return std::nullopt;

  std::int64_t row_points = 1;
  for (const int axis : axes) row_points *= node.shape[axis];
  const std::optional<std::int64_t> room = backend_for(node.device).partial_sums(row_points);
  if (!room) return std::nullopt;

  std::optional<RowSum> best;
  for (const int coordinate : sum->axes) {
    const std::int64_t rows = graph[terms].shape[coordinate];
    if (rows < fewest_rows || (best && rows <= node.shape[best->axis])) continue;
    for (int axis = 0; axis < std::ssize(node.shape); ++axis) {
      if (std::ranges::count(axes, axis) > 0 || node.shape[axis] != rows ||
          !follows_alone(place, coordinate, axis)) {
        continue;
      }
      const std::int64_t most_groups = std::max<std::int64_t>(*room / (node.size() / rows), 1);
      const std::int64_t groups =
          choose_groups(rows, std::max(usual_steps, core::ceil_div(rows, most_groups)));
      best = {terms, axis, core::ceil_div(rows, groups), groups, graph[terms].shape};
      best->shape[coordinate] = groups;
    }
  }
  return best;
}

void fold_rows(const std::vector<Program*>& programs, const RowSum& sum) {
  for (Program* program : programs) {
    // The rows that fill up the last step read nothing, and add zero.
    const std::int64_t rows = program->shape[sum.axis];
    const std::vector<backend::Store> stores = std::exchange(program->stores, {});
    if (!stores.empty()) program->result = stores.front().value;
    if (rows % sum.groups != 0) backend::extend_axis(*program, sum.axis, sum.steps * sum.groups);
    if (!stores.empty()) {
      program->stores = stores;
      program->stores.front().value = std::exchange(program->result, no_value);
    }

    backend::for_each_affine(*program, [&](Affine& index) {
      index.strides.insert(index.strides.begin(), index.strides[sum.axis] * sum.groups);
    });
    program->shape[sum.axis] = sum.groups;
    program->shape.insert(program->shape.begin(), sum.steps);
    for (backend::Store& store : program->stores) {
      store.access.index.strides.front() = 0;
      store.is_sum = true;
    }
  }
}

}  // namespace cisoid::graph
