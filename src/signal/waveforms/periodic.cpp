// Functions of the place within a period.
#include <limits>
#include <stdexcept>

#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/waveforms.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"
#include "signal/common/parameter.hpp"
#include "signal/waveforms/turns.hpp"

namespace cisoid {
namespace {

using signal::full_turn;

enum class Outline { sawtooth, square };

// A period has two parts, of which the first takes `share` of it.
Array wave(std::string_view function, std::string_view argument, Outline outline, const Array& t,
           const Operand& share) {
  core::check_real(function, t);
  struct Parameters {
    Outline outline;
    signal::Parameter share;
    DType dtype;
  };
  const auto body = [](const Parameters& p, const Array& t) {
    const Array share = signal::in_double(p.share, t.device());
    const Array turn_point = share * full_turn;
    const Array phase = ops::as_type(t, float64) % full_turn;
    // The remainder of a tiny negative time rounds to a whole period.
    const Array is_first = phase < turn_point || share == 1;
    const Array y = p.outline == Outline::square
                        ? where(is_first, 1.0, -1.0)
                        : 2 * where(is_first, phase, full_turn - phase) /
                                  where(is_first, turn_point, full_turn - turn_point) -
                              1;
    const Array is_defined = share >= 0 && share <= 1 && !isnan(phase);
    return ops::as_type(where(is_defined, y, std::numeric_limits<double>::quiet_NaN()), p.dtype);
  };
  const Parameters parameters{outline, signal::broadcast_parameter(function, argument, share, t),
                              core::inexact_type(ops::common_type(t, share))};
  return graph::prepared(body, parameters, t);
}

}  // namespace

Array sawtooth(const Array& t, const SawtoothOptions& options) {
  return wave("sawtooth", "width", Outline::sawtooth, t, options.width);
}

Array square_wave(const Array& t, const SquareWaveOptions& options) {
  return wave("square", "duty", Outline::square, t, options.duty);
}

VectorStrength vectorstrength(const Array& events, const Operand& period) {
  static constexpr std::string_view function = "vectorstrength";
  core::check_real(function, events);
  const Shape periods = period.array() != nullptr ? period.array()->shape() : Shape();
  if (events.ndim() > 1 || periods.size() > 1) {
    core::fail(function, "events and period have shapes {} and {}, but must have one axis at most",
               core::format_shape(events.shape()), core::format_shape(periods));
  }
  struct Parameters {
    signal::Parameter period;
    DType dtype;
  };
  const auto body = [](const Parameters& p, const Array& events) {
    const Array period = signal::in_double(p.period, events.device());
    graph::require(!any(period <= 0), std::make_exception_ptr(std::invalid_argument(fmt::format(
                                          "{}: every period must be positive", function))));
    const Array phase =
        signal::angle_of_turns(ops::as_type(ravel(events), float64) / expand_dims(period, -1));
    const Array centre = mean(make_complex(cos(phase), sin(phase)), {.axis = -1});
    return std::vector{ops::as_type(abs(centre), p.dtype), ops::as_type(angle(centre), p.dtype)};
  };
  const Parameters parameters{signal::real_parameter(function, "period", period, events),
                              ops::own_type(period) == float32 ? float32 : float64};
  const std::vector<Array> results = graph::prepared(body, parameters, events);
  return {results[0], results[1]};
}

}  // namespace cisoid
