#include "graph/plan/row_sums.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/rewrite.hpp"
#include "graph/plan/axes.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

using backend::Opcode;

// Partial sums are in double precision, so over fewer rows they would save little memory.
constexpr std::int64_t fewest_rows = 4;
constexpr std::int64_t usual_steps = 8;

struct Terms {
  NodeId node;     // In the transform's epilogue.
  int coordinate;  // Its axis that is summed.
};

struct RowSums {
  int axis;  // The transform's.
  std::vector<Terms> all;
};

// Whether a coordinate of the place is the domain's on `axis`, on which nothing else depends.
bool follows_alone(const Place& place, int coordinate, int axis) {
  Affine unit{0, Strides(place.coordinates[coordinate].index.strides.size())};
  unit.strides[axis] = 1;
  const auto moves = [&](const auto& part) { return part.index.strides[axis] != 0; };
  return place.coordinates[coordinate].index == unit &&
         std::ranges::count_if(place.coordinates, moves) == 1 &&
         std::ranges::none_of(place.bounds, moves);
}

// The terms of a node that sums all of the transform's `axis`.
std::optional<Terms> terms_along(const Graph& graph, const Region& region, NodeId user, int axis) {
  const auto* sum = graph[user].as<kind::Reduce>();
  if (sum == nullptr || sum->reduction != Reduction::sum) return std::nullopt;
  const NodeId terms = graph[user].inputs.front();
  const Place& place = region.places.at(terms);
  if (place.flat || is_paired(place)) return std::nullopt;
  for (const int coordinate : sum->axes) {
    if (graph[terms].shape[coordinate] == graph[region.roots.front()].shape[axis] &&
        follows_alone(place, coordinate, axis)) {
      return Terms{terms, coordinate};
    }
  }
  return std::nullopt;
}

// Along the longest axis that all the users sum.
std::optional<RowSums> find_row_sums(const Planner& planner, const TransformStep& step) {
  const Node& node = planner.graph[step.id];
  const std::vector<NodeId> users = users_of_epilogue(planner.graph, planner.partition, step.id);
  if (users.empty() || std::ssize(users) > backend::most_reductions) return std::nullopt;

  std::optional<RowSums> best;
  for (int axis = 0; axis < std::ssize(node.shape); ++axis) {
    if (std::ranges::count(step.axes, axis) > 0 || node.shape[axis] < fewest_rows ||
        (best && node.shape[axis] <= node.shape[best->axis])) {
      continue;
    }
    RowSums sums{axis, {}};
    for (const NodeId user : users) {
      const std::optional<Terms> terms =
          terms_along(planner.graph, planner.partition.epilogues.at(step.id), user, axis);
      if (terms && planner.partition.owner[user] == user &&
          std::ranges::count(sums.all, terms->node, &Terms::node) == 0) {
        sums.all.push_back(*terms);
      }
    }
    if (sums.all.size() == users.size()) best = std::move(sums);
  }
  return best;
}

// Groups that are all full need no bounds.
std::int64_t choose_groups(std::int64_t rows, std::int64_t most_groups) {
  const std::int64_t wanted_steps =
      std::max(usual_steps, core::ceil_div(rows, std::max<std::int64_t>(most_groups, 1)));
  for (std::int64_t steps = wanted_steps; steps <= std::min(rows, wanted_steps * 9 / 8); ++steps) {
    if (rows % steps == 0) return rows / steps;
  }
  return core::ceil_div(rows, wanted_steps);
}

