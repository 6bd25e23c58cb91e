// The streams that remember samples: each is a whole-array formula over a buffer.
#include <numbers>
#include <numeric>
#include <utility>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/signal_stream.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/convolve.hpp"
#include "signal/resampling/polyphase.hpp"
#include "signal/resampling/resampling_filter.hpp"
#include "signal/streams/schedule.hpp"
#include "signal/streams/state.hpp"

namespace cisoid {
namespace {

using detail::StreamState;
using signal::StreamSchedule;
using signal::StreamStep;

class Buffered : public StreamState {
 protected:
  Buffered(std::string_view name, int axis, const Array& taps, const StreamSchedule& schedule)
      : StreamState(name, axis), taps_(copy(taps)), schedule_(schedule) {
    signal::check_taps(name, taps, taps);
  }

  [[nodiscard]] const Array& taps() const { return taps_; }

  // The outputs whose sums lie wholly inside x.
  [[nodiscard]] Array convolve_valid(const Array& x) const {
    const std::int64_t reach = taps_.size() - 1;
    // About as far as `convolve` is direct on a long signal. The piece must have no say.
    constexpr std::int64_t most_direct_taps = 512;
    const bool is_real = !is_complex(x.dtype()) && !is_complex(taps_.dtype());
    return signal::convolve_spans(
        name(), x, ops::along(taps_, axis(), x.ndim()),
        {{axis(), reach, x.shape()[axis()] - reach}},
        is_real && taps_.size() <= most_direct_taps ? Method::direct : Method::automatic);
  }

 private:
  // The step's computed outputs, from its samples. It runs inside a formula.
  [[nodiscard]] virtual Array filter(const Array& x, const StreamStep& step) const = 0;

  void begin(const Array& x) override {
    signal::check_taps(name(), x, taps_);
    const DType dtype = no_outputs().dtype();
    taps_ = signal::at_precision(taps_.to(x.device()), dtype);
    history_ = signal::at_precision(slice(x, {0, 0}, axis()), dtype);
    history_ = silence(schedule_.history());
  }

  Array advance(const Array& x) override {
    const std::int64_t n = x.shape()[axis()];
    const Array buffer = graph::formula([&] {
      return concatenate(
          {history_, signal::at_precision(x, history_.dtype()), silence(schedule_.slack())},
          {axis()});
    });
    history_ = copy(slice(buffer, {n, n + schedule_.history()}, axis()));
    const StreamStep step = schedule_.advance(n);
    if (step.outputs == 0) return no_outputs();

    // Sliced outside the formula, so that where they start is an address and no part of the plan.
    const Array samples =
        slice(buffer, {step.first_sample, step.first_sample + step.samples}, axis());
    const Array y = graph::formula([&] { return filter(samples, step); });
    return slice(y, {step.first_output, step.first_output + step.outputs}, axis());
  }

  Array finish() override {
    const std::int64_t outputs = schedule_.final_outputs();
    if (outputs == 0) return no_outputs();
    return slice(advance(silence(schedule_.final_zeros())), {0, outputs}, axis());
  }

  [[nodiscard]] Array silence(std::int64_t samples) const {
    Shape shape = history_.shape();
    shape[axis()] = samples;
    return zeros(shape, {history_.dtype(), history_.device()});
  }

  Array taps_;  // From the first piece on, at its precision and on its device.
  StreamSchedule schedule_;
  Array history_;
};

StreamSchedule schedule_of(Mode mode, std::int64_t taps) {
  const std::int64_t reach = taps - 1;
  if (mode == Mode::same) return {1, 1, taps, reach / 2, reach / 2};
  return {1, 1, taps, mode == Mode::valid ? reach : 0, mode == Mode::full ? reach : 0};
}

class Filtering final : public Buffered {
 public:
  Filtering(const Array& taps, const FirFilterOptions& options)
      : Buffered("FirFilter", options.axis, taps, schedule_of(options.mode, taps.size())),
        taps_type_(taps.dtype()) {}

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Filtering>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override {
    return signal::filter_type(x.dtype(), taps_type_);
  }

  [[nodiscard]] Array filter(const Array& x, const StreamStep& /*step*/) const override {
    return convolve_valid(x);
  }

