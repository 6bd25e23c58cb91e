#include "cpu/fft/chirp_fft.hpp"
#include "cpu/spectral/long_pass.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

using backend::Spectral;

// Its row memory is a hub, then a row for each operand and one for the middle's result.
template <typename T>
class ChirpPass final : public LongPass<T> {
 public:
  ChirpPass(const Spectral& spectral, const Split& split, int64_t part_numbers)
      : LongPass<T>(
            spectral, split,
            SplitFft<T>::hub_numbers(split) +
                2 * part_numbers * (std::ssize(spectral.loads) + (spectral.middle ? 1 : 0))),
        part_numbers_(part_numbers) {}

  void run(const backend::Bindings& bindings) const override {
    const Block shared = this->shared_row_memory();
    const auto split_fft = this->split_fft();
    auto team = this->make_team(bindings, ChirpFft<T>::staging_points(this->split_),
                                split_fft->work_numbers());
    const auto fft =
        cached_fft<ChirpFft<T>>(core::Key(this->n_), this->n_, split_fft, Loop<T>{&team, nullptr});
    this->for_each_row(team, shared, [&](int64_t row, T* memory, const Loop<T>& loop) {
      run_row(*fft, row, memory, loop);
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return this->description("each row by Bluestein's method at");
  }

 private:
  void run_row(const ChirpFft<T>& fft, int64_t row, T* hub, const Loop<T>& loop) const {
    const auto for_each_block = [&](const auto& body) {
      loop(ceil_div(this->n_, block_points), [&](Worker<T>& worker, int64_t block) {
        const int64_t first = block * block_points;
        this->grid_.locate(row, worker.origin);
        worker.origin.back() = first;
        body(
            worker,
            Tile{worker.origin.data(), {}, {this->last_, std::min(block_points, this->n_ - first)}},
            first);
      });
    };
    const auto line = [&](int number) {
      T* const first = hub + SplitFft<T>::hub_numbers(this->split_) + 2 * number * part_numbers_;
      return Parts<T>{first, first + part_numbers_};
    };
    for (int k = 0; k < this->operands_; ++k) {
      const Parts<T> operand = line(k);
      for_each_block([&](Worker<T>& worker, const Tile& tile, int64_t first) {
        worker.loads[k].run(tile, {}, operand + first);
      });
      fft.transform(operand, this->inverse_, hub, loop);
    }
    const Parts<T> result = line(this->middle_ ? this->operands_ : 0);
    if (this->middle_) {
      for_each_block([&](Worker<T>& worker, const Tile& tile, int64_t first) {
        const AnyParts spectra[] = {line(0) + first, line(this->operands_ - 1) + first};
        worker.middle->run(tile, spectra, result + first);
      });
      fft.transform(result, !this->inverse_, hub, loop);
    }
    for_each_block([&](Worker<T>& worker, const Tile& tile, int64_t first) {
      this->store(worker, tile, result + first);
    });
  }

  int64_t part_numbers_;
};

}  // namespace

template <typename T>
Route by_chirp(const Spectral& spectral) {
  const int64_t n = backend::transform_length(spectral);
  const int64_t lanes = fft_kernels<T>().lanes;
  const Split split = choose_split(bluestein_length(n, lanes * lanes), false, lanes).value();
  const int64_t part_numbers = round_up(ChirpFft<T>::row_points(n, split), max_lanes) + max_lanes;
  return std::make_unique<ChirpPass<T>>(for_line(spectral, Line::complex), split, part_numbers);
}

template Route by_chirp<float>(const Spectral&);
template Route by_chirp<double>(const Spectral&);

}  // namespace cisoid::cpu