// Lengthens an axis. The new rows read nothing, and their terms are zero.
void add_empty_rows(Program& program, int axis, std::int64_t length) {
  std::vector<backend::Store> stores = std::exchange(program.stores, {});
  Bound old_rows{{0, Strides(program.shape.size())}, program.shape[axis]};
  old_rows.index.strides[axis] = 1;
  const Value result = std::exchange(program.result, no_value);
  backend::extend_axis(program, axis, length);
  program.result = result;
  for (backend::Store& store : stores) {
    const DType dtype = program.code[store.value].dtype;
    const Value inside =
        backend::append(program, {.opcode = Opcode::inside, .access = {.bounds = {old_rows}}});
    const Value zero = backend::append(program, {Opcode::zero, dtype});
    store.value =
        backend::append(program, {Opcode::apply, dtype, Op::where, {inside, store.value, zero}});
  }
  program.stores = std::move(stores);
}

// Gives the programs a first axis of steps, along which the stores sum their values. Partial sum g
// has rows g, g + groups, and so on, so that neighbours in memory run together.
void fold_rows(const std::vector<Program*>& programs, int axis, std::int64_t groups) {
  for (Program* program : programs) {
    const std::int64_t steps = core::ceil_div(program->shape[axis], groups);
    if (program->shape[axis] % groups != 0) add_empty_rows(*program, axis, steps * groups);
    backend::for_each_affine(*program, [&](Affine& index) {
      index.strides.insert(index.strides.begin(), index.strides[axis] * groups);
    });
    program->shape[axis] = groups;
    program->shape.insert(program->shape.begin(), steps);
    for (backend::Store& store : program->stores) {
      const DType dtype = program->code[store.value].dtype;
      if (dtype != backend::wide_type(dtype)) {
        store.value = backend::append(*program, {.opcode = Opcode::cast,
                                                 .dtype = backend::wide_type(dtype),
                                                 .operands = {store.value, no_value, no_value}});
      }
      store.access.index.strides.front() = 0;
      store.is_sum = true;
    }
  }
}

// A trial gives the terms no memory.
void store_partial_sums(Planner& planner, TransformStep& step, const RowSums& sums,
                        std::int64_t groups, bool is_trial) {
  const Region& region = planner.partition.epilogues.at(step.id);
  ProgramBuilder builder = planner.builder_over(planner.graph[step.id].shape);
  const std::map<NodeId, Value> values = builder.compute_region(region);
  for (const auto& [terms, coordinate] : sums.all) {
    Shape shape = planner.graph[terms].shape;
    shape[coordinate] = groups;
    const DType wide = backend::wide_type(planner.graph[terms].dtype);
    const Storage storage = is_trial
                                ? Storage{-1, allocation_alignment, core::contiguous_layout(shape)}
                                : planner.replace_storage(terms, shape, wide);
    builder.store(values.at(terms), storage, region.places.at(terms));
  }
  step.spectral.store = std::move(builder).finish();
  fold_rows(step.programs(), sums.axis, groups);
  arrange_summed_rows(step.programs(), step.axes);
}

}  // namespace

bool sum_rows(Planner& planner, TransformStep& step) {
  const Node& node = planner.graph[step.id];
  const backend::Backend& backend = backend_for(node.device);
  std::int64_t row_points = 1;
  for (const int axis : step.axes) row_points *= node.shape[axis];
  const std::optional<RowSums> sums = find_row_sums(planner, step);
  const std::optional<std::int64_t> room = sums ? backend.partial_sums(row_points) : std::nullopt;
  if (!room) return false;

  const std::int64_t rows = node.shape[sums->axis];
  const std::int64_t points_in_a_group = node.size() / rows;
  std::int64_t groups = choose_groups(rows, *room / points_in_a_group);
  // Rows that would have to wait for others to end are better summed with those.
  TransformStep trial = step;
  store_partial_sums(planner, trial, *sums, groups, true);
  if (const std::optional<std::int64_t> at_once = backend.concurrent_rows(trial.spectral))
    groups = choose_groups(rows, *at_once * row_points / points_in_a_group);

  store_partial_sums(planner, step, *sums, groups, false);
  for (const Terms& terms : sums->all) planner.partly_summed.insert(terms.node);
  step.title += fmt::format(", summing {} rows at a time", core::ceil_div(rows, groups));
  return true;
}

}  // namespace cisoid::graph
