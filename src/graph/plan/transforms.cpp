// The step of a transform, with those that it has absorbed.
#include <fmt/ranges.h>

#include "backend/all_primitives.hpp"
#include "backend/rewrite.hpp"
#include "core/dtypes.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/planner.hpp"
#include "graph/plan/row_sums.hpp"

namespace cisoid::graph {
namespace {

// The terms' storage is that of their partial sums.
Program summing_program(Planner& planner, NodeId transform, const RowSum& sum) {
  const Region& region = planner.partition.epilogues.at(transform);
  const DType wide = backend::wide_type(planner.graph[sum.terms].dtype);
  ProgramBuilder builder = planner.builder_over(planner.graph[transform].shape);
  const Value value = builder.cast(builder.compute_region(region).at(sum.terms), wide);
  const Storage& storage = planner.replace_storage(sum.terms, sum.shape, wide);
  builder.store(value, storage, region.places.at(sum.terms));
  planner.partly_summed.insert(sum.terms);
  return std::move(builder).finish();
}

}  // namespace

void plan(Planner& planner, NodeId id, const kind::Transform& kind) {
  const Node& node = planner.graph[id];
  const auto direction = [&](bool inverse) {
    return fmt::format("{}{}fft", inverse ? "i" : "", kind.is_real ? "r" : "");
  };
  backend::Spectral spectral{core::complex_type(node.dtype), kind.inverse, {}, std::nullopt, {}};
  spectral.is_real = kind.is_real;
  std::string title = fmt::format("spectral: {}", direction(kind.inverse));
  if (const auto middle = planner.partition.middles.find(id);
      middle != planner.partition.middles.end()) {
    const Region& region = middle->second;
    spectral.inverse = !kind.inverse;
    for (const NodeId first : region.roots)
      spectral.loads.push_back(planner.load_program(planner.graph[first].inputs.front()));
    ProgramBuilder builder = planner.builder_over(planner.graph[node.inputs.front()].shape);
    const Value spectrum = builder.compute_region(region).at(node.inputs.front());
    spectral.middle = std::move(builder).finish(spectrum);
    title = fmt::format("fused spectral: {}{} -> map -> {}", region.roots.size() == 2 ? "2 x " : "",
                        direction(spectral.inverse), direction(kind.inverse));
  } else {
    spectral.loads.push_back(planner.load_program(node.inputs.front()));
  }
  const std::optional<RowSum> sum = find_row_sum(planner.graph, planner.partition, id);
  // A transform that gives an infinity gives NaNs anyway.
  spectral.store = backend::with_squared_parts(sum ? summing_program(planner, id, *sum)
                                                   : planner.store_program(id));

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
  planner.add_step(std::move(title), node.device, spectral, programs);
}

}  // namespace cisoid::graph
