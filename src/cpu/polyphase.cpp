// Polyphase filters. With up and down coprime and t = j * down + offset, output j is the sum over k
// of x[t / up - k] * taps[t % up + k * up]. A task loads the span of a row that some outputs need,
// filters each part of it, and stores them. There are two methods:
// - segments: each lane takes its own stretch of the row, a whole number of periods from the next,
//   so all lanes share each tap, and neighbouring outputs share each sample;
// - dots: each output is an inner product, for shapes that would not fill the lanes that way.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

using backend::Bindings;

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

  [[nodiscard]] Position position(int64_t output) const {
    const int64_t t = output * down + offset;
    return {t / up, t % up};
  }

  int64_t common;
  int64_t first_tap;
  int64_t up;
  int64_t down;
  int64_t offset;
  int64_t taps;
  int64_t phase_taps;  // The most that one output meets.
};

template <typename T>
class PolyphasePass : public backend::Executable {
 public:
  explicit PolyphasePass(const backend::Polyphase& filter)
      : rates_(filter),
        samples_(filter.load.shape.back()),
        outputs_(filter.store.shape.back()),
        has_complex_taps_(is_complex(filter.taps_dtype)),
        parts_(is_complex(result_dtype(filter.load)) ? 2 : 1),
        taps_buffer_(filter.taps_buffer),
        last_(static_cast<int>(filter.load.shape.size()) - 1),
        load_(filter.load, no_axis, last_),
        store_(filter.store, no_axis, last_),
        rows_(filter.load.shape, 0, last_) {}

  [[nodiscard]] int64_t footprint_bytes() const override {
    return load_.footprint_bytes() + store_.footprint_bytes();
  }

 protected:
  struct Worker {
    Evaluator load;
    Evaluator store;
    std::vector<int64_t> origin;
    ComplexArrays<T> x;
    ComplexArrays<T> y;
  };

  // Calls filter(worker, first output, outputs) for each task, and stores worker.y[0]. The worker
  // has so many `arrays` of x and of y.
  template <typename Filter>
  void for_each_task(const Bindings& bindings, int64_t task_outputs, int arrays, int64_t x_points,
                     int64_t y_points, const Filter& filter) const {
    const double products = static_cast<double>(std::min(rates_.phase_taps, samples_)) * parts_;
    const double work = (products / 4 + load_.cost() + store_.cost()) * outputs_ * rows_.cells();
    Team<Worker> team(threads_for(work), [&] {
      return Worker{{load_, bindings},
                    {store_, bindings},
                    std::vector<int64_t>(last_ + 1),
                    {arrays, x_points},
                    {arrays, y_points}};
    });
    // Rows vary fastest, since interleaved channels share their cache lines.
    const int64_t rows = rows_.cells();
    const int64_t tasks = ceil_div(outputs_, task_outputs);
    const bool is_interleaved = backend::is_denser(load_.program(), last_ - 1, last_);
    team.for_each(rows * tasks, [&](Worker& worker, int64_t task) {
      rows_.locate(is_interleaved ? task % rows : task / tasks, worker.origin);
      const int64_t first = (is_interleaved ? task / rows : task % tasks) * task_outputs;
      const int64_t count = std::min(task_outputs, outputs_ - first);
      filter(worker, first, count);
      worker.origin.back() = first;
      const AnyParts y = worker.y[0];
      worker.store.run({worker.origin.data(), {}, {last_, count}}, {&y, 1});
    });
  }

  // Loads samples into worker.x[0], with zeros for those outside the row.
  void load_span(Worker& worker, int64_t first, int64_t count) const {
    const int64_t begin = std::clamp<int64_t>(-first, 0, count);
    const int64_t end = std::clamp(samples_ - first, begin, count);
    const Parts<T> x = worker.x[0];
    for (int part = 0; part < parts_; ++part) {
      std::fill(x[part], x[part] + begin, 0);
      std::fill(x[part] + end, x[part] + count, 0);
    }
    if (begin == end) return;
    worker.origin.back() = first + begin;
    worker.load.run({worker.origin.data(), {}, {last_, end - begin}}, {}, x + begin);
  }

  // Zero past the filter's end.
  [[nodiscard]] math::Complex<T> tap(const Bindings& bindings, int64_t phase, int64_t k) const {
    if (phase >= rates_.taps - k * rates_.up) return {};
    const int64_t index = rates_.first_tap + (phase + k * rates_.up) * rates_.common;
    const T* const taps = static_cast<const T*>(bindings.buffers[taps_buffer_]);
    if (has_complex_taps_) return {taps[2 * index], taps[2 * index + 1]};
    return {taps[index], 0};
  }

