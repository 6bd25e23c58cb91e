// The fit's normal equations need only the weighted sums of y z, z^2 and z, for z = exp(i w x).
// Turning z by half the angle of the second makes its cosine and sine orthogonal, so that each is
// fitted alone. The turn is applied to the sums, which saves a second pass over the samples.
#include "cisoid/lombscargle.hpp"

#include <exception>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "lombscargle";

void check_line(std::string_view argument, const Array& line, const Array& x, bool is_per_sample) {
  core::check_real(function, line);
  core::check_same_device(function, x, line);
  if (line.ndim() == 1 && line.size() > 0 && (!is_per_sample || line.shape() == x.shape())) return;
  core::fail(function, "{} has shape {}, but must be 1-D and {}", argument,
             core::format_shape(line.shape()), is_per_sample ? "as long as x" : "not empty");
}

// The weights, scaled to a sum of 1.
Array shares(const std::optional<Array>& weights, const Array& x) {
  if (!weights) return full_like(x, 1 / static_cast<double>(x.size()), {.dtype = float64});
  const Array given = ops::as_type(*weights, float64);
  const Array total = sum(given);
  graph::require(min(given) >= 0 && total > 0,
                 std::make_exception_ptr(std::invalid_argument(
                     "lombscargle: no weight may be negative or NaN, and one must be positive")));
  return given / total;
}

Array phasor(const Array& phase) { return make_complex(cos(phase), sin(phase)); }

// The sum over the samples of terms * exp(i w x), for each w. It plans to one reduction, so nothing
// is stored for each pair of a sample and a frequency.
Array transform(const Array& terms, const Array& x, const Array& freqs) {
  const Array phase = expand_dims(graph::stored(freqs), -1) * x;
  return sum(phasor(phase) * graph::stored(terms), {.axis = -1});
}

}  // namespace

Array lombscargle(const Array& x, const Array& y, const Array& freqs,
                  const LombScargleOptions& options) {
  check_line("x", x, x, false);
  check_line("y", y, x, true);
  check_line("freqs", freqs, x, false);
  if (options.weights) check_line("weights", *options.weights, x, true);
  core::check_shape(function, {freqs.size(), x.size()});

  return graph::formula([&] {
    const Array times = ops::as_type(x, float64);
    const Array w = ops::as_type(freqs, float64);
    const Array weights = shares(options.weights, x);
    Array values = ops::as_type(y, float64);
    if (options.precenter) values = values - mean(values);
    if (options.floating_mean) values = values - sum(weights * values);

    // The weighted means of z^2 and |z|^2, about that of z if a constant is fitted.
    Array squares = transform(weights, times, 2 * w);
    Array spread = ones_like(w);
    if (options.floating_mean) {
      const Array centre = transform(weights, times, w);
      squares = squares - square(centre);
      spread = spread - signal::squared_magnitude(centre);
    }
    const Array turn = phasor(angle(squares) / 2);
    const Array projection = transform(weights * values, times, w) * conj(turn);
    // The sine or the cosine may vanish at every sample, as the sine does for w = 0.
    constexpr double least_power = std::numeric_limits<double>::epsilon() / 2;
    const Array a = real(projection) / maximum((spread + abs(squares)) / 2, least_power);
    const Array b = imag(projection) / maximum((spread - abs(squares)) / 2, least_power);
    if (options.normalize == LombScargleScale::amplitude) return make_complex(a, b) * turn;

    const Array explained = a * real(projection) + b * imag(projection);
    return options.normalize == LombScargleScale::normalize
               ? explained / sum(weights * square(values))
               : explained * (static_cast<double>(x.size()) / 2);
  });
}

}  // namespace cisoid
