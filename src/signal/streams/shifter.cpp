// Phases are fractions of a turn in 128-bit fixed point, where wrapping round is exact. The step is
// within 2^-128 of a turn, so even sample 2^63 is within 2^-65 of its phase.
#include <cmath>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/signal_stream.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "platform/wide.hpp"
#include "signal/common/operands.hpp"
#include "signal/streams/state.hpp"

namespace cisoid {
namespace {

using Turns = platform::UInt128;

// The fraction of shift / fs by long division, in which no step rounds.
Turns turns_per_sample(double shift, std::optional<double> rate) {
  if (!std::isfinite(shift)) core::fail("FrequencyShifter", "shift is {}, not finite", shift);
  if (!rate && std::abs(shift) > 1) {
    core::fail("FrequencyShifter",
               "shift is {}, but with no fs it is a part of Nyquist, from -1 to 1; give fs, the "
               "sample rate",
               shift);
  }
  const double fs = rate.value_or(2);
  design::check_positive("FrequencyShifter", "fs", fs);
  double rest = std::fmod(std::abs(shift), fs);
  Turns step = 0;
  for (int bit = 0; bit < 128; ++bit) {
    const bool is_set = 2 * rest >= fs;
    rest = is_set ? rest - (fs - rest) : 2 * rest;
    step = step << 1 | (is_set ? 1 : 0);
  }
  return shift < 0 ? -step : step;
}

// As a signed number, so that a phase lies within half a turn of 0.
std::int64_t upper_half(Turns turns) { return static_cast<std::int64_t>(turns >> 64); }

class Shifting final : public detail::StreamState {
 public:
  Shifting(double shift, const FrequencyShifterOptions& options)
      : StreamState("FrequencyShifter", options.axis),
        step_(turns_per_sample(shift, options.fs)),
        phase_(step_ * static_cast<Turns>(options.start)) {}

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Shifting>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override {
    return core::complex_type(x.dtype());
  }

  Array advance(const Array& x) override {
    const std::int64_t n = x.shape()[axis()];
    const Array y = graph::formula([&] {
      const Array carrier = tone(n, core::real_type(output_type(x)), x.device());
      return signal::at_precision(x, carrier.dtype()) * ops::along(carrier, axis(), x.ndim());
    });
    phase_ += step_ * static_cast<Turns>(n);
    return y;
  }

  [[nodiscard]] Array tone(std::int64_t n, DType precision, Device device) const {
    constexpr double radians_per_unit = 2 * std::numbers::pi * 0x1p-64;
    const double lower_half = static_cast<double>(static_cast<std::uint64_t>(step_)) * 0x1p-64;
    const Array k = arange(n, {.device = device});
    Array units = astype(k * upper_half(step_) + upper_half(phase_), precision);
    // In single precision the step's lower half is lost in rounding, for any piece that fits.
    if (precision == float64) units = units + k * lower_half;
    const Array angle = units * radians_per_unit;
    return make_complex(cos(angle), sin(angle));
  }

  Turns step_;
  Turns phase_;  // Of the next sample.
};

}  // namespace

FrequencyShifter::FrequencyShifter(double shift, const FrequencyShifterOptions& options)
    : SignalStream(std::make_shared<Shifting>(shift, options)) {}

}  // namespace cisoid