  // Each phase's taps in the order of their samples.
  [[nodiscard]] ComplexArrays<T> phase_table(const Bindings& bindings) const {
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

  FilterKernels<T> kernels_ = filter_kernels<T>();
  Rates rates_;
  int64_t samples_;
  int64_t outputs_;
  bool has_complex_taps_;
  int parts_;

 private:
  [[nodiscard]] math::Complex<T> dot(Parts<T> x, Parts<T> taps, int64_t terms) const {
    const auto real_dot = [&](const T* a, const T* b) { return kernels_.dot(a, b, terms); };
    math::Complex<T> sum = {real_dot(x.re, taps.re), 0};
    if (parts_ == 2) sum.im = real_dot(x.im, taps.re);
    if (!has_complex_taps_) return sum;
    return {sum.re - real_dot(x.im, taps.im), sum.im + real_dot(x.re, taps.im)};
  }

  int taps_buffer_;
  int last_;
  Routine load_;
  Routine store_;
  Grid rows_;
};

template <typename T>
class SegmentsPass final : public PolyphasePass<T> {
 public:
  // The outputs after which both the phases and the groups of `filter_outputs` repeat.
  static int64_t period(const Rates& rates) { return std::lcm(rates.up, filter_outputs); }

  static bool suits(const backend::Polyphase& filter) {
    const Rates rates(filter);
    constexpr int64_t longest = 1 << 14;  // Keeps a task's memory to a few megabytes.
    if (rates.up > longest / 4 || rates.down > longest / 4 || rates.phase_taps > longest) {
      return false;
    }
    const int64_t lanes = filter_vectors * filter_kernels<T>().lanes;
    return filter.store.shape.back() >= period(rates) * lanes / 4 &&
           rates.phase_taps <= 2 * filter.load.shape.back() &&
           rates.down <= rates.up * (rates.phase_taps + 16);
  }

  explicit SegmentsPass(const backend::Polyphase& filter) : PolyphasePass<T>(filter) {
    const Rates& rates = this->rates_;
    const int64_t period_outputs = period(rates);
    period_samples_ = period_outputs / rates.up * rates.down;
    // Segments outweigh their overlap, unless the row is too short for that.
    const int64_t wanted = std::max<int64_t>(
        256 / std::max(period_outputs, period_samples_),
        std::min(ceil_div(2 * rates.phase_taps, period_samples_), 4096 / period_outputs));
    const int64_t available = ceil_div(this->outputs_, period_outputs * lanes_);
    periods_ = ceil_div(available, ceil_div(available, std::max<int64_t>(wanted, 1)));
    segment_outputs_ = periods_ * period_outputs;

    const int64_t start = rates.position(0).sample;
    for (int64_t output = 0; output < period_outputs; output += filter_outputs) {
      const int64_t first = rates.position(output).sample;
      const int64_t length =
          rates.position(output + filter_outputs - 1).sample - first + rates.phase_taps;
      groups_.push_back({first - start, length, table_points_});
      table_points_ += length * filter_outputs;
    }
    segment_span_ = (periods_ - 1) * period_samples_ + groups_.back().first + groups_.back().length;
  }

  void run(const Bindings& bindings) const override {
    const ComplexArrays<T> table = make_table(bindings);
    const int64_t x_points = lanes_ * std::max(segment_span_, periods_ * period_samples_);
    const int64_t y_points = lanes_ * segment_outputs_;
    this->for_each_task(bindings, y_points, 2, x_points, y_points,
                        [&](Worker& worker, int64_t first, int64_t count) {
                          filter_segments(worker, table, first);
                          if (is_convolution_) mend(worker, bindings, first, count);
                        });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, {} segments of {} outputs at a time", vector_set(), lanes_,
                        segment_outputs_)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return PolyphasePass<T>::footprint_bytes() + std::ssize(groups_) * int64_t{sizeof(Group)};
  }

 private:
  using Worker = typename PolyphasePass<T>::Worker;

  // Neighbouring outputs, and the samples that any of them reads.
  struct Group {
    int64_t first;
    int64_t length;
    int64_t table_offset;
  };

