// Responses are summed in double precision whatever the coefficients' type, because a denominator
// nearly cancels close to its poles.
#include <algorithm>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/run/prepared.hpp"
#include "ops/axes.hpp"

namespace cisoid {
namespace {

Array at_least_1d(const Array& x) { return x.ndim() == 0 ? expand_dims(x, 0) : x; }

Shape trailing_shape(const Array& coefficients) {
  return {coefficients.shape().begin() + 1, coefficients.shape().end()};
}

Array check_coefficients(std::string_view argument, const Array& coefficients) {
  const Array checked = at_least_1d(coefficients);
  if (checked.shape()[0] == 0)
    core::fail("freqz", "{} is empty; give at least one coefficient", argument);
  return checked;
}

// The first `count` bins of a transform of length `period`, on the last axis, of coefficients that
// are on the last axis too.
Array polynomial_on_grid(Array rows, std::int64_t count, std::int64_t period) {
  const std::int64_t length = rows.shape().back();
  if (length > period) {
    // On the grid z^period is 1, so coefficients that are a period apart add up.
    const std::int64_t turns = core::ceil_div(length, period);
    std::vector<PadWidth> padding(rows.ndim(), {0, 0});
    padding.back().after = turns * period - length;
    Shape folded = rows.shape();
    folded.at(rows.ndim() - 1) = turns;
    folded.push_back(period);
    rows = sum(reshape(pad(rows, padding), folded), {.axis = -2});
  }
  const bool half_is_enough = !is_complex(rows.dtype()) && count <= period / 2 + 1;
  return slice(half_is_enough ? rfft(rows, {.n = period}) : fft(rows, {.n = period}), {0, count});
}

Array phasor(const Array& phase) { return make_complex(cos(phase), -sin(phase)); }

// The sum of c[k] exp(-i omega k), for coefficients on the last axis. It plans to one reduction, so
// the terms are never stored. Each term is a few coefficients by Horner's rule, which is quicker
// than a phasor for each but would drift if it went on.
Array polynomial_at(const Array& rows, const Array& omega) {
  const std::int64_t run = std::min<std::int64_t>(rows.shape().back(), 8);
  const std::int64_t length = core::ceil_div(rows.shape().back(), run) * run;
  const Array padded = ops::extend(rows, rows.ndim() - 1, length);
  const Array column = expand_dims(omega, -1);
  const Array delay = phasor(column);
  Array runs = slice(padded, {run - 1, {}, run}, -1);
  for (std::int64_t i = run - 1; i-- > 0;) runs = runs * delay + slice(padded, {i, {}, run}, -1);

  const Array k = arange(0, length, run, {.dtype = float64, .device = rows.device()});
  // The leading 24 bits of omega times k are exact, so the phase does not drift along a long
  // filter.
  const Array leading = astype(astype(column, float32), float64);
  return sum(runs * phasor(leading * k) * phasor((column - leading) * k), {.axis = -1});
}

}  // namespace

FrequencyResponse freqz(const Array& b, const FreqzOptions& options) {
  design::check_positive("freqz", "fs", options.fs);
  const Array numerator = check_coefficients("b", b);
  std::optional<Array> denominator;
  if (options.a) {
    core::check_same_device("freqz", b, *options.a);
    denominator = check_coefficients("a", *options.a);
  }

  const Array* given = std::get_if<Array>(&options.worN);
  const std::int64_t count = given != nullptr ? 0 : std::get<std::int64_t>(options.worN);
  if (given != nullptr) {
    core::check_real("freqz", *given);
    core::check_same_device("freqz", b, *given);
  } else if (count != 0) {
    core::check_length("freqz", "worN", count);
  }
  Shape shape = given != nullptr ? at_least_1d(*given).shape() : Shape{count};
  shape = core::check_broadcast("freqz", trailing_shape(numerator), shape);
  if (denominator) shape = core::check_broadcast("freqz", trailing_shape(*denominator), shape);

  // A count of frequencies are the first points of a grid that divides the circle into `period`.
  const std::int64_t period = std::max<std::int64_t>(
      options.whole ? count : 2 * (options.include_nyquist ? count - 1 : count), 1);
  const bool single =
      core::is_single(b.dtype()) && (!denominator || core::is_single(denominator->dtype()));

  std::vector<Array> operands = {numerator};
  if (denominator) operands.push_back(*denominator);
  if (given != nullptr) operands.push_back(at_least_1d(*given));
  const core::Key key(std::string_view("freqz"), count, period, options.fs, given != nullptr);
  const std::vector<Array> results = graph::run_prepared(key, operands, [&](graph::Inputs inputs) {
    const Array w = given != nullptr ? astype(inputs.back(), float64)
                                     : arange(count, {.dtype = float64, .device = b.device()}) /
                                           period * options.fs;
    const auto polynomial = [&](const Array& coefficients) {
      const Array rows = astype(moveaxis(coefficients, 0, -1),
                                is_complex(coefficients.dtype()) ? complex128 : float64);
      if (count > 0 && rows.ndim() == 1) return polynomial_on_grid(rows, count, period);
      if (count > 0 && coefficients.shape().back() == 1) {
        return polynomial_on_grid(squeeze(rows, -2), count, period);
      }
      return polynomial_at(rows, w * (2 * std::numbers::pi / options.fs));
    };
    const Array h =
        denominator ? polynomial(inputs[0]) / polynomial(inputs[1]) : polynomial(inputs[0]);
    return std::vector<Array>{w, astype(h, single ? complex64 : complex128)};
  });
  return {results[0], results[1]};
}

}  // namespace cisoid
