// A row in each lane. Where the rows lie side by side in memory, a program sweeps across them, and
// leaves its points as the transform takes them. Where each row is contiguous, it sweeps along
// them, and each vector of rows is transposed once. A program that only moves points does not run
// at all.
#include <fmt/format.h>

#include "cpu/contiguous_access.hpp"
#include "cpu/invariants.hpp"
#include "cpu/spectral/pass.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

using backend::Program;
using backend::Spectral;

// How a program meets the transforms.
struct End {
  int64_t points;  // Of a row.
  bool is_real;
  bool is_along = false;
  std::optional<ContiguousAccess> direct{};
  std::optional<FoldedLoad> folded{};
  std::optional<WeightedStore> weighted{};

  [[nodiscard]] Tile tile(const int64_t* origin, int last, const Sweep& rows, int64_t pitch) const {
    return is_along ? Tile{origin, rows, {last, points}}
                    : Tile{origin, {last, points}, rows, pitch};
  }
};

// `find` is contiguous_load or contiguous_store.
End end_of(const Program& program, bool is_real, int axis, decltype(&contiguous_load) find) {
  const int last = static_cast<int>(program.shape.size()) - 1;
  End end = {program.shape.back(), is_real, true, find(program, -1), folded_load(program)};
  if (end.direct || end.folded) return end;
  constexpr int64_t fewest_points_along = 32;
  end.is_along = end.points >= fewest_points_along && !backend::is_denser(program, axis, last);
  if (!end.is_along) end.direct = find(program, axis - last - 1);
  return end;
}

// Whether a store keeps less than its complex input, as a power spectrum's does. It then has less
// to transpose than the transform would.
bool shrinks(const Program& store, DType dtype, int axis) {
  int bytes = 0;
  for_each_access(store, [&](const backend::Access& access, DType type) {
    if (access.index.strides[axis] != 0)
      bytes += itemsize(type) * (access.index.strides.back() == 1 ? 1 : 2);
  });
  return bytes < itemsize(dtype);
}

template <typename T>
class AcrossPass final : public SpectralPass<T> {
 public:
  // The ends are those of the loads, and then the store's.
  AcrossPass(const Spectral& spectral, Line line, const Sweep& rows, std::vector<End> ends,
             Invariants invariants)
      : SpectralPass<T>(spectral, rows.axis),
        rows_(rows),
        pitch_(round_up(rows.count, lanes_)),
        grid_(this->shape_, 0, this->last_, rows),
        fft_(cached_fft<ColumnFft<T>>(core::Key(this->n_, line), this->n_, line)),
        ends_(std::move(ends)),
        transposes_(std::ranges::any_of(ends_, &End::is_along)),
        writes_vectors_(ends_.back().direct && !ends_.back().is_along && !ends_.back().is_real &&
                        line != Line::mirrored),
        invariants_(std::move(invariants)) {}

