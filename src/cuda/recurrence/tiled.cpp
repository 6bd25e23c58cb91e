// A pass as one launch of kernels/recurrence.cuh.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <mutex>

#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/recurrence/pass.hpp"
#include "cuda/recurrence/tables.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Program;
using core::ceil_div;

// On an H200 these filter 2^26 float32 samples at order 8 in 0.23 ms, or 0.26 ms down columns. A
// multiprocessor's shared memory then holds 13 tiles.
constexpr int chunk_bytes = 512;
constexpr int bytes_in_flight = 256;
constexpr int bytes_stored_at_once = 64;
constexpr int resident_blocks = 12;
// With a larger state, a thread needs all the registers that it can have.
constexpr int small_state_bytes = 64;
constexpr int shortest_step = 16;

// The names are those of kernels/recurrence.cuh.
struct Tile {
  int team_size;
  int chunk;

  [[nodiscard]] int span() const { return team_size * chunk; }
  [[nodiscard]] int rows() const { return warp_size / team_size; }
};

// Few shapes, so that few kernels serve all lengths.
Tile choose_tile(const Gpu& gpu, const backend::Recurrence& filter, DType value) {
  const std::int64_t length = filter.load.shape.back();
  const int chunk = std::max(shortest_step, chunk_bytes / itemsize(value));
  std::vector<Tile> shapes = {{warp_size, chunk},
                              {8, std::max(shortest_step, chunk / 2)},
                              {4, shortest_step},
                              {1, shortest_step}};
  const bool loads_columns = has_dense_columns(filter.load);
  const bool stores_columns =
      filter.store.stores.empty() ? loads_columns : has_dense_columns(filter.store);
  if (loads_columns || stores_columns) {
    // If only one side is dense across, each gets pieces of a line.
    const std::int64_t adjacent = std::min<std::int64_t>(
        row_axes(filter.load).back(), loads_columns == stores_columns ? warp_size : 8);
    const auto team_size =
        static_cast<int>(warp_size / std::bit_ceil(static_cast<unsigned>(adjacent)));
    shapes = {{team_size, chunk}, {team_size, shortest_step}};
  }
  // Tiles may be mostly empty as long as they all run at once.
  const std::int64_t rows = core::element_count(row_axes(filter.load));
  const auto is_enough_used = [&](const Tile& tile) {
    const std::int64_t tiles = ceil_div(length, tile.span());
    return 3 * length >= 2 * tiles * tile.span() ||
           tiles * ceil_div(rows, tile.rows()) <=
               std::int64_t{resident_blocks} * gpu.multiprocessors;
  };
  return *std::find_if(shapes.begin(), shapes.end() - 1, is_enough_used);
}

// How many neighbours a thread moves as one vector.
int choose_run(const Program& program, DType sample, bool is_store) {
  int widest = itemsize(sample);
  backend::for_each_access(program, [&](const backend::Access&, DType dtype) {
    widest = std::max(widest, itemsize(dtype));
  });
  const int run = 16 / widest;
  if (is_store) {
    return !program.stores.empty() &&
                   is_vector_access(program.stores.front().access,
                                    program.code[program.stores.front().value].dtype, run)
               ? run
               : 1;
  }
  bool has_vectors = false;
  backend::for_each_access(program, [&](const backend::Access& access, DType dtype) {
    has_vectors |= is_vector_access(access, dtype, run);
  });
  return has_vectors ? run : 1;
}

// Arithmetic hides latency by itself, and many lanes of it would compile slowly.
int choose_lanes(const Program& program, DType sample, int wanted_bytes, int chunk) {
  const int most =
      std::min({chunk, wanted_bytes / itemsize(sample), 512 / std::max(1, weight_of(program))});
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(most, 4))));
}