  DType taps_type_;
};

class Transforming final : public Buffered {
 public:
  Transforming(const Array& taps, int axis)
      : Buffered("FirHilbert", axis, taps, schedule_of(Mode::same, taps.size())) {}

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Transforming>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override {
    core::check_real(name(), x);
    return core::complex_type(x.dtype());
  }

  [[nodiscard]] Array filter(const Array& x, const StreamStep& /*step*/) const override {
    const std::int64_t delay = taps().size() / 2;
    return make_complex(slice(x, {delay, -delay}, axis()), convolve_valid(x));
  }
};

Array hilbert_taps(std::int64_t numtaps, const Window& window) {
  design::check_length("FirHilbert", "numtaps", numtaps, 3);
  if (numtaps % 2 == 0) {
    core::fail("FirHilbert", "numtaps is {}, but must be odd for a delay of whole samples",
               numtaps);
  }
  std::vector<double> taps = design::window_values("FirHilbert", window, numtaps, true);
  for (std::int64_t n = 0; n < numtaps; ++n) {
    const std::int64_t k = n - numtaps / 2;
    taps[n] *= k % 2 == 0 ? 0 : 2 / (std::numbers::pi * static_cast<double>(k));
  }
  return array(taps, {.device = Device::cpu()});
}

class Resampling final : public Buffered {
 public:
  // The rates are in lowest terms. Designed taps have a gain of `up`, and given ones of 1.
  Resampling(std::int64_t up, std::int64_t down, int axis, const Array& taps, bool is_designed)
      : Buffered("Resampler", axis, taps,
                 {up, down, taps.size(), (taps.size() - 1) / 2, (taps.size() - 1) / 2}),
        up_(up),
        down_(down),
        given_type_(is_designed ? std::nullopt : std::optional(taps.dtype())) {}

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Resampling>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override {
    // Refuses a piece whose positions would overflow.
    signal::resampled_length(name(), x.size() + taps().size(), up_, down_);
    return given_type_ ? signal::filter_type(x.dtype(), *given_type_)
                       : core::inexact_type(x.dtype());
  }

  [[nodiscard]] Array filter(const Array& x, const StreamStep& step) const override {
    const Array y = signal::polyphase_filter(name(), x, taps(), axis(),
                                             {up_, down_, step.offset, step.computed});
    return given_type_ && up_ != 1 ? y * up_ : y;
  }

  std::int64_t up_;
  std::int64_t down_;
  std::optional<DType> given_type_;
};

// What resample_poly does when up equals down.
class Copying final : public StreamState {
 public:
  explicit Copying(int axis) : StreamState("Resampler", axis) {}

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Copying>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override { return x.dtype(); }
  Array advance(const Array& x) override { return copy(x); }
};

std::shared_ptr<const StreamState> resampling(std::int64_t up, std::int64_t down,
                                              const ResamplerOptions& options) {
  signal::check_rates("Resampler", up, down);
  const Array* given = std::get_if<Array>(&options.window);
  if (given != nullptr) signal::check_taps("Resampler", *given, *given);
  if (up == down) return std::make_shared<Copying>(options.axis);

  const std::int64_t divisor = std::gcd(up, down);
  up /= divisor;
  down /= divisor;
  signal::resampled_length("Resampler", 2, down, 1);  // Positions reach a period past a piece.
  const Array taps = given != nullptr
                         ? *given
                         : signal::resampling_taps("Resampler", float64, Device::cpu(), up, down,
                                                   std::get<Window>(options.window));
  return std::make_shared<Resampling>(up, down, options.axis, taps, given == nullptr);
}

}  // namespace

FirFilter::FirFilter(const Array& taps, const FirFilterOptions& options)
    : SignalStream(std::make_shared<Filtering>(taps, options)) {}

Resampler::Resampler(Count up, Count down, const ResamplerOptions& options)
    : SignalStream(resampling(up, down, options)) {}

FirHilbert::FirHilbert(Count numtaps, const FirHilbertOptions& options)
    : SignalStream(
          std::make_shared<Transforming>(hilbert_taps(numtaps, options.window), options.axis)) {}

}  // namespace cisoid
