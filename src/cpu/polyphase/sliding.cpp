#include <fmt/format.h>

#include "cpu/contiguous_access.hpp"
#include "cpu/kernels/sliding.hpp"
#include "cpu/polyphase/methods.hpp"
#include "cpu/polyphase/pass.hpp"

namespace cisoid::cpu {
namespace {

using backend::Bindings;

// Within a row, the kernel reads and writes real numbers where they lie, unless a program has work
// to do.
std::optional<ContiguousAccess> if_bare(const std::optional<ContiguousAccess>& end) {
  return end && end->is_real && end->scale_slot < 0 ? end : std::nullopt;
}

template <typename T>
class SlidingPass final : public StretchesPass<T> {
 public:
  explicit SlidingPass(const backend::Polyphase& filter)
      : StretchesPass<T>(filter),
        source_(if_bare(contiguous_load(filter.load))),
        destination_(if_bare(contiguous_store(filter.store))) {}

  void run(const Bindings& bindings) const override {
    const ComplexArrays<T> table = this->phase_table(bindings);
    const int64_t length = this->rates_.phase_taps;
    const ComplexArrays<T> negated =
        this->has_complex_taps_ ? ComplexArrays<T>(1, length) : ComplexArrays<T>();
    if (this->has_complex_taps_)
      std::transform(table[0].im, table[0].im + length, negated[0].im, std::negate());
    const int64_t outputs = std::min(task_outputs, round_up(this->outputs_, max_lanes));
    this->for_each_task(bindings, outputs, 1, outputs + length, outputs,
                        [&](Worker& worker, int64_t first, int64_t count) {
                          filter(worker, bindings, table[0],
                                 this->has_complex_taps_ ? negated[0].im : nullptr, first, count);
                        });
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, neighbouring outputs in the lanes", vector_set())};
  }

 private:
  using Worker = typename StretchesPass<T>::Worker;

  static constexpr int64_t task_outputs = (8 << 10) / sizeof(T);

  static T* in_memory(const std::optional<ContiguousAccess>& end, Worker& worker,
                      const Bindings& bindings, int64_t first) {
    worker.origin.back() = 0;
    if (!end || !end->covers(worker.origin.data())) return nullptr;
    return end->points<T>(bindings, end->first_element(worker.origin.data()) + first).re;
  }

  void filter(Worker& worker, const Bindings& bindings, Parts<T> taps, const T* negated_im,
              int64_t first, int64_t count) const {
    const int64_t length = this->rates_.phase_taps;
    const int64_t oldest = this->rates_.oldest_sample(first);
    const int64_t whole = round_up(count, max_lanes);
    const int64_t span = whole + length - 1;
    const bool is_inside = oldest >= 0 && oldest + span <= this->samples_ && whole == count;
    T* const from = is_inside ? in_memory(source_, worker, bindings, oldest) : nullptr;
    T* const to = is_inside ? in_memory(destination_, worker, bindings, first) : nullptr;
    if (from == nullptr) this->load_span(worker, oldest, span);
    const Parts<T> x = from != nullptr ? Parts<T>{from} : worker.x[0];
    const Parts<T> y = to != nullptr ? Parts<T>{to} : worker.y[0];
    for (int part = 0; part < this->parts_; ++part) {
      slide_(x[part], taps.re, length, y[part], whole, false);
      if (this->has_complex_taps_)
        slide_(x[1 - part], part == 0 ? negated_im : taps.im, length, y[part], whole, true);
    }
    if (!is_inside) this->mend(bindings, x, y, first, count);
    if (to == nullptr) this->store(worker, first, count);
  }

  SlidingKernel<T> slide_ = sliding_kernel<T>();
  std::optional<ContiguousAccess> source_;
  std::optional<ContiguousAccess> destination_;
};

}  // namespace

template <typename T>
std::unique_ptr<backend::Executable> by_sliding(const backend::Polyphase& filter) {
  return std::make_unique<SlidingPass<T>>(filter);
}

template std::unique_ptr<backend::Executable> by_sliding<float>(const backend::Polyphase&);
template std::unique_ptr<backend::Executable> by_sliding<double>(const backend::Polyphase&);

}  // namespace cisoid::cpu
