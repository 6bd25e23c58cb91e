// Turns a partition into steps: one for each primitive, with its programs and buffers.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "backend/rewrite.hpp"
#include "core/dtypes.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/program_builder.hpp"
#include "graph/plan/row_sums.hpp"
#include "graph/run/host_step.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/plan.hpp"

namespace cisoid::graph {
namespace {

using backend::Program;

constexpr int allocation_alignment = 16;
constexpr std::size_t max_outputs_of_a_map = 8;

std::string describe(const Node& node) {
  return fmt::format("{} {}", core::format_shape(node.shape), name(node.dtype));
}

std::string_view name_of(Reduction reduction) {
  switch (reduction) {
    case Reduction::sum: return "sum";
    case Reduction::product: return "product";
    case Reduction::minimum: return "minimum";
    case Reduction::maximum: break;
  }
  return "maximum";
}

class Planner {
 public:
  explicit Planner(const Graph& graph)
      : graph_(graph),
        partition_(partition(graph)),
        storage_(graph.size()),
        planned_(graph.size()) {
    plan_.buffers.resize(graph.leaf_count, {Device::cpu()});
    for (NodeId id = 0; id < graph.size(); ++id) {
      const Node& node = graph[id];
      const auto* leaf = node.as<kind::Leaf>();
      if (leaf == nullptr) continue;
      plan_.buffers[leaf->slot].device = node.device;
      storage_[id] = {leaf->slot, leaf->alignment, {node.shape, leaf->strides}};
    }
    for (const Output& output : graph.outputs) {
      if (output.destination != no_node) storage_[output.node] = storage_[output.destination];
      plan_.output_buffers.push_back(storage_for(output.node).buffer);
      plan_.buffers[plan_.output_buffers.back()].is_output = true;
    }
  }

  Plan run() && {
    for (NodeId id = 0; id < graph_.size(); ++id) {
      const bool starts_a_step =
          partition_.owner[id] == no_node ? partition_.stored[id] : partition_.owner[id] == id;
      if (partition_.live[id] && starts_a_step) plan_node(id);
    }
    plan_remaining_outputs();
    release_temporaries();
    return std::move(plan_);
  }

 private:
  const Storage& storage_for(NodeId id) {
    const Node& node = graph_[id];
    if (!storage_[id]) storage_[id] = new_storage(node.device, node.shape, node.dtype);
    return *storage_[id];
  }

  Storage new_storage(Device device, const Shape& shape, DType dtype) {
    plan_.buffers.push_back({device, core::element_count(shape) * itemsize(dtype)});
    return {static_cast<int>(plan_.buffers.size()) - 1, allocation_alignment,
            core::contiguous_layout(shape)};
  }

  // The storage of a stored node, with the step that fills it already in the plan.
  const Storage& filled_storage(NodeId id) {
    plan_node(partition_.owner[id] == no_node ? id : partition_.owner[id]);
    return storage_for(id);
  }

  ProgramBuilder builder_over(const Shape& shape) {
    return {graph_, shape, [this](NodeId id) -> std::optional<Storage> {
              if (!partition_.stored[id]) return std::nullopt;
              return filled_storage(id);
            }};
  }

  Program load_program(NodeId operand) {
    const Shape& shape = graph_[operand].shape;
    ProgramBuilder builder = builder_over(shape);
    const Value value = builder.value_at(operand, identity_place(shape));
    return std::move(builder).finish(value);
  }

  Program store_program(NodeId result) {
    const Region& region = partition_.epilogues.at(result);
    ProgramBuilder builder = builder_over(graph_[result].shape);
    const bool has_pairs = std::ranges::any_of(
        region.places, [](const auto& member) { return is_paired(member.second); });
    for (int element = 0; element < (has_pairs ? 2 : 1); ++element) {
      Region one = region;
      for (auto& [id, place] : one.places) choose_element(place, element);
      const std::map<NodeId, Value> values = builder.compute_region(one);
      for (const auto& [id, place] : one.places) {
        if (partition_.stored[id] && (element == 0 || is_paired(region.places.at(id))))
          builder.store(values.at(id), storage_for(id), place);
      }
    }
    return std::move(builder).finish();
  }

