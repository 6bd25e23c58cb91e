#include <fmt/format.h>

#include "cpu/polyphase/groups.hpp"
#include "cpu/polyphase/methods.hpp"

namespace cisoid::cpu {
namespace {

using backend::Bindings;

template <typename T>
class RowsPass final : public PolyphasePass<T> {
 public:
  RowsPass(const backend::Polyphase& filter, int axis)
      : PolyphasePass<T>(filter),
        groups_(this->rates_),
        rows_{axis, lanes_},
        periods_(task_periods()),
        load_(filter.load, axis, this->last_),
        store_(filter.store, axis, this->last_),
        grid_(filter.load.shape, 0, this->last_, rows_) {}

  void run(const Bindings& bindings) const override {
    const auto table =
        groups_.table<T>(this->rates_, this->has_complex_taps_,
                         [&](int64_t phase, int64_t k) { return this->tap(bindings, phase, k); });
    const int64_t task_outputs = periods_ * groups_.period_outputs;
    Team<Worker> team(this->threads(load_.cost() + store_.cost()), [&] {
      return Worker{{load_, bindings},
                    {store_, bindings},
                    std::vector<int64_t>(this->last_ + 1),
                    {1, groups_.span(periods_) * lanes_},
                    {1, task_outputs * lanes_}};
    });
    team.for_each(grid_.cells() * ceil_div(this->outputs_, task_outputs), [&](Worker& worker,
                                                                              int64_t task) {
      grid_.locate(task % grid_.cells(), worker.origin);
      const int64_t first = task / grid_.cells() * task_outputs;
      filter_rows(worker, bindings, table, first, std::min(task_outputs, this->outputs_ - first));
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, a row in each of {} lanes", vector_set(), lanes_)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + store_.footprint_bytes() + groups_.bytes();
  }

 private:
  struct Worker {
    Evaluator load;
    Evaluator store;
    std::vector<int64_t> origin;
    ComplexArrays<T> x;
    ComplexArrays<T> y;
  };

  // Enough to outweigh the samples that the next task loads again.
  [[nodiscard]] int64_t task_periods() const {
    const int64_t wanted =
        std::max(ceil_div(64, std::max(groups_.period_outputs, groups_.period_samples)),
                 std::min(ceil_div(2 * this->rates_.phase_taps, groups_.period_samples),
                          ceil_div(4096, groups_.period_outputs)));
    const int64_t available = ceil_div(this->outputs_, groups_.period_outputs);
    return ceil_div(available, ceil_div(available, wanted));
  }

  void filter_rows(Worker& worker, const Bindings& bindings, const ComplexArrays<T>& table,
                   int64_t first, int64_t count) const {
    const Sweep rows = clipped(rows_, load_.program().shape, worker.origin);
    const int64_t oldest = this->rates_.oldest_sample(first);
    const int64_t span = groups_.span(periods_);
    const int64_t begin = std::clamp<int64_t>(-oldest, 0, span);
    const int64_t end = std::clamp(this->samples_ - oldest, begin, span);
    const Parts<T> x = worker.x[0];
    const Parts<T> y = worker.y[0];
    worker.origin.back() = oldest + begin;
    worker.load.run({worker.origin.data(), {this->last_, end - begin}, rows, lanes_}, {},
                    x + begin * lanes_);
    for (int part = 0; part < this->parts_; ++part) {
      groups_.filter(this->kernels_, x[part], begin, end, table[0].re, y[part], count, false);
      if (!this->has_complex_taps_) continue;
      groups_.filter(this->kernels_, x[1 - part], begin, end, table[1 - part].im, y[part], count,
                     true);
    }
    if (this->rates_.is_convolution() && !this->are_finite(y, count * lanes_)) {
      for (int64_t lane = 0; lane < rows.count; ++lane)
        mend_lane(bindings, x + lane, begin, end, y + lane, first, count);
    }
    worker.origin.back() = first;
    const AnyParts result = y;
    worker.store.run({worker.origin.data(), {this->last_, count}, rows, lanes_}, {&result, 1});
  }

  void mend_lane(const Bindings& bindings, Parts<T> x, int64_t begin, int64_t end, Parts<T> y,
                 int64_t first, int64_t count) const {
    const ComplexArrays<T> lines(2, std::max(end, count));
    for (int part = 0; part < this->parts_; ++part) {
      for (int64_t i = begin; i < end; ++i) lines[0][part][i] = x[part][i * lanes_];
      for (int64_t j = 0; j < count; ++j) lines[1][part][j] = y[part][j * lanes_];
    }
    this->mend(bindings, lines[0], lines[1], first, count);
    for (int part = 0; part < this->parts_; ++part) {
      for (int64_t j = 0; j < count; ++j) y[part][j * lanes_] = lines[1][part][j];
    }
  }

  int64_t lanes_ = filter_vectors * this->kernels_.lanes;
  Groups groups_;
  Sweep rows_;
  int64_t periods_;  // Of a task.
  Routine load_;
  Routine store_;
  Grid grid_;
};

}  // namespace

template <typename T>
std::unique_ptr<backend::Executable> by_rows(const backend::Polyphase& filter, int axis) {
  return std::make_unique<RowsPass<T>>(filter, axis);
}

template std::unique_ptr<backend::Executable> by_rows<float>(const backend::Polyphase&, int);
template std::unique_ptr<backend::Executable> by_rows<double>(const backend::Polyphase&, int);

}  // namespace cisoid::cpu
