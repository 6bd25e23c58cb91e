#include "cisoid/czt.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "platform/wide.hpp"
#include "signal/common/operands.hpp"

namespace cisoid {
namespace {

using platform::Extended;

// Off the unit circle, Bluestein's chirp grows or decays, and its rounding errors grow by as much.
// Past this logarithm of that factor, the sums are taken term by term.
constexpr double most_chirp_growth = 3;

// A complex number, kept so that its high powers do not drift. Its angle is (whole + part) / 2^64
// turns, so the wrap of an integer product takes off whole turns exactly.
class Rotor {
 public:
  Rotor(Extended log_radius, Extended turns) : log_radius_(static_cast<double>(log_radius)) {
    const Extended units = std::ldexp(turns - std::floor(turns + 0.5), 64);
    whole_ = static_cast<std::int64_t>(units);
    part_ = static_cast<double>(units - std::trunc(units));
  }

  // z^exponent.
  static Rotor power_of(std::complex<double> z, Extended exponent) {
    const std::complex<Extended> logarithm = exponent * std::log(std::complex<Extended>(z));
    return {logarithm.real(), logarithm.imag() / (2 * std::numbers::pi_v<Extended>)};
  }

  [[nodiscard]] double log_radius() const { return log_radius_; }
  [[nodiscard]] std::string key() const { return core::Key(log_radius_, whole_, part_).bytes(); }

  // To the power j * k, for int64 arrays.
  [[nodiscard]] Array raised(const Array& j, const Operand& k) const {
    const Array exponent = multiply(astype(j, float64), k);
    const Array phase = (astype(multiply(j, k) * whole_, float64) + exponent * part_) *
                        std::ldexp(2 * std::numbers::pi, -64);
    const Array phasor = make_complex(cos(phase), sin(phase));
    return log_radius_ == 0 ? phasor : phasor * exp(exponent * log_radius_);
  }

 private:
  double log_radius_;
  std::int64_t whole_;
  double part_;
};

// The sums of x[j] * start^j * root^(2 j k), for k < m. So start is 1 / a, and root^2 is w.
struct Contour {
  std::int64_t m;
  Rotor start;
  Rotor root;
};

// 2 j k = j^2 + k^2 - (k - j)^2 makes the sums a convolution with a chirp.
Array by_convolution(const Array& rows, const Contour& contour) {
  const std::int64_t m = contour.m;
  const std::int64_t n = rows.shape().back();
  const std::int64_t length = next_fast_len(n + m - 1, {.real = true});
  const auto table = [&](std::string_view name, std::int64_t size, const auto& formula) {
    const core::Key key(name, n, m, contour.start.key(), contour.root.key());
    return graph::cached_table(key, complex128, rows.device(), [&] {
      return graph::formula([&] { return formula(arange(size, {int64, rows.device()})); });
    });
  };
  const Array before = table("czt before", n, [&](const Array& j) {
    return contour.start.raised(j, 1) * contour.root.raised(j, j);
  });
  const Array filter = table("czt filter", length, [&](const Array& k) {
    const Array lag = where(k < m, k, length - k);
    return fft(where(k < m || lag < n, contour.root.raised(lag, -lag), 0), {.norm = Norm::forward});
  });
  const Array after =
      table("czt after", m, [&](const Array& k) { return contour.root.raised(k, k); });
  const Array sums = ifft(fft(rows * before, {.n = length}) * filter, {.norm = Norm::forward});
  return slice(sums, {0, m}) * after;
}

// It plans to one reduction, so the terms are never stored. A zero sample adds nothing, even where
// its factor overflows.
Array term_by_term(const Array& rows, const Contour& contour) {
  const Array j = arange(rows.shape().back(), {int64, rows.device()});
  const Array k = expand_dims(arange(contour.m, {int64, rows.device()}), -1);
  const Array samples = expand_dims(rows, -2);
  const Array terms = samples * contour.start.raised(j, 1) * contour.root.raised(j, 2 * k);
  return sum(where(samples == 0, 0, terms), {.axis = -1});
}

Array along_contour(const Array& rows, const Contour& contour) {
  const auto longest = static_cast<double>(std::max(rows.shape().back(), contour.m) - 1);
  return std::abs(contour.root.log_radius()) * longest * longest > most_chirp_growth
             ? term_by_term(rows, contour)
             : by_convolution(rows, contour);
}

// At m points round a whole circle w^m is 1, so samples that are m apart add up.
Array round_a_circle(Array rows, std::int64_t m, std::complex<double> a) {
  const std::int64_t n = rows.shape().back();
  if (a != 1.0) rows = rows * Rotor::power_of(a, -1).raised(arange(n, {int64, rows.device()}), 1);
  if (n > m) {
    Shape folded = rows.shape();
    folded.back() = core::ceil_div(n, m);
    const Array padded = ops::extend(rows, rows.ndim() - 1, folded.back() * m);
    folded.push_back(m);
    rows = sum(reshape(padded, folded), {.axis = -2});
  }
  return fft(rows, {.n = m});
}

// Checks x and m, and runs transform(rows, m) on the axis in double precision.
Array transform_rows(std::string_view function, const Array& x, std::optional<std::int64_t> points,
                     int given_axis,
                     const std::function<Array(const Array&, std::int64_t)>& transform) {
  const int axis = core::check_axis(function, x, given_axis);
  Shape shape = x.shape();
  const std::int64_t n = core::check_length(function, "the length of x", shape[axis]);
  shape[axis] = core::check_length(function, "m", points.value_or(n));
  core::check_shape(function, shape);
  return graph::formula([&] {
    const Array rows = signal::at_precision(moveaxis(x, axis, -1), float64);
    return moveaxis(transform(rows, shape[axis]), -1, axis);
  });
}

void check_point(std::string_view argument, std::complex<double> z) {
  if (z == 0.0 || !std::isfinite(z.real()) || !std::isfinite(z.imag())) {
    core::fail("czt", "{} is {}{:+}i, but must be finite and not 0", argument, z.real(), z.imag());
  }
}

}  // namespace

Array czt(const Array& x, const CztOptions& options) {
  check_point("a", options.a);
  if (options.w) check_point("w", *options.w);
  return transform_rows("czt", x, options.m, options.axis, [&](const Array& rows, std::int64_t m) {
    if (!options.w) return round_a_circle(rows, m, options.a);
    return along_contour(rows,
                         {m, Rotor::power_of(options.a, -1), Rotor::power_of(*options.w, 0.5)});
  });
}

Array zoom_fft(const Array& x, const OptionalList<double>& fn, const ZoomFftOptions& options) {
  constexpr std::string_view function = "zoom_fft";
  design::check_positive(function, "fs", options.fs);
  const std::size_t edges = fn.has_value() ? fn.value().size() : 0;
  if (edges != 1 && edges != 2) {
    core::fail(function, "fn has {} frequencies, but must be a band's end, or its start and end",
               edges);
  }
  for (const double edge : fn.value()) {
    if (!std::isfinite(edge)) core::fail(function, "fn holds {}, but must be finite", edge);
  }
  const Extended first = edges == 2 ? fn.value().front() : 0;
  const Extended width = fn.value().back() - first;
  const auto transform = [&](const Array& rows, std::int64_t m) {
    const std::int64_t steps = options.endpoint && m > 1 ? m - 1 : m;
    return along_contour(rows, {m, {0, -first / options.fs}, {0, -width / options.fs / 2 / steps}});
  };
  return transform_rows(function, x, options.m, options.axis, transform);
}

}  // namespace cisoid
