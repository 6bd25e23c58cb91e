// Which samples and outputs each piece of a stream covers, for
//
//     y[j] = sum over i of x[i] * taps[j * down + delay - i * up].
//
// A piece is filtered in a buffer of `history` earlier samples, the piece, and `slack` zeros.
// Positions are counted from the latest sample, so nothing grows with the signal's length.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/layout.hpp"

namespace cisoid::signal {

// A polyphase filter over part of the buffer, and the part of its result that is new.
struct StreamStep {
  std::int64_t first_sample = 0;
  std::int64_t samples = 0;
  std::int64_t offset = 0;
  std::int64_t computed = 0;
  std::int64_t first_output = 0;
  std::int64_t outputs = 0;
};

class StreamSchedule {
 public:
  // The signal's last output lies `tail` upsampled points or fewer past its end.
  StreamSchedule(std::int64_t up, std::int64_t down, std::int64_t taps, std::int64_t delay,
                 std::int64_t tail)
      : up_(up),
        down_(down),
        reach_((taps - 1) / up),
        tail_(tail),
        period_(std::max(up, down) <= longest_period ? up : 1),
        position_(delay) {}

  [[nodiscard]] std::int64_t slack() const { return period_ == 1 ? 0 : down_; }
  [[nodiscard]] std::int64_t history() const { return reach_ + slack(); }

  // What ending the signal takes: the zeros to feed, and how many of their outputs count.
  [[nodiscard]] std::int64_t final_zeros() const { return core::ceil_div(tail_, up_); }
  [[nodiscard]] std::int64_t final_outputs() const { return outputs_before(tail_); }

  StreamStep advance(std::int64_t samples) {
    const std::int64_t outputs = outputs_before(samples * up_);
    const std::int64_t start = position_ - phase_ * down_ + history() * up_;
    StreamStep step{.first_sample = start / up_ - reach_,
                    .offset = start % up_ + reach_ * up_,
                    .computed = core::ceil_div(phase_ + outputs, period_) * period_,
                    .first_output = phase_,
                    .outputs = outputs};
    step.samples = (step.offset + (step.computed - 1) * down_) / up_ + 1;
    position_ += outputs * down_ - samples * up_;
    phase_ = (phase_ + outputs) % period_;
    return step;
  }

 private:
  // The offset is part of a plan, and repeats every `up` outputs. Computing whole periods keeps it
  // constant, at the cost of up to two periods a piece, so it is done only where they are short.
  static constexpr std::int64_t longest_period = 2048;

  [[nodiscard]] std::int64_t outputs_before(std::int64_t position) const {
    return core::ceil_div(std::max<std::int64_t>(position - position_, 0), down_);
  }

  std::int64_t up_;
  std::int64_t down_;
  std::int64_t reach_;  // How many samples an output reads before its latest.
  std::int64_t tail_;
  std::int64_t period_;
  std::int64_t position_;   // Of the next output, in upsampled points past the samples so far.
  std::int64_t phase_ = 0;  // Of the next output, in its period.
};

}  // namespace cisoid::signal
