// What the routes share: the programs, the tables, and the workers that run them.
#pragma once

#include <cmath>
#include <optional>

#include "backend/rewrite.hpp"
#include "backend/spectral.hpp"
#include "core/cache.hpp"
#include "cpu/contiguous_access.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/fft/line_fft.hpp"
#include "cpu/parallel.hpp"
#include "cpu/prefetcher.hpp"
#include "cpu/spectral/overlap_add.hpp"
#include "cpu/spectral/streaming.hpp"

namespace cisoid::cpu {

core::Cache& fft_tables();

// `key` tells transforms of one class apart.
template <typename Fft, typename... Arguments>
std::shared_ptr<const Fft> cached_fft(core::Key key, const Arguments&... arguments) {
  static const char tag = 0;
  key.add(reinterpret_cast<std::uintptr_t>(&tag));
  key.add(vector_set());
  return fft_tables().get<Fft>(key, [&] {
    auto fft = std::make_shared<Fft>(arguments...);
    return core::Sized<Fft>{fft, fft->bytes()};
  });
}

// The work of one of a spectral's transforms at each sample, in the unit of threads_for.
double transform_cost(const backend::Spectral& spectral);

// Whether the store takes the spectra of two operands.
inline bool is_joined(const backend::Spectral& spectral) {
  return spectral.loads.size() == 2 && !spectral.middle;
}

// What the spectral's rows are to its first transforms.
Line line_of(const backend::Spectral& spectral);

// The spectral with loads of the type that such a line starts from, and with no more of a complex
// product than is used.
backend::Spectral for_line(backend::Spectral spectral, Line line);

// For a store whose invariants are inputs. The line then needs no mirror images.
std::optional<WeightedStore> weighted_store(const backend::Spectral& spectral);

// Programs take two spectra as inputs, and then any tables.
inline constexpr int first_table_slot = 2;

// The store as it runs. One that sums adds to what the earlier steps have left in memory.
backend::Program running_store(const backend::Spectral& spectral);

template <typename T>
struct Worker {
  std::vector<Evaluator> loads;
  std::optional<Evaluator> middle;
  Evaluator store;
  std::vector<int64_t> origin;
  ComplexArrays<T> staging;
  Block work_memory;
  Block row_memory{};              // Only while it transforms whole long rows by itself.
  std::vector<AnyParts> inputs{};  // Only for programs that take tables.

  std::vector<int64_t> next_origin = origin;  // Of what it fetches ahead.
  Lookahead ahead{};
  std::optional<typename OverlapAdd<T>::Stretch> stretch{};

  [[nodiscard]] Work<T> work() { return {work_memory.data<T>(), &ahead}; }
};

template <typename T>
class SpectralPass : public backend::Executable {
 public:
  // Tiles sweep the last axis, and `other_axis` if there is one.
  SpectralPass(const backend::Spectral& spectral, int other_axis)
      : shape_(spectral.store.shape),
        last_(static_cast<int>(shape_.size()) - 1),
        n_(backend::transform_length(spectral)),
        is_real_(spectral.is_real),
        inverse_(spectral.inverse),
        operands_(static_cast<int>(spectral.loads.size())),
        steps_(backend::sums_rows(spectral) ? shape_.front() : 1),
        store_(running_store(spectral), other_axis, last_),
        store_prefetcher_(spectral.store, spectral.loads),
        streaming_(spectral) {
    for (const backend::Program& load : spectral.loads) {
      loads_.emplace_back(load, other_axis, last_);
      const std::optional<FoldedLoad> folded = folded_load(load);
      load_prefetchers_.emplace_back(
          folded ? backend::loading(load.shape, result_dtype(load), folded->row.access) : load);
    }
    if (spectral.middle) middle_.emplace(*spectral.middle, other_axis, last_);
    if (spectral.overlap) overlap_.emplace(spectral);
    const double transform = transform_cost(spectral);
    work_ = store_.cost() + (middle_ ? middle_->cost() + transform : 0);
    for (const Routine& load : loads_) work_ += load.cost() + transform;
    const int64_t points = core::element_count(shape_) / shape_.back() * n_;
    work_ *= static_cast<double>(points);
  }

  [[nodiscard]] int64_t footprint_bytes() const override {
    int64_t bytes = store_.footprint_bytes() + (middle_ ? middle_->footprint_bytes() : 0);
    if (overlap_) bytes += overlap_->footprint_bytes();
    for (const Routine& load : loads_) bytes += load.footprint_bytes();
    return bytes;
  }

 protected:
  // Each worker has a staging array for each operand, then one for the middle's result, and spares.
  [[nodiscard]] Team<Worker<T>> make_team(const backend::Bindings& bindings, int64_t staging_points,
                                          int64_t work_numbers, int spares = 0) const {
    return {threads_for(work_), [=, this, &bindings] {
              Worker<T> worker{{},
                               {},
                               {store_, bindings},
                               std::vector<int64_t>(shape_.size()),
                               {first_spare() + spares, staging_points},
                               Block(work_numbers * sizeof(T))};
              for (int k = 0; k < 2 * operands_; ++k) {
                std::fill_n(worker.staging[k / 2][k % 2] + padding_.first, padding_.count, 0);
              }
              for (const Routine& load : loads_) worker.loads.emplace_back(load, bindings);
              if (middle_) worker.middle.emplace(*middle_, bindings);
              if (overlap_) worker.stretch.emplace(*overlap_, bindings);
              return worker;
            }};
  }

