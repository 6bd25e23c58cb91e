#include "processing/zero_phase.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/iir.hpp"
#include "cisoid/reduction.hpp"

namespace cisoid::cli {
namespace {

// sosfiltfilt's default: three times the length of b and a, if the sections were multiplied out.
std::int64_t padlen_of(const Array& sos) {
  const auto second_order = [&](int column) {
    return sum(sos(Slice{}, column) != 0).item<std::int64_t>();
  };
  return 3 * (sos.shape()[0] + std::max(second_order(2), second_order(5)) + 1);
}

// How many samples to take from the file at a time, as Transform does from an input.
std::int64_t block_length(const Array& like) {
  const std::int64_t values = like.device().is_cpu() ? 1 << 18 : 1 << 22;
  return std::max<std::int64_t>(values / like[0].size(), 1);
}

}  // namespace

ZeroPhaseStream::ZeroPhaseStream(const Array& sos, DType precision)
    : sos_(sos), steady_(sosfilt_zi(sos)), precision_(precision), padlen_(padlen_of(sos)) {}

void ZeroPhaseStream::check_length(std::int64_t samples) const {
  if (samples > padlen_) return;
  fail("--zero-phase needs more than {} samples with this filter, and there are {}", padlen_,
       samples);
}

// x turned through half a circle about its first sample, so 1 2 5 comes after -3 0.
Array ZeroPhaseStream::padding_before(const Array& x) const {
  return 2 * x[0] - x[Slice{padlen_, 0, -1}];
}

IirFilter ZeroPhaseStream::run_in(const Array& padding) const {
  Shape shape = steady_.shape();
  shape.resize(padding.ndim() + 1, 1);
  const Array state = reshape(steady_, shape).to(padding.device()) * padding[0];
  IirFilter filter(sos_, {.zi = state, .dtype = precision_});
  static_cast<void>(filter.process(padding));
  return filter;
}

Array ZeroPhaseStream::process(const Array& piece) {
  const Array x = is_inexact(piece.dtype()) ? piece : astype(piece, precision_);
  const bool is_enough = forwards_ && x.shape()[0] > padlen_;
  const Array recent = last_ && !is_enough ? concatenate({*last_, x}) : x;
  last_ = recent[Slice{-padlen_ - 1}];
  if (forwards_) {
    spool_->write(samples_, forwards_->process(x));
  } else if (recent.shape()[0] > padlen_) {
    forwards_ = run_in(padding_before(recent));
    spool_ = std::make_unique<Spool>(x);
    spool_->write(0, forwards_->process(recent));
  }
  samples_ += x.shape()[0];
  return x[Slice{0, 0}];
}

void ZeroPhaseStream::run_backwards() {
  const Array padding = flip(padding_before(flip(*last_, 0)), 0);
  IirFilter backwards = run_in(flip(forwards_->process(padding), 0));
  const std::int64_t block = block_length(*last_);
  for (std::int64_t end = samples_; end > 0; end -= block) {
    const std::int64_t first = std::max<std::int64_t>(end - block, 0);
    spool_->write(first, flip(backwards.process(flip(spool_->read(first, end), 0)), 0));
  }
}

Array ZeroPhaseStream::flush() {
  check_length(samples_);
  if (given_out_ == samples_) return {};
  if (given_out_ == 0) run_backwards();
  const std::int64_t first = given_out_;
  given_out_ = std::min(first + block_length(*last_), samples_);
  return spool_->read(first, given_out_);
}

}  // namespace cisoid::cli
