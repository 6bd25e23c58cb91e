// Picks a filter's method from shapes and layouts alone.
#include "cpu/polyphase/groups.hpp"
#include "cpu/polyphase/methods.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {
namespace {

template <typename T>
std::unique_ptr<backend::Executable> choose_method(const backend::Polyphase& filter) {
  const Rates rates(filter);
  const int last = static_cast<int>(filter.load.shape.size()) - 1;
  const int64_t lanes = filter_vectors * filter_kernels<T>().lanes;
  const int64_t outputs = filter.store.shape.back();

  constexpr int64_t longest = 1 << 14;  // Keeps a task's memory to a few megabytes.
  const bool suits_groups = rates.up <= longest / 4 && rates.down <= longest / 4 &&
                            rates.phase_taps <= longest &&
                            rates.down <= rates.up * (rates.phase_taps + 16);
  const int axis = choose_axis(filter.load, 0, last, lanes);
  const int64_t rows = filter.load.shape[axis];
  const int64_t period_in_lanes = Groups::period(rates) * lanes;
  // Sliding takes an unaligned load for each product. With more taps, transposing costs less.
  constexpr int64_t most_sliding_taps = 32;
  const bool may_slide =
      rates.is_convolution() && rates.taps > 0 && rates.taps <= most_sliding_taps;
  const bool is_short = outputs < period_in_lanes * (rows < 2 * lanes ? 1 : may_slide ? 2 : 4);
  if (suits_groups && 2 * rows >= lanes &&
      (is_short || backend::is_denser(filter.load, axis, last))) {
    return by_rows<T>(filter, axis);
  }
  if (may_slide) return by_sliding<T>(filter);
  if (suits_groups && rates.phase_taps <= 2 * filter.load.shape.back() &&
      outputs >= period_in_lanes / 4)
    return by_segments<T>(filter);
  return by_dots<T>(filter);
}

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Polyphase& polyphase) {
  return core::is_single(result_dtype(polyphase.load)) ? choose_method<float>(polyphase)
                                                       : choose_method<double>(polyphase);
}

}  // namespace cisoid::cpu
