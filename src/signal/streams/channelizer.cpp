#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/signal_stream.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/formula.hpp"
#include "signal/common/operands.hpp"
#include "signal/resampling/filter_bank.hpp"
#include "signal/resampling/polyphase.hpp"
#include "signal/streams/state.hpp"

namespace cisoid {
namespace {

class Channelizing final : public detail::StreamState {
 public:
  Channelizing(const Array& h, std::int64_t channels, const ChannelizerOptions& options)
      : StreamState("Channelizer", options.axis),
        bank_(signal::check_filter_bank(name(), h, channels, options.down)),
        taps_(copy(h)) {}

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Channelizing>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override {
    return core::complex_type(signal::filter_type(x.dtype(), taps_.dtype()));
  }

  [[nodiscard]] Shape output_shape(Shape channels, int axis) const override {
    return signal::channelized_shape(bank_, std::move(channels), axis, 0);
  }

  void begin(const Array& x) override {
    signal::check_taps(name(), x, taps_);
    taps_ = taps_.to(x.device());
    Shape shape = x.shape();
    shape[axis()] = bank_.frame - bank_.down;
    kept_ = zeros(shape, {core::real_type(output_type(x)), x.device()});
  }

  Array advance(const Array& x) override {
    const Array samples = graph::formula(
        [&] { return concatenate({kept_, signal::at_precision(x, output_type(x))}, {axis()}); });
    const std::int64_t outputs = (samples.shape()[axis()] - bank_.frame + bank_.down) / bank_.down;
    kept_ = copy(slice(samples, {outputs * bank_.down}, axis()));
    if (outputs == 0) return no_outputs();
    if (samples.size() == 0) {
      return zeros(signal::channelized_shape(bank_, x.shape(), axis(), outputs),
                   {output_type(x), x.device()});
    }
    const Array y = signal::channelize_frames(bank_, samples, taps_, axis(), next_);
    next_ = (next_ + outputs) % bank_.channels;
    return y;
  }

  signal::FilterBank bank_;
  Array taps_;
  Array kept_;             // From the start of the next output's frame.
  std::int64_t next_ = 0;  // That output's number, modulo the channels.
};

}  // namespace

Channelizer::Channelizer(const Array& h, Count n_chans, const ChannelizerOptions& options)
    : SignalStream(std::make_shared<Channelizing>(h, n_chans, options)) {}

}  // namespace cisoid
