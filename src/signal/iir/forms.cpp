#include "signal/iir/forms.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/warning.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "design/iir/sections.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::signal {
namespace {

using design::Complex;
using design::Extended;
using design::Numbers;

// It converts on the host, which spares a kernel. Adding 0 clears the sign of a -0.
template <typename Real>
Array rounded(const Numbers& numbers, const Shape& shape, Device device) {
  const graph::Untraced readable;
  if (numbers.is_complex) {
    std::vector<std::complex<Real>> values(numbers.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] += std::complex<Real>(numbers.values[i]);
    return array(values.data(), dtype_of<std::complex<Real>>, shape, {.device = device});
  }
  std::vector<Real> values(numbers.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] += static_cast<Real>(numbers.values[i].real());
  return array(values.data(), dtype_of<Real>, shape, {.device = device});
}

void warn_unstable(std::string_view function, std::string_view way_out) {
  warn({fmt::format("{}: rounding the coefficients has made the filter unstable; {}", function,
                    way_out),
        Warning::Subject::coefficients});
}

}  // namespace

void check_untraced(std::string_view function, std::string_view argument, const Array& x) {
  if (core::is_traced(x)) {
    core::fail<TraceError>(function,
                           "{} is read on the host, so it cannot be traced; let the fused function "
                           "capture it",
                           argument);
  }
}

Numbers read_numbers(std::string_view function, std::string_view argument, const Array& x, int ndim,
                     std::int64_t limit) {
  if (x.ndim() > ndim) {
    core::fail(function, "{} has shape {}, but must be at most {}-D", argument,
               core::format_shape(x.shape()), ndim);
  }
  if (x.ndim() > 0 && x.shape().back() > limit) {
    core::fail(function, "{} has {} values, but the limit is {}", argument, x.shape().back(),
               limit);
  }
  check_untraced(function, argument, x);
  const auto widened = [](const auto& values) {
    return std::vector<Complex>(values.begin(), values.end());
  };
  Numbers numbers{is_complex(x.dtype()) ? widened(x.to_vector<std::complex<double>>())
                                        : widened(x.to_vector<double>()),
                  is_complex(x.dtype())};
  for (const Complex& value : numbers.values) {
    if (!std::isfinite(std::norm(value))) {
      core::fail(function, "{} holds a NaN or an infinity, but must be finite", argument);
    }
  }
  return numbers;
}

design::Rational read_form(std::string_view function, const Ba& filter, int ndim,
                           std::int64_t limit) {
  if (filter.b.ndim() == 2 && filter.b.shape()[0] == 1) ndim = 2;
  design::Rational read{read_numbers(function, "b", filter.b, ndim, limit),
                        read_numbers(function, "a", filter.a, 1, limit)};
  if (read.b.size() == 0) core::fail(function, "b is empty; give at least one coefficient");
  if (std::ranges::count(read.a.values, Complex()) == filter.a.size()) {
    core::fail(function, "a must have a coefficient that is not 0");
  }
  return read;
}

design::Factored read_form(std::string_view function, const Zpk& filter, int ndim) {
  if (!std::isfinite(std::abs(filter.k))) core::fail(function, "k must be finite");
  return {read_numbers(function, "z", filter.z, ndim), read_numbers(function, "p", filter.p),
          filter.k};
}

std::vector<design::Rational> read_form(std::string_view function, const Sos& filter) {
  const Array& sos = filter.sections;
  if (sos.size() == 0 || sos.ndim() == 0 || sos.shape().back() != 6 ||
      sos.size() > 3 * max_coefficients) {
    core::fail(function, "sos has shape {}, but must have 1 to {} rows of 6 coefficients",
               core::format_shape(sos.shape()), max_coefficients / 2);
  }
  const Numbers all = read_numbers(function, "sos", sos, 2);
  std::vector<design::Rational> sections;
  for (auto row = all.values.begin(); row != all.values.end(); row += 6) {
    if (std::count(row + 3, row + 6, Complex()) == 3) {
      core::fail(function, "the denominator of section {} is all zeros", sections.size());
    }
    sections.push_back({{{row, row + 3}, all.is_complex}, {{row + 3, row + 6}, all.is_complex}});
  }
  return sections;
}