  // The terms' storage is that of their partial sums.
  Program summing_program(NodeId transform, const RowSum& sum) {
    const Region& region = partition_.epilogues.at(transform);
    const Node& terms = graph_[sum.terms];
    const DType wide = backend::wide_type(terms.dtype);
    ProgramBuilder builder = builder_over(graph_[transform].shape);
    const Value value = builder.cast(builder.compute_region(region).at(sum.terms), wide);
    const Storage& storage =
        storage_[sum.terms].emplace(new_storage(terms.device, sum.shape, wide));
    builder.store(value, storage, region.places.at(sum.terms));
    partly_summed_.insert(sum.terms);
    return std::move(builder).finish();
  }

  // What a reduction loads: its operand, or partial sums of that.
  Program terms_program(NodeId terms) {
    if (partition_.stored[terms]) filled_storage(terms);
    if (!partly_summed_.contains(terms)) return load_program(terms);
    const Storage& storage = storage_for(terms);
    const Shape shape = domain_of(storage.layout.shape);
    return backend::loading(shape, backend::wide_type(graph_[terms].dtype),
                            backend::dense_access(storage.buffer, shape, backend::axes_of(shape)));
  }

  void add_step(std::string title, Device device, const backend::Primitive& primitive,
                const std::vector<Program*>& programs, std::vector<int> reads = {}) {
    Plan::Step step{std::move(title), device, backend_for(device).prepare(primitive),
                    std::move(reads)};
    for (const Program* program : programs) {
      for (const backend::Instruction& instruction : program->code) {
        if (instruction.opcode == backend::Opcode::load)
          step.reads.push_back(instruction.access.buffer);
      }
      for (const backend::Store& store : program->stores) {
        step.writes.push_back(store.access.buffer);
        plan_.buffers[store.access.buffer].is_written = true;
      }
    }
    plan_.steps.push_back(std::move(step));
  }

  void add_map(const Node& node, Program program) {
    backend::Map map{std::move(program)};
    arrange_map(map.program);
    add_step("map: " + describe(node), node.device, map, {&map.program});
  }

  // Pointwise nodes of one shape, on one device.
  void plan_map(const std::vector<NodeId>& nodes) {
    const Node& first = graph_[nodes.front()];
    const Place place = identity_place(first.shape);
    ProgramBuilder builder = builder_over(first.shape);
    for (const NodeId id : nodes) {
      const Value value = builder.compute(id, place);
      builder.store(value, storage_for(id), place);
    }
    add_map(first, std::move(builder).finish());
  }

  void plan(NodeId /*id*/, const kind::Leaf& /*leaf*/) {}
  void plan(NodeId /*id*/, const kind::Result& /*result*/) {}  // Its primitive stores it.
  void plan(NodeId id, const kind::Pointwise auto& /*kind*/) { plan_map({id}); }

  void plan(NodeId id, const kind::Scatter& /*scatter*/) {
    const Node& values = graph_[graph_[id].inputs[0]];
    const Place place = identity_place(values.shape);
    ProgramBuilder builder = builder_over(values.shape);
    const Value value = builder.value_at(graph_[id].inputs[0], place);
    const Value position = builder.value_at(graph_[id].inputs[1], place);
    builder.store(
        value, storage_for(id),
        builder.at_position({std::vector<Coordinate>(1)}, 0, position, graph_[id].size()));
    add_map(values, std::move(builder).finish());
  }

  void plan(NodeId id, const kind::Assemble& assemble) {
    const Node& node = graph_[id];
    for (std::size_t k = 0; k < node.inputs.size(); ++k) {
      const Node& piece = graph_[node.inputs[k]];
      const Place place = identity_place(piece.shape);
      ProgramBuilder builder = builder_over(piece.shape);
      const Value value = builder.value_at(node.inputs[k], place);
      builder.store(value, {storage_for(id).buffer, allocation_alignment, assemble.places[k]},
                    place);
      add_map(piece, std::move(builder).finish());
    }
  }

