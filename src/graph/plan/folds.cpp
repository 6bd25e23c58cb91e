#include "graph/plan/folds.hpp"

#include <algorithm>

#include "backend/rewrite.hpp"
#include "graph/plan/axes.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

using backend::Opcode;

// Shorter rows take little more memory than their results.
constexpr std::int64_t fewest_points = 16;

// What each point of a transform is to a reduction.
struct Share {
  Affine output;
  Affine position;  // Among the output's terms.
  std::int64_t count;
};

// Nothing unless the node reduces all of the transform's axes, and keeps or reduces each other one.
std::optional<Share> share_in(const Planner& planner, const TransformStep& step, NodeId user) {
  const Node& node = planner.graph[user];
  const auto* reduce = node.as<kind::Reduce>();
  if (reduce == nullptr || reduce->reduction == Reduction::product ||
      planner.partition.owner[user] != user) {
    return std::nullopt;
  }
  const Node& terms = planner.graph[node.inputs.front()];
  const Place& place = planner.partition.epilogues.at(step.id).places.at(node.inputs.front());
  if (is_paired(place) || (is_complex(terms.dtype) && reduce->reduction != Reduction::sum))
    return std::nullopt;

  Strides kept = core::contiguous_strides(node.shape);
  Strides reduced(terms.shape.size());
  std::int64_t count = 1;
  for (auto axis = reduce->axes.rbegin(); axis != reduce->axes.rend(); ++axis) {
    kept[*axis] = 0;
    reduced[*axis] = std::exchange(count, count * terms.shape[*axis]);
  }
  const int rank = static_cast<int>(planner.graph[step.id].shape.size()) + 1;
  Share share{weighted_sum(place.coordinates, kept, 0, rank),
              weighted_sum(place.coordinates, reduced, 0, rank), count};
  for (int axis = 0; axis < rank; ++axis) {
    const auto moves = [&](const Affine& index) { return index.strides[axis] != 0; };
    if (moves(share.output) && (std::ranges::count(step.axes, axis) > 0 || moves(share.position) ||
                                std::ranges::any_of(place.bounds, moves, &Bound::index))) {
      return std::nullopt;
    }
  }
  return share;
}

// The node for the positions of a reduction's extremes, or no_node if nothing needs them.
NodeId positions_of(const Planner& planner, NodeId reduction) {
  const std::vector<NodeId>& roots = planner.partition.epilogues.at(reduction).roots;
  return roots.size() > 1 ? roots.back() : no_node;
}

}  // namespace

bool fold_results(Planner& planner, TransformStep& step) {
  const Graph& graph = planner.graph;
  const Node& node = graph[step.id];
  std::int64_t row_points = 1;
  for (const int axis : step.axes) row_points *= node.shape[axis];
  if (!backend_for(node.device).fuses_around_transforms() || row_points < fewest_points)
    return false;
  const std::vector<NodeId> users = users_of_epilogue(graph, planner.partition, step.id);
  std::vector<Share> shares;
  for (const NodeId user : users) {
    if (std::optional<Share> share = share_in(planner, step, user)) shares.push_back(*share);
  }
  if (users.empty() || shares.size() < users.size() || std::ssize(users) > backend::most_reductions)
    return false;

  // The stores first keep the terms alive, and then become those of the folds.
  const Region& region = planner.partition.epilogues.at(step.id);
  ProgramBuilder builder = planner.builder_over(node.shape);
  const std::map<NodeId, Value> values = builder.compute_region(region);
  for (const NodeId user : users) {
    const NodeId terms = graph[user].inputs.front();
    builder.store(builder.cast(values.at(terms), graph[user].dtype), planner.storage_for(user),
                  region.places.at(terms));
  }
  Program& program = step.spectral.store = std::move(builder).finish();
  for (std::size_t k = 0; k < users.size(); ++k) {
    const Value position = backend::append(
        program,
        {.opcode = Opcode::index, .dtype = int64, .access = {.index = shares[k].position}});
    backend::Access& access = program.stores[k].access;
    access.index = shares[k].output;
    access.extra = position;
    backend::Fold& fold = step.spectral.folds.emplace_back(backend::Fold{
        graph[users[k]].as<kind::Reduce>()->reduction, shares[k].count, access.buffer});
    if (const NodeId positions = positions_of(planner, users[k]); positions != no_node) {
      backend::Store store{position, access};
      fold.positions = store.access.buffer = planner.storage_for(positions).buffer;
      program.stores.push_back(std::move(store));
    }
    planner.partly_summed.insert(users[k]);
  }
  arrange_rows(step.programs(), step.axes);
  step.title += ", reduced along it";
  return true;
}

bool finish_fold(Planner& planner, NodeId reduction) {
  // The step that computes the terms comes first, even if this one is wanted before its turn.
  const NodeId terms = planner.graph[reduction].inputs.front();
  if (!planner.partly_summed.contains(reduction) && planner.partition.stored[terms])
    planner.filled_storage(terms);
  if (planner.partly_summed.erase(reduction) == 0) return false;
  Program finish = planner.store_program(reduction);
  const auto load_next = [&](NodeId result) {
    backend::load_input(finish, 0,
                        backend::dense_access(planner.storage_for(result).buffer, finish.shape,
                                              backend::axes_of(finish.shape)));
  };
  load_next(reduction);
  if (const NodeId positions = positions_of(planner, reduction); positions != no_node)
    load_next(positions);
  planner.add_map(planner.graph[reduction], std::move(finish));
  return true;
}

}  // namespace cisoid::graph