  void run(const backend::Bindings& bindings) const override {
    const Invariants::Tables tables = invariants_.compute(bindings);
    const bool streams = writes_vectors_ && this->streaming_.pays(bindings, rows_.axis);
    const int64_t packed_numbers = transposes_ ? 2 * lanes_ * (this->n_ + 1) : 0;
    auto team = this->make_team(bindings, this->n_ * pitch_, fft_->work_numbers() + packed_numbers,
                                transposes_ ? 1 : 0);
    this->for_each_cell(
        team, grid_,
        [&](Worker<T>& worker, int64_t cell) {
          if (worker.inputs.empty()) worker.inputs = tables.inputs;
          this->locate(worker, grid_, cell);
          const auto list = [&](const Prefetcher& prefetcher, const End& end) {
            prefetcher.list(bindings,
                            end.tile(worker.next_origin.data(), this->last_, rows_, pitch_),
                            worker.ahead);
          };
          for (int k = 0; k < this->operands_; ++k) list(this->load_prefetchers_[k], ends_[k]);
          if (!streams) list(this->store_prefetcher_, ends_.back());
          Sweep rows = clipped(rows_, this->shape_, worker.origin);
          // Only whole vectors of rows can do without the programs.
          const int64_t odd_rows =
              rows.count > lanes_ && (ends_.front().direct || ends_.back().direct)
                  ? rows.count % lanes_
                  : 0;
          rows.count -= odd_rows;
          run_rows({worker, bindings, rows}, streams);
          if (odd_rows == 0) return;
          worker.origin[rows.axis] += rows.count;
          run_rows({worker, bindings, {rows.axis, odd_rows}}, streams);
          worker.origin[rows.axis] -= rows.count;
        },
        rows_.count);
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, {} row{} at a time", vector_set(), rows_.count,
                        rows_.count == 1 ? "" : "s")};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return SpectralPass<T>::footprint_bytes() + fft_->bytes() + invariants_.footprint_bytes();
  }

 private:
  struct Task {
    Worker<T>& worker;
    const backend::Bindings& bindings;
    Sweep rows;
  };

  // A task's points. Along the rows, the pitch is from one of those to the next.
  struct Matrix {
    Points<T> points;
    bool is_along = false;
    int64_t count = 0;  // Of a row.
  };

  [[nodiscard]] Tile tile_of(const Task& task, const End& end) const {
    return end.tile(task.worker.origin.data(), this->last_, task.rows, pitch_);
  }

  [[nodiscard]] Matrix staged(const End& end, Parts<T> staging) const {
    return {this->points_of(staging, end.is_real, end.is_along ? end.points : pitch_), end.is_along,
            end.points};
  }

  [[nodiscard]] Points<T> corner(const Task& task, const ContiguousAccess& access, int axis) const {
    return access.points<T>(task.bindings, access.first_element(task.worker.origin.data()))
        .with_pitch(access.access.index.strides[axis]);
  }

  [[nodiscard]] std::optional<Matrix> in_memory(const Task& task, const End& end) const {
    if (!end.direct || task.rows.count % lanes_ != 0 ||
        !end.direct->covers(task.worker.origin.data(), task.rows)) {
      return std::nullopt;
    }
    return Matrix{corner(task, *end.direct, end.is_along ? rows_.axis : this->last_), end.is_along,
                  end.points};
  }

  [[nodiscard]] Matrix load(const Task& task, int operand) const {
    const End& end = ends_[operand];
    if (const auto matrix = in_memory(task, end)) return *matrix;
    Worker<T>& worker = task.worker;
    const Parts<T> staging = worker.staging[transposes_ ? this->first_spare() : operand];
    if (end.folded && end.folded->holds<T>(task.bindings)) {
      const Points<T> rows = corner(task, end.folded->row, rows_.axis);
      for (int64_t row = 0; row < task.rows.count; ++row) {
        kernels_->fold(rows.re + row * rows.pitch, end.points, end.folded->odd_sign,
                       staging.re + row * end.points);
      }
    } else {
      worker.loads[operand].run(tile_of(task, end), worker.inputs, staging);
    }
    for (int part = 0; end.is_along && part < (end.is_real ? 1 : 2); ++part) {
      std::fill(staging[part] + task.rows.count * end.points,
                staging[part] + round_up(task.rows.count, lanes_) * end.points, 0);
    }
    return staged(end, staging);
  }

  // Between a vector of rows and a packed column.
  void transpose(const Matrix& matrix, int64_t first_row, T* packed, bool back) const {
    const Points<T> rows = matrix.points + first_row * matrix.points.pitch;
    const auto kernel = kernels_->transpose_rows[back];
    if (rows.im == nullptr) {
      const int parts = rows.is_interleaved ? 2 : 1;
      return kernel(rows.re, parts * rows.pitch, parts * matrix.count, packed, lanes_);
    }
    kernel(rows.re, rows.pitch, matrix.count, packed, 2 * lanes_);
    kernel(rows.im, rows.pitch, matrix.count, packed + lanes_, 2 * lanes_);
  }

  void transform(const Task& task, const Matrix& from, const Matrix& to, bool inverse,
                 int transforms_left) const {
    const Work<T> work = task.worker.work();
    T* const packed = work.numbers + fft_->work_numbers();
    const auto column_of = [&](const Matrix& matrix, int64_t first_row) {
      if (!matrix.is_along) return matrix.points + first_row;
      const bool is_real = matrix.points.im == nullptr && !matrix.points.is_interleaved;
      return this->points_of({packed, packed + lanes_}, is_real, is_real ? lanes_ : 2 * lanes_)
          .scaled(matrix.points.re_factor);
    };
    const int64_t vectors = ceil_div(task.rows.count, lanes_);
    const int64_t share = work.ahead->lines_left() / (vectors * (transforms_left + 1));
    for (int64_t vector = 0; vector < vectors; ++vector) {
      const int64_t first_row = vector * lanes_;
      if (from.is_along) transpose(from, first_row, packed, false);
      fft_->transform(column_of(from, first_row), column_of(to, first_row), inverse, work);
      // The passes fetch only a part of the lines that a column reads and writes.
      work.ahead->fetch_until(share * (vectors * (transforms_left + 1) - vector - 1));
      if (to.is_along) transpose(to, first_row, packed, true);
    }
  }

  void run_rows(const Task& task, bool streams) const {
    Worker<T>& worker = task.worker;
    const End& end = ends_.back();
    std::optional<Matrix> to = in_memory(task, end);
    if (to) to->points.is_streamed = streams;

    Matrix from;
    bool inverse = this->inverse_;
    if (this->middle_ && worker.middle) {
      const End middle = {this->middle_->program().shape.back(), false};
      for (int k = 0; k < this->operands_; ++k) {
        worker.inputs[k] = worker.staging[k];
        transform(task, load(task, k), staged(middle, worker.staging[k]), inverse,
                  this->operands_ - k);
      }
      const Parts<T> combined = worker.staging[this->operands_];
      worker.middle->run(tile_of(task, middle), worker.inputs, combined);
      from = staged(middle, combined);
      inverse = !inverse;
    } else {
      if (this->operands_ == 2) {
        worker.inputs[1] = worker.staging[1];
        transform(task, load(task, 1), staged(end, worker.staging[1]), inverse, 1);
      }
      from = load(task, 0);
    }
    if (end.weighted) {
      const Parts<T> bins = worker.staging[0];
      const End half = {end.points / 2 + 1, false, true};
      transform(task, from, staged(half, bins), inverse, 0);
      const Points<T> rows = corner(task, end.weighted->row, rows_.axis);
      for (int64_t row = 0; row < task.rows.count; ++row) {
        this->store_weighted(*end.weighted, worker, bins + row * half.points,
                             rows + row * rows.pitch);
      }
      return;
    }
    transform(task, from, to.value_or(staged(end, worker.staging[0])), inverse, 0);
    if (to) return;
    worker.inputs[0] = worker.staging[0];
    this->store_rows(worker, tile_of(task, end));
  }

  const FftKernels<T>* kernels_ = &fft_kernels<T>();
  int64_t lanes_ = kernels_->lanes;
  Sweep rows_;
  int64_t pitch_;  // Of the points that are staged across the rows.
  Grid grid_;
  std::shared_ptr<const ColumnFft<T>> fft_;
  std::vector<End> ends_;
  bool transposes_;
  bool writes_vectors_;  // Straight to memory, interleaved, and once.
  Invariants invariants_;
};

}  // namespace

