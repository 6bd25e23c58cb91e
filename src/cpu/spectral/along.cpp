#include <fmt/core.h>

#include "cpu/fft/row_passes.hpp"
#include "cpu/spectral/invariants.hpp"
#include "cpu/spectral/pass.hpp"
#include "cpu/spectral/plain_end.hpp"
#include "cpu/spectral/routes.hpp"
#include "cpu/spectral/traffic.hpp"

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
        traffic_(spectral),
        plain_store_(plain_store(spectral.store)) {
    for (const Routine& load : this->loads_) plain_loads_.push_back(plain_load(load.program()));
    for (const Program& table : tables) tables_.emplace_back(table, no_axis, this->last_);
  }

  void run(const backend::Bindings& bindings) const override {
    const auto tables =
        tables_.empty() ? Panels<double>() : Panels<double>(std::ssize(tables_), this->n_);
    std::vector<Planes> inputs(first_table_slot);
    for (const Routine& routine : tables_) {
      const std::vector<int64_t> origin(this->shape_.size());
      inputs.push_back(tables[std::ssize(inputs) - first_table_slot]);
      Evaluator(routine, bindings).run(tile_of(routine, origin), {}, inputs.back());
    }
    auto team = this->make_team(bindings, this->n_, fft_->work_numbers());
    this->for_each_cell(team, grid_, [&](Worker<T>& worker, int64_t row) {
      if (worker.inputs.empty()) worker.inputs = inputs;
      grid_.locate(row, worker.origin);
      traffic_.list(bindings, worker.origin, worker.ahead);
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

  static std::optional<Points<T>> in_memory(const std::optional<PlainEnd>& end,
                                            const Worker<T>& worker,
                                            const backend::Bindings& bindings) {
    if (!end || !end->covers(worker.origin.data())) return std::nullopt;
    return end->points<T>(bindings, end->first_element(worker.origin.data()));
  }

  Points<T> load(Worker<T>& worker, int operand, const backend::Bindings& bindings) const {
    if (const auto row = in_memory(plain_loads_[operand], worker, bindings)) return *row;
    const Parts<T> panel = worker.panels[operand];
    worker.loads[operand].run(tile_of(this->loads_[operand], worker.origin), worker.inputs, panel);
    return this->points_of(panel, this->loads_samples());
  }

  void run_row(Worker<T>& worker, const backend::Bindings& bindings) const {
    Points<T> from;
    bool inverse = this->inverse_;
    if (this->middle_ && worker.middle) {
      for (int k = 0; k < this->operands_; ++k) {
        worker.inputs[k] = worker.panels[k];
        fft_->transform(load(worker, k, bindings), Points<T>::planar(worker.panels[k]), inverse,
                        worker.work());
      }
      const Parts<T> combined = worker.panels[this->operands_];
      worker.middle->run(tile_of(*this->middle_, worker.origin), worker.inputs, combined);
      from = Points<T>::planar(combined);
      inverse = !inverse;
    } else {
      from = load(worker, 0, bindings);
    }
    if (const auto row = in_memory(plain_store_, worker, bindings)) {
      return fft_->transform(from, *row, inverse, worker.work());
    }
    fft_->transform(from, this->points_of(worker.panels[0], this->stores_samples()), inverse,
                    worker.work());
    worker.inputs[0] = worker.panels[0];
    worker.store.run(tile_of(this->store_, worker.origin), worker.inputs);
  }

  Grid grid_;
  std::shared_ptr<const RowFft<T>> fft_;
  Traffic traffic_;
  std::vector<std::optional<PlainEnd>> plain_loads_;
  std::optional<PlainEnd> plain_store_;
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
