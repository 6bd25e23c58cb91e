#include <fmt/core.h>

#include "cpu/spectral/pass.hpp"
#include "cpu/spectral/prefetch_ranges.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

template <typename T>
class AcrossPass final : public SpectralPass<T> {
 public:
  AcrossPass(const backend::Spectral& spectral, const Sweep& rows)
      : SpectralPass<T>(spectral, rows.axis),
        rows_(rows),
        grid_(this->shape_, 0, this->last_, rows),
        fft_(cached_fft<ColumnFft<T>>(core::Key(this->n_, this->is_real_), this->n_,
                                      this->is_real_)) {
    if (rows.axis == this->last_ - 1) prefetches_.emplace(spectral, rows.count);
  }

  void run(const backend::Bindings& bindings) const override {
    auto team =
        this->make_team(bindings, this->n_ * round_up(rows_.count, lanes_), fft_->work_numbers());
    this->for_each_cell(team, grid_, [&](Worker<T>& worker, int64_t cell) {
      grid_.locate(cell, worker.origin);
      if (prefetches_) prefetches_->list(bindings, worker.origin, worker.ahead);
      run_rows(worker);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, {} row{} at a time", vector_set(), rows_.count,
                        rows_.count == 1 ? "" : "s")};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return SpectralPass<T>::footprint_bytes() + fft_->bytes();
  }

 private:
  void run_rows(Worker<T>& worker) const {
    const Sweep rows = clipped(rows_, this->shape_, worker.origin);
    const int64_t pitch = round_up(rows.count, lanes_);
    const auto tile_of = [&](const Routine& routine) {
      return Tile{worker.origin.data(), {this->last_, routine.program().shape.back()}, rows, pitch};
    };
    const auto transform = [&](Parts<T> staged, bool inverse) {
      const Points<T> from = this->points_of(staged, this->is_real_ && !inverse, pitch);
      const Points<T> to = this->points_of(staged, this->is_real_ && inverse, pitch);
      for (int64_t column = 0; column < pitch; column += lanes_) {
        fft_->transform(from + column, to + column, inverse, worker.work());
        // The passes fetch only a part of the lines that a column reads and writes.
        worker.ahead.fetch(this->n_ * 3 / (this->is_real_ ? 4 : 2));
      }
    };
    AnyParts spectra[2];
    for (int k = 0; k < this->operands_; ++k) {
      spectra[k] = worker.staging[k];
      worker.loads[k].run(tile_of(this->loads_[k]), {}, spectra[k]);
      transform(worker.staging[k], this->inverse_);
    }
    if (!this->middle_ || !worker.middle)
      return this->store(worker, tile_of(this->store_), spectra[0]);
    const Parts<T> combined = worker.staging[this->operands_];
    worker.middle->run(tile_of(*this->middle_), spectra, combined);
    transform(combined, !this->inverse_);
    this->store(worker, tile_of(this->store_), combined);
  }

  Sweep rows_;
  Grid grid_;
  std::shared_ptr<const ColumnFft<T>> fft_;
  std::optional<PrefetchRanges> prefetches_;
  int64_t lanes_ = fft_kernels<T>().lanes;
};

}  // namespace

template <typename T>
Route across_rows(const backend::Spectral& spectral, const Sweep& rows) {
  return std::make_unique<AcrossPass<T>>(spectral, rows);
}

template Route across_rows<float>(const backend::Spectral&, const Sweep&);
template Route across_rows<double>(const backend::Spectral&, const Sweep&);

}  // namespace cisoid::cpu
