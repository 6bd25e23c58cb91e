// Transforms, with their programs run on each panel while it is in cache. There are three routes:
// - across: short or strided rows are the columns of a panel;
// - split: a longer row is a matrix (see split_fft.hpp);
// - chirp: a row with a very large prime factor goes through Bluestein's method as a whole.
#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "core/cache.hpp"
#include "cpu/chirp_fft.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"
#include "cpu/routine.hpp"

namespace cisoid::cpu {
namespace {

using backend::Bindings;
using backend::Program;
using backend::Spectral;

enum class Route { across, split, chirp };

core::Cache& tables() {
  static core::Cache* const cache = new core::Cache(256 << 20);
  return *cache;
}

template <typename Fft, typename... Arguments>
std::shared_ptr<const Fft> cached(const core::Key& key, const Arguments&... arguments) {
  return tables().get<Fft>(key, [&] {
    auto fft = std::make_shared<Fft>(arguments...);
    return core::Sized<Fft>{fft, fft->bytes()};
  });
}

Program with_result_as(Program program, DType dtype) {
  if (result_dtype(program) == dtype) return program;
  program.code.push_back({.opcode = backend::Opcode::cast,
                          .dtype = dtype,
                          .operands = {program.result, backend::no_value, backend::no_value}});
  program.result = static_cast<backend::Value>(program.code.size()) - 1;
  return program;
}

template <typename T>
struct Worker {
  std::vector<Evaluator> loads;
  std::optional<Evaluator> middle;
  Evaluator store;
  std::vector<int64_t> origin;
  Panels<T> panels;
  Panels<T> work;
  Panels<T> row_memory;  // Only while it transforms whole rows by itself.
};

// Runs the tasks of one row: on the whole team, or on one worker.
template <typename T>
struct Loop {
  Team<Worker<T>>* team;
  Worker<T>* alone;

  template <typename Body>
  void operator()(int64_t count, const Body& body) const {
    if (team != nullptr) return team->for_each(count, body);
    for (int64_t task = 0; task < count; ++task) body(*alone, task);
  }
};

// What the routes share: the programs, and the workers that run them.
template <typename T>
class SpectralPass : public backend::Executable {
 public:
  // Tiles sweep the last axis, and `row_axis` if there is one.
  SpectralPass(const Spectral& spectral, int row_axis)
      : shape_(spectral.store.shape),
        last_(static_cast<int>(shape_.size()) - 1),
        n_(shape_.back()),
        inverse_(spectral.inverse),
        operands_(static_cast<int>(spectral.loads.size())),
        store_(spectral.store, row_axis, last_) {
    for (const Program& load : spectral.loads) {
      loads_.emplace_back(with_result_as(load, spectral.dtype), row_axis, last_);
    }
    if (spectral.middle) middle_.emplace(*spectral.middle, row_axis, last_);
  }

  [[nodiscard]] int64_t footprint_bytes() const override {
    int64_t bytes = store_.footprint_bytes() + (middle_ ? middle_->footprint_bytes() : 0);
    for (const Routine& load : loads_) bytes += load.footprint_bytes();
    return bytes;
  }

 protected:
  [[nodiscard]] core::Key key(Route route) const {
    return core::Key(route, n_, sizeof(T), vector_set());
  }

  [[nodiscard]] Team<Worker<T>> make_team(const Bindings& bindings, int panels,
                                          int64_t panel_points, int64_t work_points) const {
    const double transform = std::log2(n_) * passes_length(n_) / n_ * sizeof(T) / 4;
    double cost = store_.cost() + (middle_ ? middle_->cost() + transform : 0);
    for (const Routine& load : loads_) cost += load.cost() + transform;
    return {threads_for(cost * core::element_count(shape_)), [=, this, &bindings] {
              Worker<T> worker{{},
                               {},
                               {store_, bindings},
                               std::vector<int64_t>(shape_.size()),
                               {panels, panel_points},
                               ColumnFft<T>::work_panels(work_points),
                               {}};
              for (const Routine& load : loads_) worker.loads.emplace_back(load, bindings);
              if (middle_) worker.middle.emplace(*middle_, bindings);
              return worker;
            }};
  }

  static void store(Worker<T>& worker, const Tile& tile, Planes values) {
    worker.store.run(tile, {&values, 1});
  }

  Shape shape_;
  int last_;
  int64_t n_;
  bool inverse_;
  int operands_;
  Routine store_;
  std::vector<Routine> loads_;
  std::optional<Routine> middle_;
};

template <typename T>
class AcrossPass final : public SpectralPass<T> {
 public:
  AcrossPass(const Spectral& spectral, const Sweep& rows)
      : SpectralPass<T>(spectral, rows.axis),
        rows_(rows),
        grid_(this->shape_, 0, this->last_, rows) {}

  void run(const Bindings& bindings) const override {
    const int64_t n = this->n_;
    const int64_t pitch = round_up(rows_.count, lanes_);
    const auto fft = cached<ColumnFft<T>>(this->key(Route::across), n);
    auto team = this->make_team(bindings, this->operands_ + (this->middle_ ? 1 : 0), n * pitch,
                                ColumnFft<T>::work_points(n, pitch));
    team.for_each(grid_.cells(),
                  [&](Worker<T>& worker, int64_t cell) { run_rows(*fft, worker, cell); });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, {} row{} at a time", vector_set(), rows_.count,
                        rows_.count == 1 ? "" : "s")};
  }

