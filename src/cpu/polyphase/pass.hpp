// What the polyphase filter's methods share. With up and down coprime and t = j * down + offset,
// output j is the sum over k of x[t / up - k] * taps[t % up + k * up]. A task loads the span of a
// row that some outputs need, filters each part of it, and stores them.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cpu/complex_arrays.hpp"
#include "cpu/parallel.hpp"
#include "cpu/polyphase/span_loader.hpp"

namespace cisoid::cpu {

// The newest sample that an output reads, and its tap.
struct Position {
  int64_t sample;
  int64_t phase;
};

// A filter whose rates have lost their common factor, and with it the taps that no output meets.
struct Rates {
  explicit Rates(const backend::Polyphase& filter)
      : common(std::gcd(filter.up, filter.down)),
        first_tap(filter.offset % common),
        up(filter.up / common),
        down(filter.down / common),
        offset(filter.offset / common),
        taps(ceil_div(std::max<int64_t>(filter.taps - first_tap, 0), common)),
        phase_taps(std::max<int64_t>(ceil_div(taps, up), 1)) {}

  [[nodiscard]] bool is_convolution() const { return up == 1 && down == 1; }
  [[nodiscard]] Position position(int64_t output) const {
    const int64_t t = output * down + offset;
    return {t / up, t % up};
  }
  [[nodiscard]] int64_t oldest_sample(int64_t output) const {
    return position(output).sample - (phase_taps - 1);
  }

  int64_t common;
  int64_t first_tap;
  int64_t up;
  int64_t down;
  int64_t offset;
  int64_t taps;
  int64_t phase_taps;  // The most that one output meets.
};

// A filter's arithmetic, on spans that are in the cache.
template <typename T>
class PolyphasePass : public backend::Executable {
 public:
  explicit PolyphasePass(const backend::Polyphase& filter)
      : rates_(filter),
        samples_(filter.load.shape.back()),
        outputs_(filter.store.shape.back()),
        has_complex_taps_(is_complex(filter.taps_dtype)),
        parts_(is_complex(result_dtype(filter.load)) ? 2 : 1),
        last_(static_cast<int>(filter.load.shape.size()) - 1),
        taps_buffer_(filter.taps_buffer),
        all_outputs_(core::element_count(filter.store.shape)) {}

 protected:
  [[nodiscard]] int threads(double program_cost) const {
    const double products = static_cast<double>(std::min(rates_.phase_taps, samples_)) * parts_;
    return threads_for((products / 4 + program_cost) * static_cast<double>(all_outputs_));
  }

  // Zero past the filter's end.
  [[nodiscard]] math::Complex<T> tap(const backend::Bindings& bindings, int64_t phase,
                                     int64_t k) const {
    if (phase >= rates_.taps - k * rates_.up) return {};
    const int64_t index = rates_.first_tap + (phase + k * rates_.up) * rates_.common;
    const T* const taps = static_cast<const T*>(bindings.buffers[taps_buffer_]);
    if (has_complex_taps_) return {taps[2 * index], taps[2 * index + 1]};
    return {taps[index], 0};
  }

  // Each phase's taps in the order of their samples.
  [[nodiscard]] ComplexArrays<T> phase_table(const backend::Bindings& bindings) const {
    const int64_t length = rates_.phase_taps;
    const int64_t phases = std::min(rates_.up, rates_.taps);
    ComplexArrays<T> table(1, phases * length);
    for (int64_t phase = 0; phase < phases; ++phase) {
      for (int64_t i = 0; i < length; ++i) {
        const math::Complex<T> z = tap(bindings, phase, length - 1 - i);
        table[0].re[phase * length + i] = z.re;
        if (has_complex_taps_) table[0].im[phase * length + i] = z.im;
      }
    }
    return table;
  }

  // One output's terms with the samples from `first` up to `end`. `x` starts at the first.
  [[nodiscard]] math::Complex<T> output(int64_t number, Parts<T> x, int64_t first, int64_t end,
                                        Parts<T> table) const {
    const int64_t length = rates_.phase_taps;
    const auto [newest, phase] = rates_.position(number);
    const int64_t oldest = std::max<int64_t>({newest - (length - 1), first, 0});
    const int64_t terms = std::min(newest + 1, end) - oldest;
    if (terms <= 0 || phase >= rates_.taps) return {};
    return dot(x + (oldest - first), table + (phase * length + length - 1 - (newest - oldest)),
               terms);
  }

  // Whether so many outputs are surely finite.
  [[nodiscard]] bool are_finite(Parts<T> y, int64_t count) const {
    return std::isfinite(kernels_.dot(y.re, parts_ == 2 ? y.im : y.re, count));
  }

