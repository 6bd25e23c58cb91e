// A filter as groups of neighbouring outputs, for lanes that share each tap. The outputs of a group
// share each sample.
#pragma once

#include "cpu/polyphase/pass.hpp"

namespace cisoid::cpu {

struct Groups {
  // The samples that any output of a group reads, counted from the oldest of its period.
  struct Group {
    int64_t first;
    int64_t length;
    int64_t table_offset;
  };

  static int64_t period(const Rates& rates) { return std::lcm(rates.up, filter_outputs); }

  explicit Groups(const Rates& rates)
      : period_outputs(period(rates)), period_samples(period_outputs / rates.up * rates.down) {
    const int64_t start = rates.position(0).sample;
    for (int64_t output = 0; output < period_outputs; output += filter_outputs) {
      const int64_t first = rates.position(output).sample;
      const int64_t length =
          rates.position(output + filter_outputs - 1).sample - first + rates.phase_taps;
      all.push_back({first - start, length, table_points});
      table_points += length * filter_outputs;
    }
  }

  // The samples that so many periods read.
  [[nodiscard]] int64_t span(int64_t periods) const {
    return (periods - 1) * period_samples + all.back().first + all.back().length;
  }

  // Each group's taps in the order of its samples, given tap(phase, k). For complex taps, their
  // conjugates follow.
  template <typename T, typename Tap>
  [[nodiscard]] ComplexArrays<T> table(const Rates& rates, bool is_complex, const Tap& tap) const {
    ComplexArrays<T> result(is_complex ? 2 : 1, table_points);
    for (int64_t output = 0; output < period_outputs; ++output) {
      const Group& group = all[output / filter_outputs];
      const auto [sample, phase] = rates.position(output);
      const int64_t newest = sample - rates.position(0).sample - group.first + rates.phase_taps - 1;
      for (int64_t i = 0; i < group.length; ++i) {
        const bool meets = i <= newest && newest - i < rates.phase_taps;
        const math::Complex<T> z = meets ? tap(phase, newest - i) : math::Complex<T>{};
        const int64_t at = group.table_offset + i * filter_outputs + output % filter_outputs;
        result[0].re[at] = z.re;
        if (!is_complex) continue;
        result[0].im[at] = z.im;
        result[1].im[at] = -z.im;
      }
    }
    return result;
  }

  // Filters x, of which only the samples from `begin` up to `end` are read, and count as nonzero.
  // Both x and y have a row of all the lanes for each sample.
  template <typename T>
  void filter(const FilterKernels<T>& kernels, const T* x, int64_t begin, int64_t end,
              const T* taps, T* y, int64_t outputs, bool add) const {
    const int64_t lanes = filter_vectors * kernels.lanes;
    for (int64_t start = 0;; start += period_samples) {
      for (const Group& group : all) {
        const int64_t oldest = start + group.first;
        const int64_t skipped = std::clamp<int64_t>(begin - oldest, 0, group.length);
        kernels.filter(x + (oldest + skipped) * lanes,
                       taps + group.table_offset + skipped * filter_outputs,
                       std::min(group.length, end - oldest) - skipped, y, add);
        y += filter_outputs * lanes;
        outputs -= filter_outputs;
        if (outputs <= 0) return;
      }
    }
  }

  [[nodiscard]] int64_t bytes() const { return std::ssize(all) * int64_t{sizeof(Group)}; }

  int64_t period_outputs;  // After so many, both the phases and the groups repeat.
  int64_t period_samples;
  std::vector<Group> all;  // Of one period.
  int64_t table_points = 0;
};

}  // namespace cisoid::cpu
