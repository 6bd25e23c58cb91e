#include "graph/plan/recomputation.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ranges>
#include <set>

#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

// In the unit of backend::Costs.
constexpr double integer_division_work = 30;
constexpr double division_work = 4;
constexpr double function_work = 16;
constexpr double cost_of_write = 1.5;  // As a multiple of a read's.
constexpr double most_work = 1e6;      // A stencil's would grow until it overflowed.

const backend::Costs& costs_of(const Node& node) { return backend_for(node.device).costs(); }

double bytes_of(const Node& node) {
  return static_cast<double>(node.size()) * itemsize(node.dtype);
}

double own_work(const Graph& graph, const Node& node) {
  if (node.is<kind::Constant>()) return 0;
  const DType operand = node.inputs.empty() ? node.dtype : graph[node.inputs.back()].dtype;
  const double width = std::max(1.0, std::max(itemsize(node.dtype), itemsize(operand)) / 4.0);
  const auto* apply = node.as<kind::Apply>();
  if (apply == nullptr) return node.is<kind::Cast>() && operand == node.dtype ? 0 : width;
  switch (apply->op) {
    case Op::real:
    case Op::imag:
    case Op::make_complex: return 0;
    case Op::floor_divide:
    case Op::remainder:
    case Op::ldexp: return integer_division_work;
    case Op::abs:
    case Op::sign: return width * (is_complex(operand) ? division_work : 1);
    case Op::divide:
    case Op::hypot: return width * division_work;
    case Op::sqrt: return width * (is_complex(operand) ? function_work : division_work);
    default: return width * (backend::is_costly(apply->op) ? function_work : 1);
  }
}

int long_axes(const Shape& shape) {
  return static_cast<int>(std::ranges::count_if(shape, [](std::int64_t n) { return n > 1; }));
}

bool is_strided(const core::Layout& layout) {
  for (std::size_t axis = layout.shape.size(); axis-- > 0;) {
    if (layout.shape[axis] > 1) return std::abs(layout.strides[axis]) > 1;
  }
  return false;
}

// Whether an earlier axis lies more closely in memory than the last.
bool is_transposed(const core::Layout& layout) {
  std::int64_t last = 0;
  for (std::size_t axis = layout.shape.size(); axis-- > 0;) {
    const std::int64_t stride = layout.shape[axis] > 1 ? std::abs(layout.strides[axis]) : 0;
    if (stride != 0 && stride < last) return true;
    if (last == 0) last = stride;
  }
  return false;
}

// Whether the node is its first input, with one part replaced by its second.
bool is_overwrite(const Graph& graph, const Node& node) {
  const auto* assemble = node.as<kind::Assemble>();
  return assemble != nullptr && node.inputs.size() == 2 &&
         graph[node.inputs[0]].shape == node.shape && core::is_contiguous(assemble->places[0]);
}

}  // namespace

void Recomputation::Expense::operator+=(const Expense& other) {
  nodes = std::min(nodes + other.nodes, 2 * max_program_nodes);
  work = std::min(work + other.work, most_work);
  loads = std::min(loads + other.loads, most_work);
  checks = std::min(checks + other.checks, most_work);
  bytes = std::min(bytes + other.bytes, most_work);
  needs_coordinates |= other.needs_coordinates;
  is_strided |= other.is_strided;
  is_transposed |= other.is_transposed;
}

Recomputation::Recomputation(const Graph& graph, Partition& partition)
    : graph_(graph),
      partition_(partition),
      is_output_(graph.size()),
      must_store_(partition.stored),
      expenses_(graph.size()) {
  for (const Output& output : graph.outputs) is_output_[output.node] = true;
  cut_long_programs();
}

bool Recomputation::is_inlined(NodeId id) const {
  return partition_.live[id] && graph_[id].is_pointwise() && !partition_.stored[id];
}

Recomputation::Expense Recomputation::expense_of_operand(NodeId id) const {
  if (is_inlined(id)) return expenses_[id];
  const Node& node = graph_[id];
  Expense load{.nodes = 1, .loads = 1, .bytes = static_cast<double>(itemsize(node.dtype))};
  if (const auto* leaf = node.as<kind::Leaf>()) {
    const core::Layout layout{node.shape, leaf->strides};
    const auto [low, high] = backend::extent({0, layout.strides}, layout.shape);
    load.bytes *= std::min(1.0, static_cast<double>(high - low + 1) / node.size());
    load.needs_coordinates = !core::is_contiguous(layout);
    load.is_strided = is_strided(layout);
    load.is_transposed = is_transposed(layout);
    if (load.is_strided) load.work = costs_of(node).strided_load - 1;
  }
  return load;
}

