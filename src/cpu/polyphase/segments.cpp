#include <fmt/format.h>

#include "cpu/polyphase/groups.hpp"
#include "cpu/polyphase/methods.hpp"

namespace cisoid::cpu {
namespace {

using backend::Bindings;

template <typename T>
class SegmentsPass final : public StretchesPass<T> {
 public:
  explicit SegmentsPass(const backend::Polyphase& filter)
      : StretchesPass<T>(filter), groups_(this->rates_) {
    const int64_t period_outputs = groups_.period_outputs;
    const int64_t period_samples = groups_.period_samples;
    // Segments outweigh their overlap, unless the row is too short for that.
    const int64_t wanted = std::max<int64_t>(
        256 / std::max(period_outputs, period_samples),
        std::min(ceil_div(2 * this->rates_.phase_taps, period_samples), 4096 / period_outputs));
    const int64_t available = ceil_div(this->outputs_, period_outputs * lanes_);
    const int64_t periods = ceil_div(available, ceil_div(available, std::max<int64_t>(wanted, 1)));
    segment_outputs_ = periods * period_outputs;
    segment_samples_ = periods * period_samples;
    segment_span_ = groups_.span(periods);
  }

  void run(const Bindings& bindings) const override {
    const Rates& rates = this->rates_;
    const auto table =
        groups_.table<T>(rates, this->has_complex_taps_,
                         [&](int64_t phase, int64_t k) { return this->tap(bindings, phase, k); });
    const int64_t x_points = lanes_ * std::max(segment_span_, segment_samples_);
    const int64_t y_points = lanes_ * segment_outputs_;
    this->for_each_task(bindings, y_points, 2, x_points, y_points,
                        [&](Worker& worker, int64_t first, int64_t count) {
                          filter_segments(worker, table, first);
                          if (rates.is_convolution())
                            this->mend(bindings, worker.x[0], worker.y[0], first, count);
                          this->store(worker, first, count);
                        });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, {} segments of {} outputs at a time", vector_set(), lanes_,
                        segment_outputs_)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return StretchesPass<T>::footprint_bytes() + groups_.bytes();
  }

 private:
  using Worker = typename StretchesPass<T>::Worker;

  void filter_segments(Worker& worker, const ComplexArrays<T>& table, int64_t first) const {
    this->load_span(worker, this->rates_.oldest_sample(first),
                    (lanes_ - 1) * segment_samples_ + segment_span_);
    const Parts<T> x = worker.x[1];
    const Parts<T> y = worker.y[1];
    const auto filter = [&](const T* samples, const T* taps, T* outputs, bool add) {
      groups_.filter(this->kernels_, samples, 0, segment_span_, taps, outputs, segment_outputs_,
                     add);
    };
    for (int part = 0; part < this->parts_; ++part) {
      move(gather_, x[part], worker.x[0][part], segment_span_, segment_samples_);
    }
    for (int part = 0; part < this->parts_; ++part) {
      filter(x[part], table[0].re, y[part], false);
      if (this->has_complex_taps_) filter(x[1 - part], table[1 - part].im, y[part], true);
      move(scatter_, y[part], worker.y[0][part], segment_outputs_, segment_outputs_);
    }
  }

  // Between the columns of a staged matrix and stretches of a line that begin `step` apart.
  void move(MoveKernel kernel, T* staged, T* line, int64_t rows, int64_t step) const {
    kernel({reinterpret_cast<std::byte*>(staged)}, reinterpret_cast<std::byte*>(line),
           {rows, lanes_, lanes_, 1, step});
  }

  MoveKernel gather_ = load_kernel(dtype_of<T>);
  MoveKernel scatter_ = store_kernel(dtype_of<T>);
  int64_t lanes_ = filter_vectors * this->kernels_.lanes;
  Groups groups_;
  int64_t segment_outputs_ = 0;
  int64_t segment_samples_ = 0;  // From one to the next.
  int64_t segment_span_ = 0;
};

}  // namespace

template <typename T>
std::unique_ptr<backend::Executable> by_segments(const backend::Polyphase& filter) {
  return std::make_unique<SegmentsPass<T>>(filter);
}

template std::unique_ptr<backend::Executable> by_segments<float>(const backend::Polyphase&);
template std::unique_ptr<backend::Executable> by_segments<double>(const backend::Polyphase&);

}  // namespace cisoid::cpu