  void plan(NodeId id, const kind::Transfer& /*transfer*/) {
    const Node& node = graph_[id];
    const int source = filled_storage(node.inputs.front()).buffer;
    plan_.steps.push_back(
        {fmt::format("copy: {} from {}", describe(node), name(graph_[node.inputs.front()].device)),
         node.device,
         nullptr,
         {source},
         {storage_for(id).buffer}});
  }

  void plan(NodeId id, const kind::HostTable& table) {
    const Node& node = graph_[id];
    std::vector<HostInput> inputs;
    std::vector<int> reads;
    for (const NodeId input : node.inputs) {
      reads.push_back(filled_storage(input).buffer);
      inputs.push_back({reads.back(), graph_[input].dtype, graph_[input].size()});
    }
    const int output = storage_for(id).buffer;
    plan_.steps.push_back({fmt::format("table: {} for {}", describe(node), table.request.function),
                           node.device,
                           host_step(table, std::move(inputs), output),
                           std::move(reads),
                           {output}});
  }

  void plan(NodeId id, const kind::Reduce& kind) {
    const Node& node = graph_[id];
    backend::Reduce reduce{kind.reduction, terms_program(node.inputs.front()), store_program(id)};
    if (partly_summed_.contains(node.inputs.front()) && reduce.load.shape == reduce.finish.shape) {
      // The transform has left nothing to add up.
      return add_map(node, backend::chained(reduce.load, reduce.finish));
    }
    arrange_reduction(reduce, kind.axes);
    add_step(fmt::format("reduce: {} of {} to {}", name_of(kind.reduction),
                         describe(graph_[node.inputs.front()]), core::format_shape(node.shape)),
             node.device, reduce, {&reduce.load, &reduce.finish});
  }

  void plan(NodeId id, const kind::Scan& kind) {
    const Node& node = graph_[id];
    backend::Scan scan{load_program(node.inputs.front()), store_program(id), kind.is_naive};
    arrange_rows({&scan.load, &scan.store}, {kind.axis});
    add_step(fmt::format("scan: sum along axis {} of {}", kind.axis,
                         describe(graph_[node.inputs.front()])),
             node.device, scan, {&scan.load, &scan.store});
  }

  void plan(NodeId id, const kind::Transform& kind) {
    const Node& node = graph_[id];
    const auto direction = [&](bool inverse) {
      return fmt::format("{}{}fft", inverse ? "i" : "", kind.is_real ? "r" : "");
    };
    backend::Spectral spectral{core::complex_type(node.dtype), kind.inverse, {}, std::nullopt, {}};
    spectral.is_real = kind.is_real;
    std::string title = fmt::format("spectral: {}", direction(kind.inverse));
    if (const auto middle = partition_.middles.find(id); middle != partition_.middles.end()) {
      const Region& region = middle->second;
      spectral.inverse = !kind.inverse;
      for (const NodeId first : region.roots)
        spectral.loads.push_back(load_program(graph_[first].inputs.front()));
      ProgramBuilder builder = builder_over(graph_[node.inputs.front()].shape);
      const Value spectrum = builder.compute_region(region).at(node.inputs.front());
      spectral.middle = std::move(builder).finish(spectrum);
      title =
          fmt::format("fused spectral: {}{} -> map -> {}", region.roots.size() == 2 ? "2 x " : "",
                      direction(spectral.inverse), direction(kind.inverse));
    } else {
      spectral.loads.push_back(load_program(node.inputs.front()));
    }
    const std::optional<RowSum> sum = find_row_sum(graph_, partition_, id);
    // A transform that gives an infinity gives NaNs anyway.
    spectral.store =
        backend::with_squared_parts(sum ? summing_program(id, *sum) : store_program(id));

    std::vector<Program*> programs = {&spectral.store};
    for (Program& load : spectral.loads) programs.push_back(&load);
    if (spectral.middle) programs.push_back(&*spectral.middle);
    spectral.axes = static_cast<int>(kind.axes.size());
    title += fmt::format(" along {} {} of {}", spectral.axes == 1 ? "axis" : "axes",
                         fmt::join(kind.axes, " and "), describe(node));
    if (sum) {
      fold_rows(programs, *sum);
      arrange_summed_rows(programs, kind.axes);
      title += fmt::format(", summing {} rows at a time", sum->steps);
    } else {
      arrange_rows(programs, kind.axes);
    }
    add_step(std::move(title), node.device, spectral, programs);
  }

