#pragma once

#include <cstdint>
#include <numeric>
#include <optional>

#include "cisoid/manipulation.hpp"
#include "cisoid/signal_stream.hpp"

namespace cisoid::cli {

// Of two sample rates.
struct Ratio {
  std::int64_t up = 1;
  std::int64_t down = 1;

  [[nodiscard]] Ratio in_lowest_terms() const {
    return {up / std::gcd(up, down), down / std::gcd(up, down)};
  }
  [[nodiscard]] std::int64_t outputs_for(std::int64_t samples) const {
    return samples / down * up + (samples % down * up + down - 1) / down;
  }
};

// A filter's stream whose signal goes on past each end as its reflection, so 1 2 5 as 2 1 2. With
// zeros there, any offset would be a step, and the filter would ring.
class ReflectedStream {
 public:
  // The filter has its delay removed, and changes the rate by `ratio`.
  ReflectedStream(const SignalStream& filter, std::int64_t numtaps, Ratio ratio, int axis);

  // As SignalStream's, but for one signal only.
  Array process(const Array& x);
  Array flush();

 private:
  [[nodiscard]] std::int64_t length(const Array& x) const { return x.shape()[axis_]; }
  [[nodiscard]] Array padded(const Array& x, std::int64_t before, std::int64_t after,
                             PadMode mode) const;
  [[nodiscard]] Array with_lead(const Array& x) const;
  Array filtered(const Array& x);

  SignalStream filter_;
  Ratio ratio_;
  int axis_;
  std::int64_t reach_;  // How many samples the filter reads past an end.
  std::int64_t lead_;  // That, in whole periods of the ratio, so that the outputs keep their times.
  std::int64_t outputs_;       // So far. Those of the lead count below zero, and are dropped.
  std::int64_t samples_ = 0;   // So far.
  std::optional<Array> last_;  // Up to reach + 1 of them. The filter starts once there are so many.
};

}  // namespace cisoid::cli
