#include "processing/reflection.hpp"

#include <algorithm>
#include <vector>

namespace cisoid::cli {

ReflectedStream::ReflectedStream(const SignalStream& filter, std::int64_t numtaps, Ratio ratio,
                                 int axis)
    : filter_(filter),
      ratio_(ratio.in_lowest_terms()),
      axis_(axis),
      reach_(numtaps / 2 / ratio_.up + 1),
      lead_((reach_ + ratio_.down - 1) / ratio_.down * ratio_.down),
      outputs_(-ratio_.outputs_for(lead_)) {}

Array ReflectedStream::process(const Array& x) {
  const bool has_started = samples_ > reach_;
  samples_ += length(x);
  const bool is_enough = has_started && length(x) > reach_;
  const Array recent = last_ && !is_enough ? concatenate({*last_, x}, {axis_}) : x;
  last_ = slice(recent, {-reach_ - 1}, axis_);
  if (has_started) return filtered(x);
  return filtered(samples_ > reach_ ? with_lead(recent) : slice(x, {0, 0}, axis_));
}

Array ReflectedStream::flush() {
  if (samples_ == 0) return {};
  const std::int64_t left = ratio_.outputs_for(samples_) - std::max<std::int64_t>(outputs_, 0);
  const Array tail = slice(padded(*last_, 0, reach_, PadMode::reflect), {-reach_}, axis_);
  const Array rest = samples_ > reach_ ? tail : concatenate({with_lead(*last_), tail}, {axis_});
  samples_ = 0;
  return slice(filtered(rest), {0, left}, axis_);
}

Array ReflectedStream::padded(const Array& x, std::int64_t before, std::int64_t after,
                              PadMode mode) const {
  std::vector<PadWidth> widths(x.ndim(), {0, 0});
  widths[axis_] = {before, after};
  return pad(x, widths, {mode});
}

Array ReflectedStream::with_lead(const Array& x) const {
  return padded(padded(x, reach_, 0, PadMode::reflect), lead_ - reach_, 0, PadMode::constant);
}

Array ReflectedStream::filtered(const Array& x) {
  const Array y = filter_.process(x);
  const std::int64_t early = std::max<std::int64_t>(-outputs_, 0);
  outputs_ += length(y);
  return slice(y, {early}, axis_);
}

}  // namespace cisoid::cli