  // Calls body(worker, cell) for each cell of a grid over the rows. Those that add to one sum run
  // in order, on one thread. If they overlap, a cell has so many `frames`.
  template <typename Body>
  void for_each_cell(Team<Worker<T>>& team, const Grid& grid, const Body& body,
                     int64_t frames = 1) const {
    if (overlap_) return for_each_stretch(team, grid, body, frames, overlap_->depth());
    const int64_t tasks = grid.cells() / steps_;
    // The end of streaming waits for memory, so it comes only after a batch.
    const bool may_stream = streaming_.is_large();
    const int64_t batch = may_stream ? std::clamp<int64_t>(tasks / (32 * team.size()), 1, 64) : 1;
    team.for_each(ceil_div(tasks, batch), [&](Worker<T>& worker, int64_t number) {
      for (int64_t task = number * batch; task < std::min((number + 1) * batch, tasks); ++task) {
        for (int64_t cell = task; cell < grid.cells(); cell += tasks) body(worker, cell);
      }
      if (may_stream) fft_kernels<T>().end_streaming();
    });
  }

  // Sets the worker's origins to a cell and to the one that it will probably take next.
  void locate(Worker<T>& worker, const Grid& grid, int64_t cell) const {
    grid.locate(cell, worker.origin);
    grid.locate(cell + (steps_ == 1 ? 1 : grid.cells() / steps_), worker.next_origin);
    worker.ahead.clear();
  }

  // Whether the loads give real samples, and whether the store takes them.
  [[nodiscard]] bool loads_samples() const {
    return !is_complex(result_dtype(loads_[0].program()));
  }
  [[nodiscard]] bool stores_samples() const { return is_real_ && (inverse_ || middle_); }

  static Points<T> points_of(Parts<T> staged, bool is_real, int64_t pitch = 0) {
    return is_real ? Points<T>::real(staged.re, pitch) : Points<T>::deinterleaved(staged, pitch);
  }
  // Runs the store on whole rows, with the worker's inputs. An overlap-add takes the first spare.
  void store_rows(Worker<T>& worker, const Tile& tile) const {
    if (!worker.stretch) return worker.store.run(tile, worker.inputs);
    const Parts<T> frames = worker.staging[first_spare()];
    worker.store.run(tile, worker.inputs, frames);
    for (int64_t frame = 0; frame < tile.outer.count; ++frame)
      worker.stretch->add(frames + frame * tile.pitch);
  }
  // Takes bins up to n / 2.
  void store_weighted(const WeightedStore& store, const Worker<T>& worker, Parts<T> bins,
                      const Points<T>& to) const {
    const auto table = [&](int part) {
      return reinterpret_cast<T*>(worker.inputs[store.slots[part]].re);
    };
    fft_kernels<T>().real_products(bins, {table(0), table(1)}, n_, to);
  }
  [[nodiscard]] int first_spare() const { return operands_ + (middle_ ? 1 : 0); }
  static void store(Worker<T>& worker, const Tile& tile, AnyParts values) {
    worker.store.run(tile, {&values, 1});
  }

  Shape shape_;  // Of the store.
  int last_;
  int64_t n_;
  bool is_real_;
  bool inverse_;
  int operands_;
  int64_t steps_;  // The rows in each sum.
  Routine store_;
  std::vector<Routine> loads_;
  std::optional<Routine> middle_;
  std::vector<Prefetcher> load_prefetchers_;
  Prefetcher store_prefetcher_;
  Streaming streaming_;
  // Where programs read staged points that no transform writes. Subnormal leftovers there would be
  // slow, so they start as zeros.
  struct {
    int64_t first = 0;
    int64_t count = 0;
  } padding_;
  std::optional<OverlapAdd<T>> overlap_;

 private:
  // A stretch starts with the frames before it that reach it, which are transformed twice.
  template <typename Body>
  void for_each_stretch(Team<Worker<T>>& team, const Grid& grid, const Body& body, int64_t frames,
                        int64_t depth) const {
    const int64_t cells = ceil_div(shape_[last_ - 1], frames);
    const int64_t lead = ceil_div(depth - 1, frames);
    const int64_t rows = grid.cells() / cells;
    const int64_t wanted = ceil_div(4 * team.size(), rows);
    const int64_t stretches =
        team.size() == 1 ? 1 : std::clamp<int64_t>(cells / (8 * lead + 1), 1, wanted);
    team.for_each(rows * stretches, [&](Worker<T>& worker, int64_t task) {
      const int64_t row = task / stretches * cells;
      const int64_t first = task % stretches * cells / stretches;
      const int64_t end = (task % stretches + 1) * cells / stretches;
      const int64_t start = std::max<int64_t>(first - lead, 0);
      grid.locate(row + start, worker.origin);
      worker.stretch->begin(worker.origin, first * frames);
      for (int64_t cell = start; cell < end; ++cell) {
        core::stop_if_asked();
        body(worker, row + cell);
      }
      worker.stretch->end();
    });
  }

  double work_;
};

}  // namespace cisoid::cpu