  // Each group's taps in the order of its samples. For complex taps, their conjugates follow.
  [[nodiscard]] ComplexArrays<T> make_table(const Bindings& bindings) const {
    const Rates& rates = this->rates_;
    ComplexArrays<T> table(this->has_complex_taps_ ? 2 : 1, table_points_);
    for (int64_t output = 0; output < std::ssize(groups_) * filter_outputs; ++output) {
      const Group& group = groups_[output / filter_outputs];
      const auto [sample, phase] = rates.position(output);
      const int64_t newest = sample - rates.position(0).sample - group.first + rates.phase_taps - 1;
      for (int64_t i = 0; i < group.length; ++i) {
        const bool meets = i <= newest && newest - i < rates.phase_taps;
        const math::Complex<T> z =
            meets ? this->tap(bindings, phase, newest - i) : math::Complex<T>{};
        const int64_t at = group.table_offset + i * filter_outputs + output % filter_outputs;
        table[0].re[at] = z.re;
        if (!this->has_complex_taps_) continue;
        table[0].im[at] = z.im;
        table[1].im[at] = -z.im;
      }
    }
    return table;
  }

  [[nodiscard]] int64_t oldest_sample(int64_t output) const {
    return this->rates_.position(output).sample - (this->rates_.phase_taps - 1);
  }

  // Taps and samples are padded with zeros, and zero times NaN or infinity is NaN. So each output
  // that is not finite is summed again from its own terms alone.
  void mend(Worker& worker, const Bindings& bindings, int64_t first, int64_t count) const {
    const Parts<T> y = worker.y[0];
    const bool is_complex_signal = this->parts_ == 2;
    if (std::isfinite(this->kernels_.dot(y.re, is_complex_signal ? y.im : y.re, count))) return;
    const ComplexArrays<T> table = this->phase_table(bindings);
    for (int64_t j = 0; j < count; ++j) {
      if (std::isfinite(y.re[j]) && (!is_complex_signal || std::isfinite(y.im[j]))) continue;
      const math::Complex<T> sum =
          this->output(first + j, worker.x[0], oldest_sample(first), this->samples_, table[0]);
      y.re[j] = sum.re;
      y.im[j] = sum.im;
    }
  }

  void filter_segments(Worker& worker, const ComplexArrays<T>& table, int64_t first) const {
    const int64_t step = periods_ * period_samples_;
    this->load_span(worker, oldest_sample(first), (lanes_ - 1) * step + segment_span_);
    const Parts<T> x = worker.x[1];
    const Parts<T> y = worker.y[1];
    for (int part = 0; part < this->parts_; ++part) {
      move(gather_, x[part], worker.x[0][part], segment_span_, step);
    }
    for (int part = 0; part < this->parts_; ++part) {
      filter_part(x[part], table[0].re, y[part], false);
      if (this->has_complex_taps_) {
        filter_part(x[1 - part], table[1 - part].im, y[part], true);
      }
      move(scatter_, y[part], worker.y[0][part], segment_outputs_, segment_outputs_);
    }
  }

  // Between the columns of a staged matrix and stretches of a line that begin `step` apart.
  void move(MoveKernel kernel, T* staged, T* line, int64_t rows, int64_t step) const {
    kernel({reinterpret_cast<std::byte*>(staged)}, reinterpret_cast<std::byte*>(line),
           {rows, lanes_, lanes_, 1, step});
  }

  void filter_part(const T* x, const T* table, T* y, bool add) const {
    for (int64_t period = 0; period < periods_; ++period, x += period_samples_ * lanes_) {
      for (const Group& group : groups_) {
        this->kernels_.filter(x + group.first * lanes_, table + group.table_offset, group.length, y,
                              add);
        y += filter_outputs * lanes_;
      }
    }
  }

  MoveKernel gather_ = load_kernel(dtype_of<T>);
  MoveKernel scatter_ = store_kernel(dtype_of<T>);
  int64_t lanes_ = filter_vectors * this->kernels_.lanes;
  bool is_convolution_ = this->rates_.up == 1 && this->rates_.down == 1;
  std::vector<Group> groups_;  // Of one period.
  int64_t period_samples_ = 0;
  int64_t periods_ = 0;  // In a segment.
  int64_t segment_outputs_ = 0;
  int64_t segment_span_ = 0;
  int64_t table_points_ = 0;
};

template <typename T>
class DotsPass final : public PolyphasePass<T> {
 public:
  explicit DotsPass(const backend::Polyphase& filter) : PolyphasePass<T>(filter) {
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
                        });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, an inner product for each output", vector_set())};
  }

 private:
  using Worker = typename PolyphasePass<T>::Worker;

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

template <typename T>
std::unique_ptr<backend::Executable> choose_method(const backend::Polyphase& filter) {
  if (SegmentsPass<T>::suits(filter)) return std::make_unique<SegmentsPass<T>>(filter);
  return std::make_unique<DotsPass<T>>(filter);
}

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Polyphase& polyphase) {
  return core::is_single(result_dtype(polyphase.load)) ? choose_method<float>(polyphase)
                                                       : choose_method<double>(polyphase);
}

}  // namespace cisoid::cpu
