#include <fmt/format.h>

#include <array>

#include "cpu/polyphase/methods.hpp"
#include "cpu/polyphase/pass.hpp"

namespace cisoid::cpu {
namespace {

using backend::Bindings;

template <typename T>
class DotsPass final : public StretchesPass<T> {
 public:
  explicit DotsPass(const backend::Polyphase& filter) : StretchesPass<T>(filter) {
    const Rates& rates = this->rates_;
    const int64_t hop = ceil_div(rates.down, rates.up);
    // Samples that lie far from every output's window are never loaded.
    const int64_t reach =
        hop > rates.phase_taps + 256 ? 0 : std::max<int64_t>(rates.phase_taps, 4096);
    const int64_t most = rates.phase_taps > cached_taps ? block_points / 8 : block_points;
    task_outputs_ = std::min({reach / hop + 1, most, this->outputs_});
    span_ = std::min((task_outputs_ - 1) * hop + rates.phase_taps, this->samples_);
  }

  void run(const Bindings& bindings) const override {
    const ComplexArrays<T> table = this->phase_table(bindings);
    this->for_each_task(bindings, task_outputs_, 1, span_, task_outputs_,
                        [&](Worker& worker, int64_t first, int64_t count) {
                          filter_outputs(worker, table[0], first, count);
                          this->store(worker, first, count);
                        });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, an inner product for each output", vector_set())};
  }

 private:
  using Worker = typename StretchesPass<T>::Worker;

  void filter_outputs(Worker& worker, Parts<T> table, int64_t first, int64_t count) const {
    const Rates& rates = this->rates_;
    const int64_t length = rates.phase_taps;
    const int64_t begin = std::max<int64_t>(rates.position(first).sample - (length - 1), 0);
    const int64_t end = std::min(rates.position(first + count - 1).sample + 1, this->samples_);
    if (begin < end) this->load_span(worker, begin, end - begin);
    std::array<math::Complex<double>, block_points> sums;
    std::fill_n(sums.begin(), count, math::Complex<double>{});
    // All the outputs take a stretch of a long filter while it is in the cache.
    const int64_t stretch = length > cached_taps ? cached_taps : end - begin;
    for (int64_t from = begin; from < end; from += stretch) {
      if (from != begin) core::stop_if_asked();
      for (int64_t j = 0; j < count; ++j) {
        const math::Complex<T> part = this->output(first + j, worker.x[0] + (from - begin), from,
                                                   std::min(from + stretch, end), table);
        sums[j] = {sums[j].re + part.re, sums[j].im + part.im};
      }
    }
    for (int64_t j = 0; j < count; ++j) {
      worker.y[0].re[j] = static_cast<T>(sums[j].re);
      worker.y[0].im[j] = static_cast<T>(sums[j].im);
    }
  }

  static constexpr int64_t cached_taps = 8192;

  int64_t task_outputs_ = 0;
  int64_t span_ = 0;
};

}  // namespace

template <typename T>
std::unique_ptr<backend::Executable> by_dots(const backend::Polyphase& filter) {
  return std::make_unique<DotsPass<T>>(filter);
}

template std::unique_ptr<backend::Executable> by_dots<float>(const backend::Polyphase&);
template std::unique_ptr<backend::Executable> by_dots<double>(const backend::Polyphase&);

}  // namespace cisoid::cpu
