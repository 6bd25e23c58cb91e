#include <cmath>
#include <stdexcept>

#include "cisoid/waveforms.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"
#include "signal/waveforms/turns.hpp"

namespace cisoid {
namespace {

// The natural logarithm of the factor by which an amplitude has fallen at a level in dB.
double nepers_down(std::string_view argument, double level) {
  if (!(level < 0)) core::fail("gausspulse", "{} is {}, but must be under 0 dB", argument, level);
  return -level / 20 * std::numbers::ln10;
}

// The a of the envelope exp(-a t^2), whose spectrum is exp(-(pi f)^2 / a).
double decay_of(const GausspulseOptions& options) {
  if (!(options.fc >= 0)) core::fail("gausspulse", "fc is {}, but must be 0 or more", options.fc);
  if (!(options.bw > 0)) core::fail("gausspulse", "bw is {}, but must be positive", options.bw);
  const double half_band = options.fc * options.bw / 2;
  return std::pow(std::numbers::pi * half_band, 2) / nepers_down("bwr", options.bwr);
}

}  // namespace

std::vector<Array> gausspulse(const Array& t, const GausspulseOptions& options) {
  core::check_real("gausspulse", t);
  const auto body = [](const GausspulseOptions& options, const Array& times) {
    const Array t = ops::as_type(times, float64);
    const Array envelope = exp(square(t) * -decay_of(options));
    const Array phase = signal::angle_of_turns(t * options.fc);
    std::vector<Array> parts = {envelope * cos(phase)};
    if (options.retquad) parts.push_back(envelope * sin(phase));
    if (options.retenv) parts.push_back(envelope);
    return parts;
  };
  return graph::prepared(body, options, t);
}

double gausspulse_cutoff(const GausspulseOptions& options) {
  const double decay = decay_of(options);
  return std::sqrt(nepers_down("tpr", options.tpr) / decay);
}

Array unit_impulse(const ShapeLike& shape, const UnitImpulseOptions& options) {
  constexpr std::string_view function = "unit_impulse";
  core::check_shape(function, shape);
  Shape index = options.idx.has_value() ? options.idx.value() : Shape{0};
  if (index.size() == 1) index = Shape(shape.size(), index.front());
  if (index.size() != shape.size()) {
    core::fail<std::out_of_range>(function,
                                  "idx is {}, but must be one position, or one for each of {} axes",
                                  core::format_shape(index), shape.size());
  }
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (index[axis] < -shape[axis] || index[axis] >= shape[axis]) {
      core::fail<std::out_of_range>(function, "position {} is outside axis {} of shape {}",
                                    index[axis], axis, core::format_shape(shape));
    }
    if (index[axis] < 0) index[axis] += shape[axis];
  }
  const Device device = options.device ? *options.device : default_device();
  return graph::formula([&] {
    const Array one = graph::constant(1, options.dtype, Shape(shape.size(), 1), device);
    return shape == one.shape() ? one : graph::pad_zeros(one, index, shape);
  });
}

}  // namespace cisoid
