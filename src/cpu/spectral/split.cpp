// Programs run on strips of a matrix's columns, and on strips of its bands; see fft/split_fft.hpp.
#include "cpu/contiguous_access.hpp"
#include "cpu/fft/strips.hpp"
#include "cpu/spectral/long_pass.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

using backend::Spectral;

// Its row memory is a hub for each operand.
template <typename T>
class SplitPass final : public LongPass<T> {
 public:
  // The matrix's columns run along the axis `down`.
  SplitPass(const Spectral& spectral, const Split& split, int down)
      : LongPass<T>(spectral, split, std::ssize(spectral.loads) * SplitFft<T>::hub_numbers(split)),
        down_(down),
        across_(split.is_row ? down : 2 * this->last_ - 1 - down),
        hub_numbers_(SplitFft<T>::hub_numbers(split)),
        columns_(split.width, split.height, fft_kernels<T>().lanes,
                 (split.is_real ? 1 : 2) * sizeof(T)),
        // A real row's bins start anywhere in a cache line.
        bands_(split.bin_rows(), split.width, fft_kernels<T>().lanes, 2 * sizeof(T),
               split.is_row && split.is_real ? 4 : 2) {
    if (split.bin_rows() % fft_kernels<T>().lanes != 0)
      this->padding_.count = split.width * bands_.widest();
    const auto unbounded = [](const std::optional<ContiguousAccess>& end) {
      return end && end->access.bounds.empty() ? end : std::nullopt;
    };
    // A long row's columns lie too far apart to be read where they are.
    const int axis = across_ - this->last_ - 1;
    for (const backend::Program& load : spectral.loads)
      contiguous_loads_.push_back(split.is_row ? std::nullopt
                                               : unbounded(contiguous_load(load, axis)));
    contiguous_store_ = unbounded(contiguous_store(spectral.store, store_axis() - this->last_ - 1));
  }