FormWriter::FormWriter(std::string_view function, DType dtype, std::optional<Device> device)
    : function_(function), dtype_(dtype), device_(device.value_or(Device::cpu())) {
  if (dtype != float32 && dtype != float64) {
    core::fail<DTypeError>(function, "dtype is {}, but must be float64 or float32", name(dtype));
  }
}

bool FormWriter::holds(Extended magnitude) const {
  return dtype_ == float32 ? std::isnormal(static_cast<float>(magnitude))
                           : std::isnormal(static_cast<double>(magnitude));
}

void FormWriter::check_gain(Complex gain) const {
  if (gain != Complex() && !holds(std::abs(gain))) {
    core::fail(function_, "the gain, {:.3g}, is beyond the range of {}; use second-order sections",
               std::abs(gain), name(dtype_));
  }
}

Array FormWriter::numbers(const Numbers& numbers, const Shape& shape) const {
  for (const Complex& value : numbers.values) {
    const Extended size = std::abs(value.real()) + std::abs(value.imag());
    if (!(size <= 1) && !holds(size)) {
      core::fail(function_,
                 "a result is too large for {}; lower the order, or scale the frequencies",
                 name(dtype_));
    }
  }
  const Shape full = shape.empty() ? Shape{std::ssize(numbers.values)} : shape;
  return (dtype_ == float32 ? rounded<float> : rounded<double>)(numbers, full, device_);
}

Array FormWriter::reals(const std::vector<double>& values) const {
  const graph::Untraced readable;
  return array(values, {.dtype = dtype_, .device = device_});
}

Ba FormWriter::ba(const design::Rational& filter) const {
  return {numbers(filter.b), numbers(filter.a)};
}

Ba FormWriter::ba(const design::Factored& filter) const {
  check_gain(filter.gain);
  return ba(design::Rational{from_roots(filter.zeros, filter.gain), from_roots(filter.poles)});
}

Zpk FormWriter::zpk(const design::Factored& filter) const {
  check_gain(filter.gain);
  return {numbers(filter.zeros), numbers(filter.poles), std::complex<double>(filter.gain)};
}

Sos FormWriter::sos(const design::Factored& filter, const SectionOptions& options) const {
  const Extended gain = filter.gain.real();
  if (filter.gain.imag() != 0) core::fail(function_, "k must be real, as sections are");
  const std::vector<design::Section> sections = design::pair_roots(function_, filter, options);
  // A gain that would take a signal to the end of the type's range is shared among the sections.
  const Extended margin = dtype_ == float32 ? 1e-10 : 1e-30;
  const bool shared = gain != 0 && !(holds(gain * margin) && holds(gain / margin));
  const Extended share = std::pow(std::abs(gain), 1 / static_cast<Extended>(sections.size()));
  Numbers rows;
  Extended factor = shared ? std::copysign(share, gain) : gain;
  for (const design::Section& section : sections) {
    for (std::size_t i = 0; i < 6; ++i) rows.values.emplace_back(section[i] * (i < 3 ? factor : 1));
    factor = shared ? share : 1;
  }
  return {numbers(rows, {std::ssize(sections), 6})};
}

void warn_if_unstable(std::string_view function, const Sos& filter) {
  const std::vector<double> rows = filter.sections.to_vector<double>();
  for (auto row = rows.begin(); row != rows.end(); row += 6) {
    if (std::abs(row[5]) < 1 && std::abs(row[4]) < Extended{1} + row[5]) continue;
    warn_unstable(function, filter.sections.dtype() == float32
                                ? "keep them in float64"
                                : "lower the order, or move the edges away from 0 and fs / 2");
    return;
  }
}

void warn_if_unstable(std::string_view function, const Ba& filter) {
  const std::vector<double> a = filter.a.to_vector<double>();
  if (!design::has_stable_roots({a.begin(), a.end()})) {
    warn_unstable(function, "use second-order sections");
  }
}

}  // namespace cisoid::signal
