// Runs a RankFilter by backend::Slide, in three passes: a Map lays out the tiles, a Sort orders
// each, and kernels/rank_slide.cuh finds the outputs.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "backend/rewrite.hpp"
#include "backend/windows.hpp"
#include "core/cache.hpp"
#include "core/layout.hpp"
#include "cuda/order/routes.hpp"
#include "cuda/passes.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Access;
using backend::Opcode;
using backend::Program;

constexpr std::int64_t table_cache_bytes = std::int64_t{256} << 20;
constexpr int threads = 64;
constexpr int batch = 8;
constexpr int buckets = 64;

template <typename T>
Passes::Fetch table_of(Memory& memory, const std::vector<T>& values) {
  return [&memory, values, key = core::Key(memory.gpu().index, sizeof(T), values)] {
    using Table = std::shared_ptr<core::Buffer>;
    static auto* const cache = new core::Cache(table_cache_bytes);
    return *cache->get<Table>(key, [&] {
      const auto bytes = static_cast<std::int64_t>(values.size() * sizeof(T));
      const Table table = memory.allocate(bytes);
      memory.upload(table->data(), values.data(), bytes);
      return core::Sized<Table>{std::make_shared<Table>(table), 2 * bytes};
    });
  };
}

// The program over (tiles..., points of a tile...).
Program in_tiles(Program program, const backend::WindowTiles& tiles, const Shape& points) {
  backend::for_each_affine(program, [&](backend::Affine& index) {
    const Strides within = index.strides;
    std::ranges::transform(within, tiles.outputs, index.strides.begin(), std::multiplies());
    for (const std::int64_t stride : within) index.strides.push_back(stride);
  });
  program.shape = tiles.counts;
  for (const std::int64_t length : points) program.shape.push_back(length);
  return program;
}

Access whole(int buffer, const Shape& shape) {
  return backend::dense_access(buffer, shape, backend::axes_of(shape));
}

// Stores the position that has each rank, in rows `pitch` apart, and the rank of each position.
Program order_and_inverse(const Shape& shape, std::int64_t pitch, DType index_type, int positions,
                          int ranks) {
  Program program{shape, {{Opcode::input, int64}}};
  const backend::Value rank = backend::append(
      program, {.opcode = Opcode::index, .dtype = index_type, .access = {.index = {0, {0, 1}}}});
  program.stores.push_back({rank, {ranks, 16, {0, {shape.back(), 0}}, 0}});
  program.result = 0;
  backend::store_result(program, index_type, {positions, 16, {0, {pitch, 1}}});
  return program;
}

// Each thread starts by counting its whole window, so lines are cut only as far as it takes
// to fill the warps and the card.
std::int64_t choose_run(const Gpu& gpu, const backend::Slide& slide) {
  const std::int64_t length = slide.tiles.outputs[slide.axis];
  const std::int64_t lines = core::element_count(slide.tiles.outputs) / length;
  const std::int64_t to_fill_the_card = core::ceil_div(
      std::int64_t{256} * gpu.multiprocessors, lines * core::element_count(slide.tiles.counts));
  return core::ceil_div(length, std::max<std::int64_t>(warp_size / lines, to_fill_the_card));
}

}  // namespace

Prepared by_sliding(Memory& memory, const backend::Order& order,
                    const backend::RankFilter& filter) {
  const backend::Slide slide(order, filter);
  const backend::WindowTiles& tiles = slide.tiles;
  const DType dtype = backend::result_dtype(order.load);
  const Shape rows = {core::element_count(tiles.counts), core::element_count(tiles.extent)};
  int buffers = 0;
  for (const Program* program : {&order.load, &order.store}) {
    backend::for_each_access(*program, [&](const Access& access, DType) {
      buffers = std::max(buffers, access.buffer + 1);
    });
  }
  auto passes = std::make_unique<Passes>(memory, buffers);

  Program load = in_tiles(tiles.load, tiles, tiles.extent);
  const Program store = in_tiles(tiles.store, tiles, tiles.outputs);
  const int values = passes->take_work(core::element_count(rows) * itemsize(dtype));
  const Access tile_access = whole(values, load.shape);
  backend::store_result(load, dtype, tile_access);
  const bool narrow = fits_32_bits({&load, &store}, block_threads);
  passes->add(prepare(memory, backend::Map{load}));

  const DType index_type = narrow ? int32 : int64;
  const std::int64_t pitch = batch * core::ceil_div(rows.back(), batch);
  const int positions = passes->take_work(rows.front() * pitch * itemsize(index_type));
  const int ranks = passes->take_work(core::element_count(rows) * itemsize(index_type));
  passes->add(
      prepare(memory, backend::Order{backend::loading(rows, dtype, whole(values, rows)),
                                     order_and_inverse(rows, pitch, index_type, positions, ranks),
                                     backend::Sort{.gives_positions = true}}));

  const std::int64_t run = choose_run(memory.gpu(), slide);
  Shape runs = store.shape;
  runs[tiles.counts.size() + slide.axis] = core::ceil_div(tiles.outputs[slide.axis], run);
  const std::int64_t span = slide.footprint.back() + 1;
  const bool is_solid = span == std::ssize(slide.footprint);
  std::vector<std::int64_t> offsets = slide.entering;
  offsets.insert(offsets.end(), slide.leaving.begin(), slide.leaving.end());
  if (!is_solid) offsets.insert(offsets.end(), slide.footprint.begin(), slide.footprint.end());
  std::vector<std::uint8_t> footprint(is_solid ? 1 : span);
  for (const std::int64_t offset : slide.footprint) footprint[is_solid ? 0 : offset] = 1;

  KernelWriter writer(narrow);
  writer.type("Value", type_name(dtype));
  writer.constant("rank", std::ssize(store.shape));
  writer.constant("axis", slide.axis);
  writer.constant("is_solid", is_solid ? 1 : 0);
  writer.constant("batch", batch);
  writer.constant("buckets", buckets);
  writer.index("bucket_bits", std::countr_zero(std::bit_ceil(static_cast<std::uint64_t>(
                                  batch * core::ceil_div(pitch, batch * buckets)))));
  writer.index("pitch", pitch);
  writer.index("size", std::ssize(slide.footprint));
  writer.index("runs", core::element_count(runs));
  writer.index("run", run);
  writer.index("length", tiles.outputs[slide.axis]);
  writer.index("points", rows.back());
  writer.index("step", slide.step);
  writer.index("span", span);
  writer.index("edge_size", std::ssize(slide.entering));
  writer.index("wanted", filter.rank);
  writer.buffer("tiles", "Value", values);
  writer.buffer("positions", "Index", positions);
  writer.buffer("ranks", "Index", ranks);
  writer.buffer("offsets", "Int64", passes->add_table(table_of(memory, offsets)));
  writer.buffer("footprint", "unsigned char", passes->add_table(table_of(memory, footprint)));
  writer.locator("locate_run", runs);
  writer.program(
      "window_start",
      {store.shape,
       {{.opcode = Opcode::index, .dtype = index_type, .access = {.index = tile_access.index}}},
       0},
      0);
  writer.program("store", store, 1);
  passes->add(executable(
      std::move(writer).build(memory, "rank_slide",
                              {threads, std::int64_t{threads} * buckets * itemsize(index_type)}),
      core::ceil_div(core::element_count(runs), threads),
      fmt::format("a sliding window, {} outputs a thread", run)));
  return passes;
}

}  // namespace cisoid::cuda