 private:
  void run_rows(const ColumnFft<T>& fft, Worker<T>& worker, int64_t cell) const {
    grid_.locate(cell, worker.origin);
    const Sweep rows = clipped(rows_, this->shape_, worker.origin);
    const Tile tile = {
        worker.origin.data(), {this->last_, this->n_}, rows, round_up(rows.count, lanes_)};
    const auto transform = [&](Parts<T> panel, bool inverse) {
      fft.transform(panel.swapped(inverse), panel.swapped(inverse), tile.pitch, worker.work);
    };
    Planes spectra[2];
    for (int k = 0; k < this->operands_; ++k) {
      spectra[k] = worker.panels[k];
      worker.loads[k].run(tile, {}, spectra[k]);
      transform(worker.panels[k], this->inverse_);
    }
    if (!worker.middle) return this->store(worker, tile, spectra[0]);
    const Parts<T> combined = worker.panels[this->operands_];
    worker.middle->run(tile, spectra, combined);
    transform(combined, !this->inverse_);
    this->store(worker, tile, combined);
  }

  Sweep rows_;
  Grid grid_;
  int64_t lanes_ = signal_kernels<T>().lanes;
};

// The routes that take one row at a time, in `sets` panels of row memory.
template <typename T>
class RowPass : public SpectralPass<T> {
 public:
  RowPass(const Spectral& spectral, const Split& split, int sets)
      : SpectralPass<T>(spectral, no_axis),
        split_(split),
        sets_(sets),
        grid_(this->shape_, 0, this->last_) {}

 protected:
  [[nodiscard]] Team<Worker<T>> make_row_team(const Bindings& bindings) const {
    const int64_t points = split_.panel_points();
    return this->make_team(bindings, 1, points, points);
  }

  // Calls run_row(row, memory, loop). Threads take whole rows if there are enough of them, unless
  // their memory would add up to an array.
  template <typename RunRow>
  void for_each_row(Team<Worker<T>>& team, const RunRow& run_row) const {
    const int64_t points = split_.hub_points();
    const int64_t rows = grid_.cells();
    constexpr int64_t fewest_points_to_share = 1 << 15;
    const bool is_even = rows % team.size() == 0 || rows >= 4 * team.size();
    if (!is_large() && (is_even || points < fewest_points_to_share)) {
      team.for_each(rows, [&](Worker<T>& worker, int64_t row) {
        if (worker.row_memory.bytes() == 0) worker.row_memory = Panels<T>(sets_, points);
        run_row(row, worker.row_memory, Loop<T>{nullptr, &worker});
      });
      return;
    }
    const Panels<T> memory(sets_, points, is_large());
    for (int64_t row = 0; row < rows; ++row) run_row(row, memory, Loop<T>{&team, nullptr});
  }

  [[nodiscard]] Tile tile_of(Worker<T>& worker, int64_t row, const Columns& columns, int64_t count,
                             int64_t step) const {
    grid_.locate(row, worker.origin);
    worker.origin.back() = columns.first;
    return {worker.origin.data(),
            {this->last_, count, step},
            {this->last_, columns.count},
            columns.pitch};
  }

  [[nodiscard]] backend::Description description(std::string_view method) const {
    return {
        fmt::format("{}, each row {} {} x {}", vector_set(), method, split_.height, split_.width),
        1, is_large() ? memory_bytes() : 0};
  }

  Split split_;

 private:
  [[nodiscard]] int64_t memory_bytes() const {
    return Panels<T>::bytes(sets_, split_.hub_points());
  }
  // Too large to stay in a core's share of the cache.
  [[nodiscard]] bool is_large() const { return memory_bytes() > 4 << 20; }

  int sets_;
  Grid grid_;
};

template <typename T>
class SplitPass final : public RowPass<T> {
 public:
  SplitPass(const Spectral& spectral, const Split& split)
      : RowPass<T>(spectral, split, std::ssize(spectral.loads)) {}

  void run(const Bindings& bindings) const override {
    const auto fft = cached<SplitFft<T>>(this->key(Route::split), this->split_);
    auto team = this->make_row_team(bindings);
    this->for_each_row(team, [&](int64_t row, const Panels<T>& hubs, const Loop<T>& loop) {
      run_row(*fft, row, hubs, loop);
    });
  }

  [[nodiscard]] backend::Description describe() const override { return this->description("as"); }