  void plan(NodeId id, const kind::Polyphase& kind) {
    const Node& node = graph_[id];
    const Node& taps = graph_[node.inputs[1]];
    backend::Polyphase filter{load_program(node.inputs[0]),
                              store_program(id),
                              filled_storage(node.inputs[1]).buffer,
                              taps.dtype,
                              taps.size(),
                              kind.rates.up,
                              kind.rates.down,
                              kind.rates.offset};
    arrange_rows({&filter.load, &filter.store}, {kind.axis});
    add_step(fmt::format("polyphase: up {}, {} taps, down {} along axis {} of {}", filter.up,
                         filter.taps, filter.down, kind.axis, describe(graph_[node.inputs[0]])),
             node.device, filter, {&filter.load, &filter.store}, {filter.taps_buffer});
  }

  void plan(NodeId id, const kind::Recurrence& kind) {
    const Node& node = graph_[id];
    const Node& coefficients = graph_[node.inputs[1]];
    backend::Recurrence filter{.load = load_program(node.inputs[0]),
                               .store = store_program(id),
                               .initial_state = {},
                               .final_state = {},
                               .coefficients_buffer = filled_storage(node.inputs[1]).buffer,
                               .coefficients_dtype = coefficients.dtype,
                               .sections = static_cast<int>(coefficients.shape[0]),
                               .order = static_cast<int>(coefficients.shape[2]) - 1};
    std::vector<Program*> programs;
    if (node.inputs.size() == 3)
      programs.push_back(&filter.initial_state.emplace(load_program(node.inputs[2])));
    for (const auto& [result, region] : partition_.epilogues) {
      if (result != id && partition_.owner[result] == id)
        programs.push_back(&filter.final_state.emplace(store_program(result)));
    }
    arrange_rows({&filter.load, &filter.store}, {kind.axis}, programs);
    programs.insert(programs.end(), {&filter.load, &filter.store});
    add_step(fmt::format("recurrence: {} x order {} along axis {} of {}", filter.sections,
                         filter.order, kind.axis, describe(node)),
             node.device, filter, programs, {filter.coefficients_buffer});
  }

  void plan_node(NodeId id) {
    if (planned_[id]) return;
    planned_[id] = true;
    std::visit([&](const auto& kind) { plan(id, kind); }, graph_[id].kind);
  }

  // The outputs that no step has stored yet share a pass wherever they share a shape.
  void plan_remaining_outputs() {
    std::set<NodeId> remaining;
    for (const Output& output : graph_.outputs) {
      if (!partition_.stored[output.node]) remaining.insert(output.node);
    }
    while (!remaining.empty()) {
      const Node& first = graph_[*remaining.begin()];
      std::vector<NodeId> together;
      for (const NodeId id : remaining) {
        if (graph_[id].shape == first.shape && graph_[id].device == first.device)
          together.push_back(id);
        if (together.size() == max_outputs_of_a_map) break;
      }
      plan_map(together);
      for (const NodeId id : together) remaining.erase(id);
    }
  }

  void release_temporaries() {
    std::vector<bool> needed_later(plan_.buffers.size());
    for (auto step = plan_.steps.rbegin(); step != plan_.steps.rend(); ++step) {
      for (const int buffer : step->reads) {
        if (!needed_later[buffer] && !plan_.buffers[buffer].is_output)
          step->releases.push_back(buffer);
        needed_later[buffer] = true;
      }
    }
  }

  const Graph& graph_;
  Partition partition_;
  std::vector<std::optional<Storage>> storage_;
  std::vector<bool> planned_;
  std::set<NodeId> partly_summed_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const Graph& graph) { return Planner(graph).run(); }

}  // namespace cisoid::graph