// What lies under a view, a pad or a gather counts anew for each of those, since each asks for a
// different element.
Recomputation::Expense Recomputation::measure(NodeId id) const {
  const Node& root = graph_[id];
  if (root.role() == Role::indexing) {
    const NodeId base = root.inputs.front();
    Expense expense = expense_of_operand(base);
    const Reading reading = passed_through(id, {});
    expense.work = work_of(base, expense, reading);
    if (reading.pattern == Pattern::scattered || (reading.is_flat && expense.needs_coordinates))
      expense.loads = 0;  // They can get no slower.
    expense.work -= expense.loads;
    if (reading.pattern == Pattern::scattered) expense.checks = std::min(expense.checks, 1.0);
    expense.is_strided |= reading.pattern == Pattern::strided;
    expense.bytes *= std::min(1.0, static_cast<double>(graph_[base].size()) / root.size());
    const auto* view = root.as<kind::View>();
    expense += {.nodes = view != nullptr ? 0 : 1,
                .work = view != nullptr ? 0.0 : 1.0,
                .needs_coordinates = view == nullptr || !core::is_contiguous(view->layout),
                .is_transposed = view != nullptr && is_transposed(view->layout)};
    if (root.is<kind::Gather>()) {
      expense += expense_of_operand(root.inputs[1]);
      ++expense.checks;
    }
    for (std::size_t axis = 0; root.is<kind::Pad>() && axis < root.shape.size(); ++axis)
      expense.checks += root.shape[axis] != graph_[base].shape[axis] ? 1 : 0;
    return expense;
  }
  Expense expense;
  for (std::set<NodeId> pending = {id}; !pending.empty() && expense.nodes <= max_program_nodes;) {
    const NodeId next = pending.extract(std::prev(pending.end())).value();
    const Node& node = graph_[next];
    if (next != id && (!is_inlined(next) || node.role() == Role::indexing)) {
      expense += expense_of_operand(next);
    } else {
      expense +=
          {.nodes = 1, .work = own_work(graph_, node), .needs_coordinates = node.is<kind::Iota>()};
      pending.insert(node.inputs.begin(), node.inputs.end());
    }
  }
  return expense;
}

// How an indexing node reads its first input.
Recomputation::Reading Recomputation::passed_through(NodeId indexing, Reading reading) const {
  const Node& node = graph_[indexing];
  const auto* view = node.as<kind::View>();
  if (view != nullptr && reading.is_flat && core::is_contiguous(view->layout)) return reading;
  if (node.is<kind::Gather>() || (reading.is_flat && long_axes(node.shape) > 1))
    reading.pattern = Pattern::scattered;
  if (view != nullptr && is_strided(view->layout))
    reading.pattern = std::max(reading.pattern, Pattern::strided);
  reading.is_flat =
      view != nullptr && !base_coordinates(view->layout, graph_[node.inputs.front()].shape);
  return reading;
}

double Recomputation::work_of(NodeId id, const Expense& expense, const Reading& reading) const {
  const backend::Costs& costs = costs_of(graph_[id]);
  const Shape& shape = graph_[id].shape;
  const bool follows_period = reading.is_filtered && long_axes(shape) > 1 && shape.back() > 1 &&
                              shape.back() <= costs.longest_filter_period && !expense.is_transposed;
  const int divisions = reading.is_flat && expense.needs_coordinates
                            ? long_axes(shape) - (follows_period ? 2 : 1)
                            : 0;
  const double load = divisions > 0 || reading.pattern == Pattern::scattered ? costs.scattered_load
                      : reading.pattern == Pattern::strided                  ? costs.strided_load
                                                                             : 1;
  // At computed positions, a back end can follow one check for a whole run of points.
  const double checks =
      reading.pattern == Pattern::scattered ? std::max(expense.checks - 1, 0.0) : 0;
  return expense.work + expense.loads * load + checks * 2 * costs.scattered_load +
         std::max(divisions, 0) * integer_division_work;
}

bool Recomputation::is_worth_storing(NodeId id, const std::vector<Reading>& readings) const {
  const Node& node = graph_[id];
  // A view costs nothing. It is its base that may be worth storing.
  if (node.is<kind::View>()) return false;
  const backend::Costs& costs = costs_of(node);
  const Expense& expense = expenses_[id];
  // Indices such as a roll's. A back end can see that they are linear, but not once they are a
  // table.
  if (!is_inexact(node.dtype) && expense.bytes == 0 && expense.work < integer_division_work)
    return false;
  const auto size = static_cast<double>(node.size());
  // What a reading takes beyond loading the node.
  const auto extra = [&](const Reading& reading) {
    const double work = work_of(id, expense, reading) - work_of(id, {.loads = 1}, reading);
    return reading.points * std::max(work - costs.hidden_work, 0.0) +
           (expense.nodes - 1) * costs.instruction;
  };

  double again = 0;
  double points = 0;
  std::set<NodeId> steps;
  for (const Reading& reading : readings) {
    again += extra(reading);
    points += reading.points;
    steps.insert(reading.step);
  }
  // What one step reads twice comes from the cache.
  const double passes = std::min(static_cast<double>(steps.size()), points / size);
  const double operands = expense.bytes * size;
  again += passes * operands * costs.byte;

  // An output is written anyway, and is one of the readings.
  const double transfers = passes + cost_of_write - (is_output_[id] ? 1 + cost_of_write : 0);
  // A narrow value saves less than it seems to, since its readers often load its operands too.
  const double written = std::max(bytes_of(node), std::min(operands, size * sizeof(float)));
  const double once = costs.step + extra({.number = 0, .step = id, .points = size}) +
                      (operands + transfers * written) * costs.byte;
  return once < again;
}

