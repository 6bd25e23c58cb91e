// Fits kernels/rank_network.cuh to a RankFilter, and writes its network.
#include <fmt/ranges.h>

#include <algorithm>

#include "backend/rank_network.hpp"
#include "backend/windows.hpp"
#include "core/layout.hpp"
#include "cuda/order/routes.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::PhasedLayout;
using backend::RankNetwork;

// Most of the footprint is in registers at once, and 1000 comparators take a second to compile.
constexpr std::int64_t largest_footprint = 128;
constexpr std::size_t most_comparators = 2500;
constexpr std::int64_t largest_group = 16;
constexpr std::int64_t largest_tile_bytes = 48 << 10;
constexpr std::int64_t most_threads = 128;

Shape product(Shape a, const Shape& b) {
  std::ranges::transform(a, b, a.begin(), std::multiplies());
  return a;
}

PhasedLayout layout_of(const backend::RankFilter& filter, const Shape& group, const Shape& groups) {
  const Shape extent = backend::extent_of(filter, product(group, groups));
  // A warp's neighbours are this many in each phase. An odd multiple staggers the phases' banks.
  const std::int64_t run = warp_size / group.back();
  const std::int64_t runs = core::ceil_div(extent.back(), warp_size) | (group.back() > 1 ? 1 : 0);
  return {extent, group.back(), runs * run};
}

// A warp lies along the last axis. The block then doubles where that adds least to its tile.
Shape choose_groups(const backend::Order& order, const backend::RankFilter& filter,
                    const Shape& group, std::int64_t most_keys) {
  Shape groups(group.size(), 1);
  groups.back() = warp_size;
  while (core::element_count(groups) < most_threads) {
    Shape best = groups;
    std::int64_t least_keys = most_keys;
    for (std::size_t axis = 0; axis < groups.size(); ++axis) {
      const bool is_covered = groups[axis] * group[axis] >= order.store.shape[axis];
      if (is_covered && axis + 1 < groups.size()) continue;
      Shape trial = groups;
      trial[axis] *= 2;
      const std::int64_t keys = layout_of(filter, group, trial).size;
      if (keys > least_keys || (is_covered && best != groups)) continue;
      least_keys = keys;
      best = trial;
    }
    if (best == groups) break;
    groups = best;
  }
  return groups;
}

// Each input is loaded just before its first use, which keeps few of them in registers.
void write_network(KernelWriter& writer, const RankNetwork& network, const PhasedLayout& layout) {
  std::vector<const Shape*> unloaded(network.value_count);
  for (const auto& [value, place] : network.inputs) unloaded[value] = &place;
  std::vector<std::string> lines;
  const auto load = [&](int value) {
    if (unloaded[value] == nullptr) return;
    lines.push_back(fmt::format("const Key v{} = tile[{}];", value, layout.slot(*unloaded[value])));
    unloaded[value] = nullptr;
  };
  for (const auto& [a, b, lesser, greater] : network.comparators) {
    load(a);
    load(b);
    lines.push_back(
        fmt::format("[[maybe_unused]] const Key v{2} = v{0} < v{1} ? v{0} : v{1}, "
                    "v{3} = v{0} > v{1} ? v{0} : v{1};",
                    a, b, lesser, greater));
  }
  std::ranges::for_each(network.outputs, load);
  lines.push_back(fmt::format("return {{{{v{}}}}};", fmt::join(network.outputs, ", v")));
  writer.method("Lanes<Key, Group::size> network(const Key* tile)", lines);
}

}  // namespace

Prepared by_network(Memory& memory, const backend::Order& order,
                    const backend::RankFilter& filter) {
  const DType dtype = backend::result_dtype(order.load);
  if (backend::footprint_size(filter) > largest_footprint) return nullptr;
  Shape longest = order.store.shape;
  longest.back() = core::ceil_div(longest.back(), warp_size);
  RankNetwork network(filter, longest, largest_group);
  while (network.comparators.size() > most_comparators && network.outputs.size() > 1) {
    network = RankNetwork(filter, longest, std::ssize(network.outputs) / 2);
  }
  const std::int64_t most_keys = largest_tile_bytes / itemsize(dtype);
  const Shape groups = choose_groups(order, filter, network.group, most_keys);
  const PhasedLayout layout = layout_of(filter, network.group, groups);
  if (layout.size > most_keys) return nullptr;
  const backend::WindowTiles tiles(order, filter, product(network.group, groups));
  const std::int64_t threads = core::element_count(groups);
  const std::int64_t loads = core::ceil_div(core::element_count(tiles.extent), threads);
  const std::int64_t most_loads = std::clamp(256 / weight_of(tiles.load), 1, 12);

  KernelWriter writer(fits_32_bits({&tiles.load, &tiles.store}, 0));
  const auto write_shape = [&](std::string_view name, const Shape& shape) {
    writer.type(name, fmt::format("FixedShape<{}>", fmt::join(shape, ", ")));
  };
  writer.type("Value", type_name(dtype));
  writer.type("Key", "KeyOf<Value>");
  write_shape("Group", network.group);
  write_shape("Groups", groups);
  write_shape("Outputs", tiles.outputs);
  write_shape("Extent", tiles.extent);
  writer.constant("rank", std::ssize(groups));
  writer.constant("pitch", layout.pitch);
  writer.constant("loads", core::ceil_div(loads, core::ceil_div(loads, most_loads)));
  writer.locator("locate_tile", tiles.counts);
  writer.program("load", tiles.load, 0);
  writer.program("store", tiles.store, 1);
  write_network(writer, network, layout);
  return executable(
      std::move(writer).build(memory, "rank_network",
                              {static_cast<int>(threads), layout.size * itemsize(dtype)}),
      core::element_count(tiles.counts),
      fmt::format("{} comparisons for {} outputs", network.comparators.size(),
                  network.outputs.size()));
}

}  // namespace cisoid::cuda
