#pragma once

#include <memory>

#include "cisoid/signal_stream.hpp"
#include "io/spool.hpp"

namespace cisoid::cli {

// sosfiltfilt along the first axis, in memory that does not grow with the signal.
//
// The backward pass starts from the last sample, and a pole may be too near the circle for any
// amount of look-ahead to stand in for that. So the forward pass goes to a temporary file, the
// backward pass rewrites it from its end, and only then are there results.
class ZeroPhaseStream {
 public:
  // The work is in the precision of float32 or float64.
  ZeroPhaseStream(const Array& sos, DType precision);

  // How many samples are added at each end.
  [[nodiscard]] std::int64_t padlen() const { return padlen_; }
  // Throws if so many samples are too few to pad.
  void check_length(std::int64_t samples) const;

  // Gives no samples.
  Array process(const Array& x);
  // Gives the result, a piece for each call, and then Array().
  Array flush();

 private:
  // A filter that has come through the padding, from the steady state of its first sample.
  [[nodiscard]] IirFilter run_in(const Array& padding) const;
  [[nodiscard]] Array padding_before(const Array& x) const;
  void run_backwards();

  Array sos_;
  Array steady_;  // The state for an input of 1.
  DType precision_;
  std::int64_t padlen_;
  std::int64_t samples_ = 0;
  std::int64_t given_out_ = 0;
  std::optional<Array> last_;  // Up to padlen + 1. The filter starts once there are so many.
  std::optional<IirFilter> forwards_;
  std::unique_ptr<Spool> spool_;
};

}  // namespace cisoid::cli
