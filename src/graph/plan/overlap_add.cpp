#include "graph/plan/overlap_add.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/rewrite.hpp"
#include "core/dtypes.hpp"
#include "graph/plan/axes.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

// A sample's terms are added in their own precision.
constexpr std::int64_t most_depth = 64;
// Frames that overlap more deeply are transformed one after another, which only many rows hide.
constexpr std::int64_t shallow = 8;
constexpr std::int64_t rows_for_each_layer = 1024;

// A node's one user, or no_node.
NodeId only_user(const Graph& graph, const Partition& partition, NodeId used) {
  if (partition.stored[used] || std::ranges::count(graph.outputs, used, &Output::node) > 0)
    return no_node;
  const std::vector<NodeId>& users = partition.users[used];
  return !users.empty() && users.front() == users.back() ? users.front() : no_node;
}

// Whether a place is the start of each of the transform's rows.
bool is_start_of_rows(const Place& place, const Node& frames, const Node& transform) {
  Place whole = identity_place(transform.shape);
  restrict_to(whole.bounds, {whole.coordinates.back().index, frames.shape.back()},
              domain_of(transform.shape));
  return place == whole;
}

// The frames, (..., count, length), of a sum over (..., segments, depth, hop), or no_node.
NodeId frames_of(const Graph& graph, NodeId sum) {
  const auto* reduce = graph[sum].as<kind::Reduce>();
  if (reduce == nullptr || reduce->reduction != Reduction::sum) return no_node;
  const Node& terms = graph[graph[sum].inputs.front()];
  const int rows = static_cast<int>(terms.shape.size()) - 3;
  if (!terms.is<kind::View>() || rows < 0 || reduce->axes != std::vector{rows + 1}) return no_node;
  const Node& padded = graph[terms.inputs.front()];
  if (!padded.is<kind::Pad>() || std::ssize(padded.shape) != rows + 2) return no_node;

  const Shape& frames = graph[padded.inputs.front()].shape;
  const std::int64_t hop = terms.shape.back();
  const std::int64_t depth = core::ceil_div(frames.back(), hop);
  Shape before(rows + 2);
  before[rows] = depth - 1;
  Shape shape = frames;
  shape[rows] += 2 * (depth - 1);
  shape.back() = depth * hop;
  core::Layout skewed = core::contiguous_layout(shape);
  skewed.offset = (depth - 1) * depth * hop;
  skewed.shape[rows] -= depth - 1;
  skewed.shape.back() = depth;
  skewed.shape.push_back(hop);
  skewed.strides.back() = hop - depth * hop;
  skewed.strides.push_back(1);
  const bool fits = padded.as<kind::Pad>()->before == before && padded.shape == shape &&
                    terms.as<kind::View>()->layout == skewed;
  return fits ? padded.inputs.front() : no_node;
}

// The transform whose step can do the sum too, or no_node.
NodeId transform_under(const Planner& planner, NodeId sum) {
  const Graph& graph = planner.graph;
  const Partition& partition = planner.partition;
  const NodeId frames = frames_of(graph, sum);
  if (frames == no_node || partition.owner[sum] != sum) return no_node;
  const NodeId id = partition.owner[frames];
  if (id == no_node || !graph[id].is<kind::Transform>() || !partition.epilogues.contains(id))
    return no_node;

  const Node& transform = graph[id];
  const NodeId view = graph[sum].inputs.front();
  const NodeId pad = graph[view].inputs.front();
  const std::int64_t n = transform.shape.back();
  const std::int64_t rows = transform.size() / n;
  const std::int64_t depth = graph[view].shape.end()[-2];
  const int last = static_cast<int>(transform.shape.size()) - 1;
  const DType dtype = core::complex_type(transform.dtype);
  const bool fits =
      transform.as<kind::Transform>()->axes == std::vector{last} &&
      users_of_epilogue(graph, partition, id) == std::vector{pad} &&
      only_user(graph, partition, pad) == view && only_user(graph, partition, view) == sum &&
      is_start_of_rows(partition.epilogues.at(id).places.at(frames), graph[frames], transform) &&
      core::complex_type(graph[frames].dtype) == dtype && is_inexact(graph[frames].dtype) &&
      (depth <= shallow || (depth <= most_depth && rows >= rows_for_each_layer * depth)) &&
      backend_for(transform.device).adds_overlaps(dtype, rows, n);
  return fits ? id : no_node;
}

}  // namespace

bool ends_in_overlap_add(const Planner& planner, NodeId transform) {
  const std::vector<NodeId> users = users_of_epilogue(planner.graph, planner.partition, transform);
  if (users.size() != 1 || !planner.graph[users.front()].is<kind::Pad>()) return false;
  const NodeId view = only_user(planner.graph, planner.partition, users.front());
  const NodeId sum = view == no_node ? no_node : only_user(planner.graph, planner.partition, view);
  return sum != no_node && transform_under(planner, sum) == transform;
}

bool plan_overlap_add(Planner& planner, NodeId reduction) {
  const NodeId transform = transform_under(planner, reduction);
  if (transform == no_node) return false;
  const NodeId frames = frames_of(planner.graph, reduction);
  TransformStep step(planner, transform);
  ProgramBuilder builder = planner.builder_over(planner.graph[transform].shape);
  const Value sample = builder.compute_region(planner.partition.epilogues.at(transform)).at(frames);
  step.spectral.store = std::move(builder).finish(sample);

  // The axis that was summed goes.
  Program finish = planner.store_program(reduction);
  const int last = step.axes.front();
  finish.shape.erase(finish.shape.begin() + last);
  backend::for_each_affine(
      finish, [&](Affine& index) { index.strides.erase(index.strides.begin() + last); });
  step.title += fmt::format(", overlap-add at a hop of {}", finish.shape[last]);
  step.spectral.overlap = {planner.graph[frames].shape.back(), std::move(finish)};
  arrange_rows(step.programs(), {last - 1, last});
  step.add_to(planner);
  return true;
}

}  // namespace cisoid::graph