 private:
  void run_row(const SplitFft<T>& fft, int64_t row, const Panels<T>& hubs,
               const Loop<T>& loop) const {
    const Split& split = this->split_;
    const bool inverse = this->inverse_;
    const auto strip_tile = [&](Worker<T>& worker, int64_t strip) {
      return this->tile_of(worker, row, split.strip(strip), split.height, split.width);
    };
    loop(split.strips(), [&](Worker<T>& worker, int64_t strip) {
      const Parts<T> panel = worker.panels[0];
      for (int k = 0; k < this->operands_; ++k) {
        worker.loads[k].run(strip_tile(worker, strip), {}, panel);
        fft.scatter(strip, panel.swapped(inverse), hubs[k].swapped(inverse), worker.work);
      }
    });
    loop(split.bands(), [&](Worker<T>& worker, int64_t band) {
      const Tile tile = this->tile_of(worker, row, split.band(band), split.width, split.height);
      const int64_t offset = split.band_offset(band);
      Planes spectra[2];
      for (int k = 0; k < this->operands_; ++k) {
        spectra[k] = hubs[k] + offset;
        const Parts<T> panel = (hubs[k] + offset).swapped(inverse);
        fft.transform_band(band, panel, panel, worker.work);
      }
      if (!worker.middle) return this->store(worker, tile, spectra[0]);
      worker.middle->run(tile, spectra, worker.panels[0]);
      fft.transform_band(band, worker.panels[0].swapped(!inverse),
                         (hubs[0] + offset).swapped(!inverse), worker.work);
    });
    if (!this->middle_) return;
    loop(split.strips(), [&](Worker<T>& worker, int64_t strip) {
      const Parts<T> panel = worker.panels[0];
      fft.gather(strip, hubs[0].swapped(!inverse), panel.swapped(!inverse), worker.work);
      this->store(worker, strip_tile(worker, strip), panel);
    });
  }
};

// Its row memory is a row for each operand, then a hub.
template <typename T>
class ChirpPass final : public RowPass<T> {
 public:
  explicit ChirpPass(const Spectral& spectral)
      : RowPass<T>(spectral, bluestein_split<T>(spectral.store.shape.back()),
                   1 + std::ssize(spectral.loads)) {}

  void run(const Bindings& bindings) const override {
    auto team = this->make_row_team(bindings);
    const auto fft = cached<ChirpFft<T>>(this->key(Route::chirp), this->n_, this->split_,
                                         Loop<T>{&team, nullptr});
    this->for_each_row(team, [&](int64_t row, const Panels<T>& memory, const Loop<T>& loop) {
      run_row(*fft, row, memory, loop);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return this->description("by Bluestein's method at");
  }

 private:
  void run_row(const ChirpFft<T>& fft, int64_t row, const Panels<T>& memory,
               const Loop<T>& loop) const {
    const auto for_each_block = [&](const auto& body) {
      loop(ceil_div(this->n_, block_points), [&](Worker<T>& worker, int64_t block) {
        const int64_t first = block * block_points;
        const int64_t count = std::min(block_points, this->n_ - first);
        body(worker, this->tile_of(worker, row, {first, count, count}, 1, 1), first);
      });
    };
    const Parts<T> hub = memory[this->operands_];
    for (int k = 0; k < this->operands_; ++k) {
      for_each_block([&](Worker<T>& worker, const Tile& tile, int64_t first) {
        worker.loads[k].run(tile, {}, memory[k] + first);
      });
      fft.transform(memory[k].swapped(this->inverse_), hub, loop);
    }
    Parts<T> result = memory[0];
    if (this->middle_) {
      // The old hub takes the result, and the first spectrum's memory becomes the hub.
      result = hub;
      for_each_block([&](Worker<T>& worker, const Tile& tile, int64_t first) {
        const Planes spectra[] = {memory[0] + first, memory[this->operands_ - 1] + first};
        worker.middle->run(tile, spectra, result + first);
      });
      fft.transform(result.swapped(!this->inverse_), memory[0], loop);
    }
    for_each_block([&](Worker<T>& worker, const Tile& tile, int64_t first) {
      this->store(worker, tile, result + first);
    });
  }
};

template <typename T>
std::unique_ptr<backend::Executable> choose_route(const Spectral& spectral) {
  const Program& load = spectral.loads[0];
  const int last = static_cast<int>(load.shape.size()) - 1;
  const int64_t n = load.shape[last];
  const int64_t lanes = signal_kernels<T>().lanes;
  const int axis = choose_axis(load, 0, last, lanes);
  const int64_t rows = load.shape[axis];
  const std::optional<Split> split = choose_split<T>(n);

  const bool is_strided =
      backend::is_denser(load, axis, last) || backend::is_denser(spectral.store, axis, last);
  const int64_t longest_across = 2 * rows <= lanes ? 32 : is_strided ? 16384 : split ? 512 : 4096;
  if (n <= longest_across) {
    // Strided rows are read in whole cache lines.
    const int64_t narrowest = is_strided ? cache_line_bytes / sizeof(T) : lanes;
    const int64_t width = std::max(narrowest, block_points / n / granule * granule);
    return std::make_unique<AcrossPass<T>>(spectral, Sweep{axis, std::min(rows, width)});
  }
  if (split) return std::make_unique<SplitPass<T>>(spectral, *split);
  return std::make_unique<ChirpPass<T>>(spectral);
}

}  // namespace

std::unique_ptr<backend::Executable> prepare(const Spectral& spectral) {
  return spectral.dtype == complex64 ? choose_route<float>(spectral)
                                     : choose_route<double>(spectral);
}

}  // namespace cisoid::cpu
