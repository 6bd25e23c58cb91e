// Cosines whose phase is the integral of a frequency.
#include <cmath>

#include "cisoid/waveforms.hpp"
#include "core/check.hpp"
#include "graph/run/prepared.hpp"
#include "ops/operands.hpp"
#include "signal/common/parameter.hpp"
#include "signal/waveforms/turns.hpp"

namespace cisoid {
namespace {

// The frequency is a polynomial p(t), or else p exp(rate t) or p / (1 + rate t) for a constant p.
enum class Law { polynomial, exponential, reciprocal };

struct Frequency {
  std::vector<double> p;  // The highest power first.
  Law law = Law::polynomial;
  double rate = 0;
};

Array turns_until(const Array& t, const Frequency& frequency) {
  const auto& [p, law, rate] = frequency;
  if (law == Law::exponential) return expm1(t * rate) * (p[0] / rate);
  if (law == Law::reciprocal) {
    const Array u = t * rate;
    return log1p(maximum(u, -2 - u)) * (p[0] / rate);  // log|1 + u|, on both sides of the pole.
  }
  Array turns = graph::constant(0, float64, t.shape(), t.device());
  for (std::size_t k = 0; k < p.size(); ++k) {
    turns = (turns + p[k] / static_cast<double>(p.size() - k)) * t;
  }
  return turns;
}

Array sweep(std::string_view function, const Array& t, Frequency frequency, const Operand& phi,
            bool is_analytic) {
  core::check_real(function, t);
  struct Parameters {
    Frequency frequency;
    signal::Parameter degrees;
    bool is_analytic;
  };
  const auto body = [](const Parameters& p, const Array& t) {
    const Array phase = signal::angle_of_turns(turns_until(ops::as_type(t, float64), p.frequency) +
                                               signal::in_double(p.degrees, t.device()) / 360);
    return p.is_analytic ? make_complex(cos(phase), sin(phase)) : cos(phase);
  };
  const Parameters parameters{std::move(frequency),
                              signal::broadcast_parameter(function, "phi", phi, t), is_analytic};
  return graph::prepared(body, parameters, t);
}

Frequency chirp_frequency(double f0, double t1, double f1, const ChirpOptions& options) {
  if (t1 == 0) core::fail("chirp", "t1 is 0, which is the time of f0; give the time of f1");
  const double slope = (f1 - f0) / t1;
  if (options.method == ChirpMethod::linear) return {{slope, f0}};
  if (options.method == ChirpMethod::quadratic) {
    if (options.vertex_zero) return {{slope / t1, 0, f0}};
    return {{-slope / t1, 2 * slope, f0}};
  }
  const bool is_logarithmic = options.method == ChirpMethod::logarithmic;
  if (f0 == 0 || f1 == 0 || (is_logarithmic && (f0 < 0) != (f1 < 0))) {
    core::fail("chirp", "f0 and f1 are {} and {}, but a {} sweep needs them nonzero{}", f0, f1,
               options.method.name(), is_logarithmic ? " and of one sign" : "");
  }
  const double rate = is_logarithmic ? std::log(f1 / f0) / t1 : -slope / f1;
  if (rate == 0) return {{f0}};
  return {{f0}, is_logarithmic ? Law::exponential : Law::reciprocal, rate};
}

}  // namespace

Array chirp(const Array& t, double f0, double t1, double f1, const ChirpOptions& options) {
  return sweep("chirp", t, chirp_frequency(f0, t1, f1, options), options.phi, options.complex);
}

Array sweep_poly(const Array& t, const std::vector<double>& poly, const SweepPolyOptions& options) {
  return sweep("sweep_poly", t, {poly}, options.phi, false);
}

}  // namespace cisoid
