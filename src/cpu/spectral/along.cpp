#include <fmt/core.h>

#include "cpu/fft/row_passes.hpp"
#include "cpu/spectral/contiguous_access.hpp"
#include "cpu/spectral/invariants.hpp"
#include "cpu/spectral/pass.hpp"
#include "cpu/spectral/prefetch_ranges.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

using backend::Program;
using backend::Spectral;

// Every program takes the same inputs: two spectra, and then these tables.
constexpr int first_table_slot = 2;

std::vector<Program> extract_tables(Spectral& spectral) {
  std::vector<Program> tables;
  const Shape& shape = spectral.store.shape;
  constexpr int64_t fewest_rows = 4;
  if (core::element_count(shape) < fewest_rows * shape.back()) return tables;
  backend::for_each_program(spectral, [&](Program& program) {
    for (Program& table : extract_invariants(program, first_table_slot + std::ssize(tables))) {
      tables.push_back(std::move(table));
    }
  });
  return tables;
}

template <typename T>
class AlongPass final : public SpectralPass<T> {
 public:
  AlongPass(const Spectral& spectral, const std::vector<Program>& tables)
      : SpectralPass<T>(spectral, no_axis),
        grid_(this->shape_, 0, this->last_),
        fft_(cached_fft<RowFft<T>>(core::Key(this->n_, this->is_real_), this->n_, this->is_real_)),
        prefetches_(spectral),
        contiguous_store_(contiguous_store(spectral.store)) {
    for (const Routine& load : this->loads_)
      contiguous_loads_.push_back(contiguous_load(load.program()));
    for (const Program& table : tables) tables_.emplace_back(table, no_axis, this->last_);
  }

  void run(const backend::Bindings& bindings) const override {
    const auto tables = tables_.empty() ? ComplexArrays<double>()
                                        : ComplexArrays<double>(std::ssize(tables_), this->n_);
    std::vector<AnyParts> inputs(first_table_slot);
    for (const Routine& routine : tables_) {
      const std::vector<int64_t> origin(this->shape_.size());
      inputs.push_back(tables[std::ssize(inputs) - first_table_slot]);
      Evaluator(routine, bindings).run(tile_of(routine, origin), {}, inputs.back());
    }
    auto team = this->make_team(bindings, this->n_, fft_->work_numbers());
    this->for_each_cell(team, grid_, [&](Worker<T>& worker, int64_t row) {
      if (worker.inputs.empty()) worker.inputs = inputs;
      grid_.locate(row, worker.origin);
      prefetches_.list(bindings, worker.origin, worker.ahead);
      run_row(worker, bindings);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, each row in the cache", vector_set())};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    int64_t bytes = SpectralPass<T>::footprint_bytes() + fft_->bytes();
    for (const Routine& table : tables_) bytes += table.footprint_bytes();
    return bytes;
  }

 private:
  [[nodiscard]] Tile tile_of(const Routine& routine, const std::vector<int64_t>& origin) const {
    return {origin.data(), {}, {this->last_, routine.program().shape.back()}};
  }

  static std::optional<Points<T>> in_memory(const std::optional<ContiguousAccess>& end,
                                            const Worker<T>& worker,
                                            const backend::Bindings& bindings) {
    if (!end || !end->covers(worker.origin.data())) return std::nullopt;
    return end->points<T>(bindings, end->first_element(worker.origin.data()));
  }

  Points<T> load(Worker<T>& worker, int operand, const backend::Bindings& bindings) const {
    if (const auto row = in_memory(contiguous_loads_[operand], worker, bindings)) return *row;
    const Parts<T> staged = worker.staging[operand];
    worker.loads[operand].run(tile_of(this->loads_[operand], worker.origin), worker.inputs, staged);
    return this->points_of(staged, this->loads_samples());
  }

  void run_row(Worker<T>& worker, const backend::Bindings& bindings) const {
    Points<T> from;
    bool inverse = this->inverse_;
    if (this->middle_ && worker.middle) {
      for (int k = 0; k < this->operands_; ++k) {
        worker.inputs[k] = worker.staging[k];
        fft_->transform(load(worker, k, bindings), Points<T>::deinterleaved(worker.staging[k]),
                        inverse, worker.work());
      }
      const Parts<T> combined = worker.staging[this->operands_];
      worker.middle->run(tile_of(*this->middle_, worker.origin), worker.inputs, combined);
      from = Points<T>::deinterleaved(combined);
      inverse = !inverse;
    } else {
      from = load(worker, 0, bindings);
    }
    if (const auto row = in_memory(contiguous_store_, worker, bindings)) {
      return fft_->transform(from, *row, inverse, worker.work());
    }
    fft_->transform(from, this->points_of(worker.staging[0], this->stores_samples()), inverse,
                    worker.work());
    worker.inputs[0] = worker.staging[0];
    worker.store.run(tile_of(this->store_, worker.origin), worker.inputs);
  }

  Grid grid_;
  std::shared_ptr<const RowFft<T>> fft_;
  PrefetchRanges prefetches_;
  std::vector<std::optional<ContiguousAccess>> contiguous_loads_;
  std::optional<ContiguousAccess> contiguous_store_;
  std::vector<Routine> tables_;
};

}  // namespace

template <typename T>
Route along_rows(const Spectral& spectral) {
  Spectral without_tables = spectral;
  const std::vector<Program> tables = extract_tables(without_tables);
  return std::make_unique<AlongPass<T>>(without_tables, tables);
}

template Route along_rows<float>(const Spectral&);
template Route along_rows<double>(const Spectral&);

}  // namespace cisoid::cpu