template <typename T>
Route across_rows(const Spectral& original, int axis) {
  const Line line = line_of(original);
  Spectral spectral = for_line(original, line);
  std::vector<End> ends;
  ends.reserve(spectral.loads.size() + 1);
  for (const Program& load : spectral.loads) {
    ends.push_back(end_of(load, !is_complex(result_dtype(load)), axis, contiguous_load));
  }
  const bool stores_samples = spectral.is_real && (spectral.inverse || spectral.middle);
  ends.push_back(end_of(spectral.store, stores_samples, axis, contiguous_store));
  if (is_joined(spectral)) ends.back().direct.reset();
  if (spectral.overlap) {
    ends.back().is_along = true;
  } else if (!stores_samples && line != Line::mirrored &&
             shrinks(spectral.store, spectral.dtype, axis)) {
    ends.back().is_along = false;
  }

  // Programs that sweep across the rows fill their vectors, and whole cache lines.
  const int64_t lanes = fft_kernels<T>().lanes;
  const int64_t unit =
      !spectral.middle && std::ranges::all_of(ends, &End::is_along) ? lanes : max_lanes;
  const int64_t n = backend::transform_length(spectral);
  const Shape& shape = spectral.store.shape;
  // Rows that lie side by side are read in long runs, and others stay in the first-level cache.
  const int last = static_cast<int>(shape.size()) - 1;
  const int64_t points =
      backend::is_denser(spectral.loads.front(), axis, last) ? 8 * block_points : block_points;
  const Sweep rows = {axis, std::min(shape[axis], std::max(unit, points / n / unit * unit))};

  Invariants invariants(first_table_slot);
  constexpr int64_t fewest_tasks = 4;
  constexpr int64_t most_table_points = 1 << 14;
  if (core::element_count(shape) / shape.back() >= fewest_tasks * rows.count &&
      n * rows.count <= most_table_points) {
    const auto extract = [&](Program& program, const End& end) {
      invariants.extract(program, end.tile(nullptr, last, rows, round_up(rows.count, lanes)));
    };
    for (std::size_t k = 0; k < spectral.loads.size(); ++k) extract(spectral.loads[k], ends[k]);
    if (spectral.middle) extract(*spectral.middle, {spectral.middle->shape.back(), false});
    extract(spectral.store, ends.back());
  }
  if (ends.back().is_along) ends.back().weighted = weighted_store(spectral);
  const Line used = ends.back().weighted ? Line::real : line;
  return std::make_unique<AcrossPass<T>>(spectral, used, rows, std::move(ends),
                                         std::move(invariants));
}

template Route across_rows<float>(const Spectral&, int);
template Route across_rows<double>(const Spectral&, int);

}  // namespace cisoid::cpu