  void run(const backend::Bindings& bindings) const override {
    const Split& split = this->split_;
    const Block shared = this->shared_row_memory();
    const auto fft = this->split_fft();
    auto team = this->make_team(
        bindings, std::max(split.height * columns_.widest(), split.width * bands_.widest()),
        fft->work_numbers());
    const int lanes = fft_kernels<T>().lanes;
    const bool streams = contiguous_store_ && !split.is_real && split.height % lanes == 0 &&
                         split.width % lanes == 0 && this->streaming_.pays(bindings, store_axis());
    const bool starts_with_bins = this->is_real_ && this->inverse_;
    this->for_each_row(team, shared, [&](int64_t row, T* hubs, const Loop<T>& loop) {
      if (loop.alone != nullptr) fetch_ahead(*loop.alone, bindings, row, streams);
      const auto each = [&](const Strips& strips, auto step) {
        loop(strips.count(), [&](Worker<T>& worker, int64_t number) {
          this->grid_.locate(row, worker.origin);
          (this->*step)({*fft, bindings, worker, strips[number], hubs, streams});
        });
      };
      if (!starts_with_bins) each(columns_, &SplitPass::load_columns);
      each(bands_, starts_with_bins ? &SplitPass::load_bands : &SplitPass::finish_bands);
      if (starts_with_bins || this->middle_) each(columns_, &SplitPass::store_columns);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return this->description(this->split_.is_row ? "each row as" : "each matrix of");
  }

 private:
  struct Task {
    const SplitFft<T>& fft;
    const backend::Bindings& bindings;
    Worker<T>& worker;
    Strip strip;
    T* hubs;
    bool streams;
  };

  // That along which the last transforms' lanes lie.
  [[nodiscard]] int store_axis() const {
    return this->middle_ || (this->is_real_ && this->inverse_) ? across_ : down_;
  }
  // A long row's are too far apart to be written where they lie, unless they bypass the cache.
  [[nodiscard]] bool stores_directly(const Task& task) const {
    return contiguous_store_ && (task.streams || !this->split_.is_row);
  }

  // What this row or matrix stores, and what the next one loads.
  void fetch_ahead(Worker<T>& worker, const backend::Bindings& bindings, int64_t row,
                   bool streams) const {
    const int last = this->last_;
    const auto whole = [&](const Routine& routine, const std::vector<int64_t>& origin) {
      const Shape& shape = routine.program().shape;
      return Tile{origin.data(),
                  this->split_.is_row ? Sweep{} : Sweep{last - 1, shape[last - 1]},
                  {last, shape[last]}};
    };
    worker.origin[down_] = worker.origin[across_] = 0;
    this->locate(worker, this->grid_, row);
    if (!streams)
      this->store_prefetcher_.list(bindings, whole(this->store_, worker.origin), worker.ahead);
    for (int k = 0; k < this->operands_; ++k) {
      this->load_prefetchers_[k].list(bindings, whole(this->loads_[k], worker.next_origin),
                                      worker.ahead);
    }
  }

  [[nodiscard]] Tile columns_tile(Worker<T>& worker, const Strip& strip) const {
    const Split& split = this->split_;
    worker.origin[down_] = 0;
    worker.origin[across_] = strip.first;
    return {worker.origin.data(),
            {down_, split.height, split.is_row ? split.width : 1},
            {across_, strip.count},
            strip.pitch};
  }

  // In a real row's bands, the later points lie past n / 2, and stand for their mirror images.
  [[nodiscard]] int64_t unmirrored_points() const {
    const Split& split = this->split_;
    return split.is_row && this->is_real_ ? ceil_div(split.width, 2) : split.width;
  }

  // Calls visit(tile, its offset in the staging array).
  template <typename Visit>
  void for_each_bands_tile(Worker<T>& worker, const Strip& strip, const Visit& visit) const {
    const Split& split = this->split_;
    const int64_t step = split.is_row ? split.height : 1;
    const int64_t points = unmirrored_points();
    worker.origin[across_] = 0;
    worker.origin[down_] = strip.first;
    visit(Tile{worker.origin.data(), {across_, points, step}, {down_, strip.count}, strip.pitch},
          0);
    if (points == split.width) return;
    worker.origin[down_] = this->n_ - strip.first - points * step;
    visit(Tile{worker.origin.data(),
               {across_, split.width - points, -step},
               {down_, strip.count, -1},
               strip.pitch},
          points * strip.pitch);
  }

  // Stores each bin once, since the store may be adding to a sum. The first band is its own mirror
  // image, but for bin n / 2, and so is the middle one of an even height.
  void store_bins(Worker<T>& worker, const Strip& strip) const {
    const Split& split = this->split_;
    const int64_t points = unmirrored_points();
    for_each_bands_tile(worker, strip, [&](const Tile& tile, int64_t offset) {
      const Parts<T> bins = worker.staging[0] + offset;
      if (offset == 0) return this->store(worker, tile, bins);
      if (strip.first == 0 && 2 * points == split.width)
        this->store(worker, {tile.origin, {across_, 1}, {down_, 1}, strip.pitch}, bins);
      const int64_t skipped = strip.first == 0 ? 1 : 0;
      const int64_t count = std::min(strip.count, (split.height + 1) / 2 - strip.first) - skipped;
      if (count < 1) return;
      worker.origin[down_] -= skipped;
      this->store(worker, {tile.origin, tile.outer, {down_, count, -1}, strip.pitch},
                  bins + skipped);
    });
  }

  // Turns those points into their mirror images or back, and keeps bins 0 and n / 2 real.
  void mirror(Parts<T> staged, const Strip& strip) const {
    const Split& split = this->split_;
    if (!split.is_row || !this->is_real_) return;
    const int64_t first = unmirrored_points() * strip.pitch;
    const Points<T> later = Points<T>::deinterleaved(staged + first);
    fft_kernels<T>().multiply(later, later.conjugated(), 1, split.width * strip.pitch - first,
                              nullptr, {});
    for (const int64_t bin : {int64_t{0}, this->n_ % 2 == 0 ? this->n_ / 2 : 0}) {
      const int64_t column = bin % split.height - strip.first;
      if (column >= 0 && column < strip.count)
        staged.im[bin / split.height * strip.pitch + column] = 0;
    }
  }

  // Where the strip lies, once the worker's origin is at its corner.
  [[nodiscard]] Points<T> columns_of(const Task& task,
                                     const std::optional<ContiguousAccess>& end) const {
    if (!end)
      return this->points_of(task.worker.staging[0], this->split_.is_real, task.strip.pitch);
    return end->points<T>(task.bindings, end->first_element(task.worker.origin.data()))
        .with_pitch(this->split_.is_row ? this->split_.width : end->access.index.strides[down_]);
  }

  void load_columns(const Task& task) const {
    Worker<T>& worker = task.worker;
    const Tile tile = columns_tile(worker, task.strip);
    for (int k = 0; k < this->operands_; ++k) {
      const Points<T> staged = columns_of(task, contiguous_loads_[k]);
      if (!contiguous_loads_[k]) worker.loads[k].run(tile, {}, worker.staging[0]);
      columns_.for_each_vector(task.strip, [&](int64_t vector, int64_t column) {
        task.fft.scatter(vector, staged + column, this->inverse_, task.hubs + k * hub_numbers_,
                         worker.work());
      });
    }
  }

  // Straight to memory.
  void store_bands(const Task& task) const {
    Worker<T>& worker = task.worker;
    worker.origin[across_] = 0;
    worker.origin[down_] = task.strip.first;
    Points<T> bins = columns_of(task, contiguous_store_);
    bins.pitch = this->split_.is_row ? this->split_.height
                                     : contiguous_store_.value().access.index.strides[across_];
    bins.is_streamed = task.streams;
    bands_.for_each_vector(task.strip, [&](int64_t band, int64_t column) {
      task.fft.from_band(band, task.hubs, bins + column, this->inverse_, worker.work());
    });
    if (task.streams) fft_kernels<T>().end_streaming();
  }

  void finish_bands(const Task& task) const {
    Worker<T>& worker = task.worker;
    if (stores_directly(task) && !worker.middle && !is_mirrored()) return store_bands(task);
    for (int k = 0; k < this->operands_; ++k) {
      const Points<T> staged = Points<T>::deinterleaved(worker.staging[k], task.strip.pitch);
      bands_.for_each_vector(task.strip, [&](int64_t band, int64_t column) {
        task.fft.from_band(band, task.hubs + k * hub_numbers_, staged + column, this->inverse_,
                           worker.work());
      });
      mirror(worker.staging[k], task.strip);
    }
    if (!worker.middle) {
      store_bins(worker, task.strip);
      if (is_mirrored()) store_images(task);
      return;
    }
    for_each_bands_tile(worker, task.strip, [&](const Tile& tile, int64_t offset) {
      const AnyParts spectra[] = {worker.staging[0] + offset,
                                  worker.staging[this->operands_ - 1] + offset};
      worker.middle->run(tile, spectra, worker.staging[this->operands_] + offset);
    });
    start_back(task, worker.staging[this->operands_]);
  }

  // Where real samples are to give all their bins, those of the rows that no band has.
  void store_images(const Task& task) const {
    const Split& split = this->split_;
    const Strip& strip = task.strip;
    Worker<T>& worker = task.worker;
    const int64_t first = std::max<int64_t>(strip.first, 1);
    const Sweep rows = {down_, std::min(strip.first + strip.count, (split.height + 1) / 2) - first,
                        -1};
    if (rows.count < 1) return;
    const Points<T> bins = Points<T>::deinterleaved(worker.staging[0]);
    fft_kernels<T>().multiply(bins, bins.conjugated(), 1, split.width * strip.pitch, nullptr, {});
    const Parts<T> images = worker.staging[0] + (first - strip.first);
    const auto store = [&](const Sweep& points, int64_t first_point) {
      this->store(worker, {worker.origin.data(), points, rows, strip.pitch},
                  images + first_point * strip.pitch);
    };
    worker.origin[across_] = 0;
    worker.origin[down_] = this->n_ - first;
    if (split.is_row) return store({across_, split.width, -split.height}, 0);
    store({across_}, 0);
    worker.origin[across_] = split.width - 1;
    store({across_, split.width - 1, -1}, 1);
  }

  void load_bands(const Task& task) const {
    Worker<T>& worker = task.worker;
    for_each_bands_tile(worker, task.strip, [&](const Tile& tile, int64_t offset) {
      worker.loads[0].run(tile, {}, worker.staging[0] + offset);
    });
    start_back(task, worker.staging[0]);
  }

  void start_back(const Task& task, Parts<T> bins) const {
    Worker<T>& worker = task.worker;
    mirror(bins, task.strip);
    bands_.for_each_vector(task.strip, [&](int64_t band, int64_t column) {
      task.fft.to_band(band, Points<T>::deinterleaved(bins + column, task.strip.pitch),
                       is_back_inverse(), task.hubs, worker.work());
    });
  }

  void store_columns(const Task& task) const {
    Worker<T>& worker = task.worker;
    const Tile tile = columns_tile(worker, task.strip);
    const bool is_direct = stores_directly(task);
    Points<T> staged = is_direct ? columns_of(task, contiguous_store_) : columns_of(task, {});
    staged.is_streamed = task.streams;
    columns_.for_each_vector(task.strip, [&](int64_t vector, int64_t column) {
      task.fft.gather(vector, task.hubs, staged + column, is_back_inverse(), worker.work());
    });
    if (task.streams) fft_kernels<T>().end_streaming();
    if (!is_direct) this->store(worker, tile, worker.staging[0]);
  }

  [[nodiscard]] bool is_mirrored() const { return this->split_.is_real && !this->is_real_; }
  [[nodiscard]] bool is_back_inverse() const { return this->is_real_ || !this->inverse_; }

  int down_;
  int across_;
  int64_t hub_numbers_;
  Strips columns_;
  Strips bands_;
  std::vector<std::optional<ContiguousAccess>> contiguous_loads_;
  std::optional<ContiguousAccess> contiguous_store_;
};

}  // namespace

template <typename T>
Route by_split(const Spectral& spectral, const Split& split, int down) {
  return std::make_unique<SplitPass<T>>(for_line(spectral, line_of(spectral)), split, down);
}

template Route by_split<float>(const Spectral&, const Split&, int);
template Route by_split<double>(const Spectral&, const Split&, int);

}  // namespace cisoid::cpu