  // Taps and samples are padded with zeros, and zero times NaN or infinity is NaN. So each output
  // that is not finite is summed again from its own terms alone. `x` starts at the oldest sample of
  // output `first`.
  void mend(const backend::Bindings& bindings, Parts<T> x, Parts<T> y, int64_t first,
            int64_t count) const {
    if (are_finite(y, count)) return;
    const ComplexArrays<T> table = phase_table(bindings);
    for (int64_t j = 0; j < count; ++j) {
      if (std::isfinite(y.re[j]) && (parts_ == 1 || std::isfinite(y.im[j]))) continue;
      const math::Complex<T> sum =
          output(first + j, x, rates_.oldest_sample(first), samples_, table[0]);
      y.re[j] = sum.re;
      y.im[j] = sum.im;
    }
  }

  FilterKernels<T> kernels_ = filter_kernels<T>();
  Rates rates_;
  int64_t samples_;
  int64_t outputs_;
  bool has_complex_taps_;
  int parts_;
  int last_;

 private:
  [[nodiscard]] math::Complex<T> dot(Parts<T> x, Parts<T> taps, int64_t terms) const {
    const auto real_dot = [&](const T* a, const T* b) { return kernels_.dot(a, b, terms); };
    math::Complex<T> sum = {real_dot(x.re, taps.re), 0};
    if (parts_ == 2) sum.im = real_dot(x.im, taps.re);
    if (!has_complex_taps_) return sum;
    return {sum.re - real_dot(x.im, taps.im), sum.im + real_dot(x.re, taps.im)};
  }

  int taps_buffer_;
  int64_t all_outputs_;
};

// For the methods whose tasks each take a stretch of one row.
template <typename T>
class StretchesPass : public PolyphasePass<T> {
 public:
  explicit StretchesPass(const backend::Polyphase& filter)
      : PolyphasePass<T>(filter),
        load_(filter.load),
        store_(filter.store, no_axis, this->last_),
        rows_(filter.load.shape, 0, this->last_),
        is_interleaved_(backend::is_denser(filter.load, this->last_ - 1, this->last_)) {}

  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + store_.footprint_bytes();
  }

 protected:
  struct Worker {
    SpanLoader::Worker load;
    Evaluator store;
    std::vector<int64_t> origin;
    ComplexArrays<T> x;
    ComplexArrays<T> y;
  };

  // Calls filter(worker, first output, outputs) for each task. The worker has so many `arrays` of x
  // and of y.
  template <typename Filter>
  void for_each_task(const backend::Bindings& bindings, int64_t task_outputs, int arrays,
                     int64_t x_points, int64_t y_points, const Filter& filter) const {
    const Invariants::Tables tables = load_.tables(bindings);
    const double loads = static_cast<double>(this->samples_) / static_cast<double>(this->outputs_);
    Team<Worker> team(
        this->threads(load_.cost() * std::min<double>(loads, this->rates_.phase_taps) +
                      store_.cost()),
        [&] {
          return Worker{{load_, bindings, tables},
                        {store_, bindings},
                        std::vector<int64_t>(this->last_ + 1),
                        {arrays, x_points},
                        {arrays, y_points}};
        });
    // Rows vary fastest, since interleaved channels share their cache lines.
    const int64_t rows = rows_.cells();
    const int64_t tasks = ceil_div(this->outputs_, task_outputs);
    team.for_each(rows * tasks, [&](Worker& worker, int64_t task) {
      rows_.locate(is_interleaved_ ? task % rows : task / tasks, worker.origin);
      const int64_t first = (is_interleaved_ ? task / rows : task % tasks) * task_outputs;
      filter(worker, first, std::min(task_outputs, this->outputs_ - first));
    });
  }

  // Loads samples into worker.x[0], with zeros for those outside the row.
  void load_span(Worker& worker, int64_t first, int64_t count) const {
    const int64_t begin = std::clamp<int64_t>(-first, 0, count);
    const int64_t end = std::clamp(this->samples_ - first, begin, count);
    const Parts<T> x = worker.x[0];
    for (int part = 0; part < this->parts_; ++part) {
      std::fill(x[part], x[part] + begin, 0);
      std::fill(x[part] + end, x[part] + count, 0);
    }
    worker.load.run(worker.origin, first + begin, first + end, x + begin);
  }

  // Stores worker.y[0].
  void store(Worker& worker, int64_t first, int64_t count) const {
    worker.origin.back() = first;
    const AnyParts y = worker.y[0];
    worker.store.run({worker.origin.data(), {}, {this->last_, count}}, {&y, 1});
  }

 private:
  SpanLoader load_;
  Routine store_;
  Grid rows_;
  bool is_interleaved_;
};

}  // namespace cisoid::cpu
