#include <fmt/format.h>

#include "cpu/contiguous_access.hpp"
#include "cpu/fft/row_passes.hpp"
#include "cpu/invariants.hpp"
#include "cpu/spectral/pass.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

using backend::Program;
using backend::Spectral;

// Whether a program may also run on the points up to the next whole vector, which spares it a copy
// of its result.
bool may_overrun(const Program& program) {
  return std::ranges::all_of(program.code, [](const backend::Instruction& instruction) {
    return instruction.opcode != backend::Opcode::load ||
           (instruction.access.index.strides.back() == 0 &&
            instruction.access.extra == backend::no_value && instruction.access.bounds.empty() &&
            instruction.access.predicate == backend::no_value);
  });
}

template <typename T>
class AlongPass final : public SpectralPass<T> {
 public:
  AlongPass(const Spectral& spectral, Line line, Invariants invariants,
            std::optional<WeightedStore> weighted)
      : SpectralPass<T>(spectral, no_axis),
        grid_(this->shape_, 0, this->last_),
        fft_(cached_fft<RowFft<T>>(core::Key(this->n_, line), this->n_, line)),
        folded_(folded_load(spectral.loads.front())),
        contiguous_store_(is_joined(spectral) ? std::nullopt : contiguous_store(spectral.store)),
        weighted_(std::move(weighted)),
        writes_vectors_(
            weighted_ ? this->n_ % (2 * max_lanes) == 0
                      : contiguous_store_ &&
                            fft_->ends_in_passes(spectral.inverse != spectral.middle.has_value()) &&
                            fft_->passes().writes_whole_vectors()),
        invariants_(std::move(invariants)) {
    for (const Program& load : spectral.loads) contiguous_loads_.push_back(contiguous_load(load));
    this->padding_ = {spectral.middle.value_or(spectral.store).shape.back(), max_lanes};
    if (!spectral.middle) return;
    middle_points_ =
        round_up(spectral.middle->shape.back(), may_overrun(*spectral.middle) ? max_lanes : 1);
  }

  void run(const backend::Bindings& bindings) const override {
    const Invariants::Tables tables = invariants_.compute(bindings);
    const bool streams = writes_vectors_ && this->streaming_.pays(bindings, this->last_);
    auto team = this->make_team(bindings, this->n_, fft_->work_numbers(), this->overlap_ ? 1 : 0);
    this->for_each_cell(team, grid_, [&](Worker<T>& worker, int64_t row) {
      if (worker.inputs.empty()) worker.inputs = tables.inputs;
      this->locate(worker, grid_, row);
      if (!streams)
        this->store_prefetcher_.list(bindings, tile_of(this->store_, worker.origin), worker.ahead);
      for (int k = 0; k < this->operands_; ++k) {
        this->load_prefetchers_[k].list(bindings, tile_of(this->loads_[k], worker.next_origin),
                                        worker.ahead);
      }
      run_row(worker, bindings, streams);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, each row in the cache", vector_set())};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return SpectralPass<T>::footprint_bytes() + fft_->bytes() + invariants_.footprint_bytes();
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
    if (folded_ && operand == 0 && folded_->holds<T>(bindings)) {
      const int64_t first = folded_->row.first_element(worker.origin.data());
      kernels_->fold(folded_->row.points<T>(bindings, first).re, this->n_, folded_->odd_sign,
                     staged.re);
      return Points<T>::real(staged.re);
    }
    worker.loads[operand].run(tile_of(this->loads_[operand], worker.origin), worker.inputs, staged);
    return this->points_of(staged, this->loads_samples());
  }

  void run_row(Worker<T>& worker, const backend::Bindings& bindings, bool streams) const {
    std::optional<Points<T>> to = in_memory(contiguous_store_, worker, bindings);
    if (to) to->is_streamed = streams;
    Points<T> from;
    bool inverse = this->inverse_;
    if (worker.middle || this->operands_ == 2) {
      for (int k = 0; k < this->operands_; ++k) {
        worker.inputs[k] = worker.staging[k];
        fft_->transform(load(worker, k, bindings), Points<T>::deinterleaved(worker.staging[k]),
                        inverse, worker.work());
      }
      if (!worker.middle) return this->store_rows(worker, tile_of(this->store_, worker.origin));
      const Parts<T> combined = worker.staging[this->operands_];
      worker.middle->run({worker.origin.data(), {}, {this->last_, middle_points_}}, worker.inputs,
                         combined);
      from = Points<T>::deinterleaved(combined);
      inverse = !inverse;
    } else {
      from = load(worker, 0, bindings);
    }
    if (to) return fft_->transform(from, *to, inverse, worker.work());
    fft_->transform(from, this->points_of(worker.staging[0], this->stores_samples()), inverse,
                    worker.work());
    if (weighted_) {
      Points<T> row =
          weighted_->row.points<T>(bindings, weighted_->row.first_element(worker.origin.data()));
      row.is_streamed = streams;
      return this->store_weighted(*weighted_, worker, worker.staging[0], row);
    }
    worker.inputs[0] = worker.staging[0];
    this->store_rows(worker, tile_of(this->store_, worker.origin));
  }

  const FftKernels<T>* kernels_ = &fft_kernels<T>();
  Grid grid_;
  std::shared_ptr<const RowFft<T>> fft_;
  std::vector<std::optional<ContiguousAccess>> contiguous_loads_;
  std::optional<FoldedLoad> folded_;
  std::optional<ContiguousAccess> contiguous_store_;
  std::optional<WeightedStore> weighted_;
  bool writes_vectors_;  // Straight to memory, at multiples of the lanes.
  Invariants invariants_;
  int64_t middle_points_ = 0;
};

}  // namespace

template <typename T>
Route along_rows(const Spectral& original) {
  const Line line = line_of(original);
  Spectral spectral = for_line(original, line);
  Invariants invariants(first_table_slot);
  const Shape& shape = spectral.store.shape;
  const int last = static_cast<int>(shape.size()) - 1;
  constexpr int64_t fewest_rows = 4;
  if (core::element_count(shape) >= fewest_rows * shape.back()) {
    const auto extract = [&](Program& program) {
      invariants.extract(program, {nullptr, {}, {last, program.shape.back()}});
    };
    std::ranges::for_each(spectral.loads, extract);
    if (spectral.middle) extract(*spectral.middle);
    extract(spectral.store);
  }
  const std::optional<WeightedStore> weighted = weighted_store(spectral);
  return std::make_unique<AlongPass<T>>(spectral, weighted ? Line::real : line,
                                        std::move(invariants), weighted);
}

template Route along_rows<float>(const Spectral&);
template Route along_rows<double>(const Spectral&);

}  // namespace cisoid::cpu
