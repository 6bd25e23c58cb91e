#include "cisoid/signal_stream.hpp"

#include <utility>

#include "cisoid/creation.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "signal/streams/state.hpp"

namespace cisoid {
namespace detail {

StreamState::StreamState(std::string_view name, int axis) : name_(name), axis_(axis) {
  check_eager();
}

void StreamState::check_eager() const {
  if (graph::is_tracing()) {
    core::fail<TraceError>(name_, "a stream keeps samples, so a fused function cannot use one");
  }
}

Array StreamState::no_outputs() const { return zeros_like(*no_outputs_); }

Array StreamState::process(const Array& x) {
  check_eager();
  const int time = core::check_axis(name_, x, axis_);
  const DType dtype = output_type(x);
  Shape channels = x.shape();
  const bool is_empty = std::exchange(channels[time], 0) == 0;

  if (!has_begun_) {
    channels_ = channels;
    no_outputs_ = empty(output_shape(channels, time), {dtype, x.device()});
  } else if (channels != channels_) {
    core::fail(name_, "a piece of shape {} cannot follow {} along axis {}; reset for a new signal",
               core::format_shape(x.shape()), core::format_shape(channels_), axis_);
  }
  if (is_empty) return no_outputs();
  if (x.device() != no_outputs_->device()) {
    core::fail(name_, "a piece on {} cannot follow those on {}; move it with to()",
               cisoid::name(x.device()), cisoid::name(no_outputs_->device()));
  }
  if (dtype != no_outputs_->dtype()) {
    core::fail<DTypeError>(name_,
                           "a {} piece would give {}, but those before it gave {}; convert it "
                           "with astype",
                           cisoid::name(x.dtype()), cisoid::name(dtype),
                           cisoid::name(no_outputs_->dtype()));
  }
  if (!std::exchange(has_begun_, true)) begin(x);
  return advance(x);
}

Array StreamState::flush() {
  check_eager();
  if (!no_outputs_) return {};
  return has_begun_ ? finish() : no_outputs();
}

}  // namespace detail

SignalStream::SignalStream(std::shared_ptr<const detail::StreamState> start)
    : start_(std::move(start)), state_(start_) {}

Array SignalStream::process(const Array& x) {
  std::shared_ptr<detail::StreamState> next = state_->clone();
  const Array y = next->process(x);
  state_ = std::move(next);
  return y;
}

Array SignalStream::flush() {
  const Array y = state_->clone()->flush();
  reset();
  return y;
}

void SignalStream::reset() { state_ = start_; }

}  // namespace cisoid