// A primitive that reads along rows and writes down columns can take longer than a pass that only
// transposes. Transforms and matrix products hold whole tiles, and write those either way.
bool Recomputation::is_costly_to_write(NodeId view, NodeId primitive) const {
  constexpr std::int64_t short_axis = 16;
  constexpr std::int64_t few_points = 1 << 15;
  const auto* kind = graph_[view].as<kind::View>();
  const Node& node = graph_[primitive];
  if (kind == nullptr || !is_strided(kind->layout) || graph_[view].size() < few_points ||
      node.is<kind::Transform>() || node.is<kind::Matmul>()) {
    return false;
  }
  const backend::Costs& costs = costs_of(node);
  const bool takes_one_row_at_a_time = node.is<kind::Polyphase>() || node.is<kind::Order>();
  if (!takes_one_row_at_a_time && costs.strided_load <= sizeof(float) * costs.byte) return false;
  const NodeId operand = node.inputs.front();
  if (graph_[operand].size() > short_axis * node.size() ||
      (!node.is<kind::Reduce>() && expense_of_operand(operand).is_strided)) {
    return false;
  }
  const auto& [shape, strides, offset] = kind->layout;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (std::abs(strides[axis]) == 1 && shape[axis] >= short_axis) return true;
  }
  return false;
}

void Recomputation::cut_long_programs() {
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (!is_inlined(id)) continue;
    expenses_[id] = measure(id);
    if (expenses_[id].nodes > max_program_nodes && partition_.owner[id] == no_node &&
        !graph_[id].is<kind::View>()) {
      partition_.stored[id] = true;
    }
  }
}

// A member of a region, and those that need no other member but through it.
std::set<NodeId> Recomputation::followers(const Region& region, NodeId source) const {
  std::set<NodeId> found = {source};
  for (auto member = region.places.upper_bound(source); member != region.places.end(); ++member) {
    const Node& node = graph_[member->first];
    const auto is_known = [&](NodeId id) { return !region.contains(id) || found.contains(id); };
    if (node.is_pointwise() && std::ranges::all_of(node.inputs, is_known))
      found.insert(member->first);
  }
  return found;
}

void Recomputation::store_before_transposing(const Region& region) {
  for (const auto& [view, place] : region.places) {
    if (!is_costly_to_write(view, partition_.owner[view])) continue;
    partition_.stored[graph_[view].inputs.front()] = true;
    for (const NodeId id : followers(region, view)) partition_.stored[id] = must_store_[id];
  }
}

// An epilogue would store each of y[1:] and y[:-1], where y alone will do.
void Recomputation::store_common_source(const Region& region) {
  std::set<NodeId> optional;
  for (const auto& [id, place] : region.places) {
    // A sum may begin in the epilogue, and what is broadcast should not be computed again.
    const bool is_read_once = std::ranges::none_of(partition_.users[id], [&, id = id](NodeId user) {
      return graph_[user].is<kind::Reduce>() || graph_[user].size() > 2 * graph_[id].size();
    });
    if (partition_.stored[id] && !must_store_[id] && !is_output_[id] && is_read_once)
      optional.insert(id);
  }
  if (optional.size() < 2) return;

  NodeId best = no_node;
  std::vector<NodeId> best_replaced;
  double most_saved = 0;
  for (const auto& [source, place] : region.places) {
    std::vector<NodeId> replaced;
    double saved = -bytes_of(graph_[source]);
    for (const NodeId id : followers(region, source)) {
      if (id == source || !optional.contains(id)) continue;
      replaced.push_back(id);
      saved += bytes_of(graph_[id]);
    }
    if (replaced.size() < 2 || saved < most_saved) continue;
    std::tie(best, best_replaced, most_saved) = std::tie(source, replaced, saved);
  }
  if (best == no_node) return;
  partition_.stored[best] = true;
  for (const NodeId id : best_replaced) partition_.stored[id] = false;
}

