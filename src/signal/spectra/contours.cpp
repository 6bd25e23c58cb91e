#include "cisoid/contours.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/czt.hpp"
#include "cisoid/elementwise.hpp"
#include "core/check.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid {
namespace {

constexpr double turn = 2 * std::numbers::pi;

void check_contour(std::string_view function, const ContourOptions& contour) {
  if (contour.m) core::check_length(function, "m", *contour.m);
  for (const auto& [argument, z] : {std::pair("w", contour.w.value_or(1)), {"a", contour.a}}) {
    if (z != 0.0 && std::isfinite(z.real()) && std::isfinite(z.imag())) continue;
    core::fail(function, "{} is {}{:+}i, but must be finite and not 0", argument, z.real(),
               z.imag());
  }
}

void check_samples(std::string_view function, const Array& x, int axis, std::int64_t n) {
  const std::int64_t given = x.shape()[core::check_axis(function, x, axis)];
  if (given == n) return;
  core::fail(function, "x has {} samples on axis {}, but the transform was made for {}", given,
             axis, n);
}

}  // namespace

Array czt_points(Count m, const CztPointsOptions& options) {
  check_contour("czt_points", {m, options.w, options.a});
  return graph::formula([&] {
    const Array k = arange(std::int64_t{m}, {float64, options.device});
    const Array phase =
        options.w ? k * -std::arg(*options.w) : k * turn * (1 / static_cast<double>(m));
    const Array ray = make_complex(cos(phase), sin(phase)) * options.a;
    return options.w ? ray * power(std::abs(*options.w), -k) : ray;
  });
}

CZT::CZT(Count n, const ContourOptions& options)
    : n_(core::check_length("CZT", "n", n)), options_(options) {
  check_contour("CZT", options);
}

Array CZT::operator()(const Array& x, int axis) const {
  check_samples("CZT", x, axis, n_);
  return czt(x, {m(), options_.w, options_.a, axis});
}

Array CZT::points(std::optional<Device> device) const {
  return czt_points(m(), {options_.w, options_.a, device});
}

std::complex<double> CZT::w() const {
  return options_.w.value_or(std::polar(1.0, -turn / static_cast<double>(m())));
}

ZoomFFT::ZoomFFT(Count n, const OptionalList<double>& fn, const ArcOptions& options)
    : n_(core::check_length("ZoomFFT", "n", n)), options_(options) {
  core::check_length("ZoomFFT", "m", m());
  design::check_positive("ZoomFFT", "fs", options.fs);
  const std::vector<double> edges = fn.has_value() ? fn.value() : std::vector<double>();
  if (edges.empty() || edges.size() > 2 || !std::isfinite(edges.front() - edges.back())) {
    core::fail("ZoomFFT", "fn must be one finite frequency or two: a band's end, or both its ends");
  }
  f1_ = edges.size() == 2 ? edges.front() : 0;
  f2_ = edges.back();
}

Array ZoomFFT::operator()(const Array& x, int axis) const {
  check_samples("ZoomFFT", x, axis, n_);
  return zoom_fft(x, {f1_, f2_}, {m(), options_.fs, options_.endpoint, axis});
}

Array ZoomFFT::points(std::optional<Device> device) const {
  return czt_points(m(), {w(), a(), device});
}

std::complex<double> ZoomFFT::w() const {
  const std::int64_t steps = options_.endpoint ? std::max<std::int64_t>(m() - 1, 1) : m();
  return std::polar(1.0, -turn * (f2_ - f1_) / options_.fs / static_cast<double>(steps));
}

std::complex<double> ZoomFFT::a() const { return std::polar(1.0, turn * f1_ / options_.fs); }

}  // namespace cisoid