// The kernel for one precision.
class TiledKernel {
 public:
  TiledKernel(Memory& memory, const RecurrencePass& pass, DType sample, DType value)
      : memory_(memory), length_(static_cast<double>(pass.filter.load.shape.back())) {
    const backend::Recurrence& filter = pass.filter;
    const Tile tile = choose_tile(memory.gpu(), filter, value);
    form_ = {value, is_complex(filter.coefficients_dtype) ? value : core::real_type(value),
             filter.sections, filter.order, std::max(shortest_step, tile.chunk / 4)};
    // Along a chain of pieces that are shorter than the filter's memory, each one's rounding adds
    // up.
    if (core::is_single(value) && filter.initial_state && filter.final_state)
      largest_pole_ = 1 - 1 / length_;
    const std::int64_t groups = ceil_div(core::element_count(row_axes(filter.load)), tile.rows());
    const std::int64_t tiles = ceil_div(filter.load.shape.back(), tile.span());
    blocks_ = groups * tiles;

    // A thread holds all its nodes of a level at once.
    const int radix =
        std::min(warp_size, tile.team_size * (form_.state_bytes() <= small_state_bytes ? 4 : 2));
    std::int64_t nodes_per_row = 0;
    for (std::int64_t nodes = tiles; nodes > 0; nodes /= radix) nodes_per_row += nodes;
    if (tiles > 1) node_bytes_ = groups * tile.rows() * nodes_per_row * form_.state_bytes();

    const int load_run = choose_run(filter.load, sample, false);
    const int store_run = choose_run(filter.store, sample, true);
    KernelWriter writer = pass.writer(tile.span(), load_run, store_run);
    writer.type("Sample", type_name(sample));
    writer.type("Form", form_.name());
    writer.constant("team_size", tile.team_size);
    writer.constant("chunk", tile.chunk);
    writer.constant("radix", radix);
    writer.constant("unrolled_samples", filter.order > 2 ? 4 : 16);
    writer.constant("load_run", load_run);
    writer.constant("store_run", store_run);
    writer.constant("load_lanes", choose_lanes(filter.load, sample, bytes_in_flight, tile.chunk));
    writer.constant("store_lanes",
                    choose_lanes(filter.store, sample, bytes_stored_at_once, tile.chunk));
    writer.index("groups", groups);
    writer.index("tiles", tiles);
    writer.index("nodes_per_row", nodes_per_row);
    powers_word_ = writer.index("powers");
    table_word_ = writer.pointer("table", "const Form::Column");
    nodes_word_ = writer.pointer("tree", "Tree");
    form_word_ = writer.structure("form", "Form", form_.bytes());
    const std::int64_t shared_bytes =
        std::int64_t{warp_size} * (tile.chunk * itemsize(sample) + 16);
    kernel_ = std::move(writer).build(
        memory, "recurrence",
        {warp_size, shared_bytes, form_.state_bytes() <= small_state_bytes ? resident_blocks : 8});
    method_ = fmt::format("tiles of {} x {} samples, {} a row; ", tile.rows(), tile.span(), tiles);
  }

  // Returns false, and does nothing, if the filter needs more precision or grows too much.
  [[nodiscard]] bool launch(const backend::Bindings& bindings,
                            std::span<const double> coefficients) const {
    const auto tables = tables_of(memory_, coefficients, form_);
    if (!tables || tables->largest_pole > largest_pole_ || length_ > tables->longest_row)
      return false;
    // Each launch has nodes of its own, so it may run on any stream, or again in a graph.
    std::shared_ptr<core::Buffer> nodes;
    if (node_bytes_ > 0) nodes = memory_.allocate_all_ones(ticket_bytes + node_bytes_);
    kernel_->launch(bindings, blocks_,
                    {{powers_word_, tables->powers},
                     {table_word_, tables->columns.get()},
                     {nodes_word_, nodes.get()},
                     {form_word_, tables->form}});
    return true;
  }

  [[nodiscard]] std::string describe() const { return method_ + kernel_->describe(); }
  [[nodiscard]] std::int64_t footprint_bytes() const { return kernel_->footprint_bytes(); }

 private:
  static constexpr std::int64_t ticket_bytes = 128;  // The size of the kernel's Tree.

  Memory& memory_;
  double length_;
  Form form_{};
  double largest_pole_ = std::numeric_limits<double>::infinity();
  std::optional<Kernel> kernel_;
  std::string method_;
  std::int64_t blocks_;
  std::int64_t node_bytes_ = 0;
  Word powers_word_;
  Word table_word_;
  Word nodes_word_;
  Word form_word_;
};

// Whether single precision will do depends on the coefficients. Both kernels compile at once, so
// that no later filter has to wait. The serial kernel is seldom needed, and compiles only then.
class TiledPass final : public backend::Executable {
 public:
  TiledPass(Memory& memory, const RecurrencePass& pass)
      : memory_(memory),
        pass_(pass),
        sample_(result_type(backend::result_dtype(pass.filter.load), pass.output)),
        in_double_(memory, pass, sample_, backend::wide_type(sample_)) {
    if (core::real_type(sample_) == float32 && pass.filter.order <= 2)
      in_single_.emplace(memory, pass, sample_, sample_);
  }

  void run(const backend::Bindings& bindings) const override {
    const auto coefficients = pass_.coefficients(bindings);
    if (in_single_ && in_single_->launch(bindings, coefficients)) return;
    if (!in_double_.launch(bindings, coefficients)) serial().run(bindings);
  }

  [[nodiscard]] backend::Description describe() const override {
    return {(in_single_ ? *in_single_ : in_double_).describe()};
  }

  [[nodiscard]] std::int64_t footprint_bytes() const override {
    return in_double_.footprint_bytes() + (in_single_ ? in_single_->footprint_bytes() : 0);
  }

 private:
  const backend::Executable& serial() const {
    const std::scoped_lock lock(mutex_);
    if (!serial_) serial_ = prepare_serial_sections(memory_, pass_);
    return *serial_;
  }

  Memory& memory_;
  RecurrencePass pass_;
  DType sample_;
  TiledKernel in_double_;
  std::optional<TiledKernel> in_single_;
  mutable std::mutex mutex_;
  mutable Prepared serial_;
};

}  // namespace

Prepared prepare_tiled(Memory& memory, const RecurrencePass& pass) {
  return std::make_unique<TiledPass>(memory, pass);
}

}  // namespace cisoid::cuda