// An array can be overwritten in place only if nothing reads it later. So what is still wanted of
// its old values is stored first, which costs less than a copy of them all.
void Recomputation::store_before_overwrite(NodeId overwrite) {
  const NodeId old = graph_[overwrite].inputs[0];
  const NodeId piece = graph_[overwrite].inputs[1];
  if (is_inlined(old) || graph_[old].is<kind::Leaf>() || is_output_[old]) return;
  const core::Layout& target = graph_[overwrite].as<kind::Assemble>()->places[1];

  // For each node that reads the old values, whether it reads just those that it would replace.
  std::map<NodeId, bool> is_aligned;
  for (const NodeId user : partition_.users[old]) {
    const auto* view = graph_[user].as<kind::View>();
    is_aligned[user] = view != nullptr && view->layout == target;
  }
  for (const auto& [id, aligned] : is_aligned) {
    if (id >= overwrite) break;
    if (!is_inlined(id) || partition_.owner[id] != no_node) continue;
    const bool is_wanted_later = is_output_[id] || (!partition_.users[id].empty() &&
                                                    partition_.users[id].back() > overwrite);
    if ((is_wanted_later || (id == piece && !aligned)) && graph_[id].size() < graph_[old].size()) {
      partition_.stored[id] = true;
      continue;
    }
    for (const NodeId user : partition_.users[id]) {
      bool& also = is_aligned.try_emplace(user, true).first->second;
      also = also && aligned && graph_[user].role() == Role::elementwise;
    }
  }
}

// From the outputs back, so that all of a node's readings are known when its turn comes.
void Recomputation::store_what_is_read_often() {
  std::vector<std::vector<Reading>> readings(graph_.size());
  int numbers = graph_.size();  // Those below are of the regions, by their owners.
  std::map<Shape, int> maps_of_outputs;
  for (const Output& output : graph_.outputs) {
    const Node& node = graph_[output.node];
    const int number = maps_of_outputs.try_emplace(node.shape, numbers++).first->second;
    readings[output.node].push_back({number, number, static_cast<double>(node.size())});
  }

  for (NodeId id = graph_.size(); id-- > 0;) {
    if (!partition_.live[id]) continue;
    const Node& node = graph_[id];
    const NodeId owner = partition_.owner[id];
    std::vector<Reading> own = std::move(readings[id]);
    std::ranges::sort(own, std::less<>());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    if (is_inlined(id) && !own.empty() && is_worth_storing(id, own)) partition_.stored[id] = true;
    if (!is_inlined(id)) own.clear();

    for (std::size_t k = 0; k < node.inputs.size(); ++k) {
      const NodeId input = node.inputs[k];
      if (!is_inlined(input)) continue;
      const auto pass_on = [&](Reading reading) {
        if (node.role() == Role::indexing && k == 0) {
          reading = passed_through(id, reading);
          reading.number = numbers++;
        }
        readings[input].push_back(reading);
      };
      std::ranges::for_each(own, pass_on);
      const NodeId step = owner == no_node ? id : owner;
      if (owner != no_node && partition_.owner[input] == owner) continue;
      if (!node.is_pointwise()) {
        pass_on({.number = numbers++,
                 .step = step,
                 .points = static_cast<double>(graph_[input].size()),
                 .is_filtered = node.is<kind::Polyphase>()});
      } else if (owner != no_node || partition_.stored[id]) {
        pass_on({step, step, static_cast<double>(node.size())});
      }
    }
  }
}

void Recomputation::choose() {
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (graph_[id].is_pointwise() && partition_.owner[id] == no_node)
      partition_.stored[id] = must_store_[id];
  }
  for (const auto& [first, region] : partition_.epilogues) {
    store_before_transposing(region);
    store_common_source(region);
  }
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (partition_.live[id] && is_overwrite(graph_, graph_[id])) store_before_overwrite(id);
  }
  // What one reader alone makes worth storing is settled first, so that the expense of the nodes
  // after it leaves it out.
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (!partition_.live[id] || !graph_[id].is_pointwise()) continue;
    const Node& node = graph_[id];
    if (node.role() == Role::indexing && partition_.owner[id] == no_node) {
      NodeId base = node.inputs.front();
      const bool is_filtered = partition_.users[id].size() == 1 &&
                               graph_[partition_.users[id].front()].is<kind::Polyphase>();
      Reading reading = passed_through(id, {.number = 0,
                                            .step = id,
                                            .points = static_cast<double>(node.size()),
                                            .is_filtered = is_filtered});
      std::vector<NodeId> views;
      for (; is_inlined(base) && graph_[base].is<kind::View>(); base = graph_[base].inputs.front())
        reading = passed_through(views.emplace_back(base), reading);
      if (is_inlined(base) && is_worth_storing(base, {reading})) partition_.stored[base] = true;
      for (const NodeId view : views | std::views::reverse) expenses_[view] = measure(view);
    }
    expenses_[id] = measure(id);
  }
  store_what_is_read_often();
  cut_long_programs();
}

}  // namespace cisoid::graph
