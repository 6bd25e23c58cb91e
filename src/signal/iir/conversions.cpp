#include <algorithm>

#include "cisoid/filter_forms.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "design/iir/roots.hpp"
#include "design/iir/transformations.hpp"
#include "design/windows.hpp"
#include "signal/iir/forms.hpp"

namespace cisoid {
namespace {

using design::Complex;
using design::Factored;
using design::Numbers;
using design::Rational;
using signal::FormWriter;
using signal::read_form;

DType precision(const Array& x, const Array& y) {
  return core::is_single(x.dtype()) && core::is_single(y.dtype()) ? float32 : float64;
}

Factored factored(std::string_view function, const Rational& filter) {
  const Numbers b = without_leading_zeros(filter.b);
  const Numbers a = without_leading_zeros(filter.a);
  return {find_roots(function, b), find_roots(function, a), b.values[0] / a.values[0]};
}

// Scaled so that a starts with 1. b keeps its leading zeros.
Rational monic(Rational filter) {
  filter.a = without_leading_zeros(std::move(filter.a));
  const Complex leading = filter.a.values[0];
  const bool is_complex = filter.b.is_complex || filter.a.is_complex;
  for (Numbers* p : {&filter.b, &filter.a}) {
    for (Complex& value : p->values)
      value = leading.imag() == 0 ? value / leading.real() : value / leading;
    p->is_complex = is_complex;
  }
  filter.a.values[0] = 1;
  return filter;
}

// Past this length the coefficients of a change of variable overflow.
Rational read_analog(std::string_view function, const Ba& filter) {
  const Rational read = read_form(function, filter, 1, 1025);
  return {without_leading_zeros(read.b), without_leading_zeros(read.a)};
}

Factored read_analog(std::string_view function, const Zpk& filter) {
  Factored read = read_form(function, filter);
  if (read.zeros.size() > read.poles.size()) {
    core::fail(function, "there are {} zeros, but must be no more than the {} poles",
               read.zeros.size(), read.poles.size());
  }
  return read;
}

// A change of variable sends this value of s to infinity.
void check_no_root_at(std::string_view function, const Factored& filter, double s) {
  if (std::ranges::count(filter.zeros.values, Complex(s)) +
          std::ranges::count(filter.poles.values, Complex(s)) >
      0) {
    core::fail(function, "the root at {} would go to infinity; transform b and a instead", s);
  }
}

design::Target check_target(std::string_view function, BandType type, double wo, double bw) {
  design::check_positive(function, "wo", wo);
  design::check_positive(function, "bw", bw);
  return {type, wo, bw};
}

Ba transform(std::string_view function, const Ba& filter, BandType type, double wo, double bw = 1) {
  const design::Target target = check_target(function, type, wo, bw);
  Rational moved = monic(transformed(read_analog(function, filter), target));
  moved.b = without_leading_zeros(std::move(moved.b));
  return FormWriter(function, float64, filter.b.device()).ba(moved);
}

Zpk transform(std::string_view function, const Zpk& filter, BandType type, double wo,
              double bw = 1) {
  const design::Target target = check_target(function, type, wo, bw);
  const Factored read = read_analog(function, filter);
  if (type == BandType::highpass || type == BandType::bandstop) check_no_root_at(function, read, 0);
  return FormWriter(function, float64, filter.z.device()).zpk(transformed(read, target));
}

}  // namespace

Sos zpk2sos(const Zpk& filter, const SectionOptions& options) {
  return FormWriter("zpk2sos", float64, filter.z.device())
      .sos(read_form("zpk2sos", filter), options);
}

Sos tf2sos(const Ba& filter, const SectionOptions& options) {
  return FormWriter("tf2sos", float64, filter.b.device())
      .sos(factored("tf2sos", read_form("tf2sos", filter)), options);
}

Zpk tf2zpk(const Ba& filter) {
  return FormWriter("tf2zpk", precision(filter.b, filter.a), filter.b.device())
      .zpk(factored("tf2zpk", read_form("tf2zpk", filter)));
}

Zpk sos2zpk(const Sos& filter) {
  Factored whole{{{}, true}, {{}, true}};
  const auto append = [](Numbers& roots, std::vector<Complex> more) {
    more.resize(2);
    roots.values.insert(roots.values.end(), more.begin(), more.end());
  };
  for (const Rational& section : read_form("sos2zpk", filter)) {
    const Factored part = factored("sos2zpk", section);
    append(whole.zeros, part.zeros.values);
    append(whole.poles, part.poles.values);
    whole.gain *= part.gain;
  }
  return FormWriter("sos2zpk", float64, filter.sections.device()).zpk(whole);
}

Ba zpk2tf(const Zpk& filter) {
  const Factored read = read_form("zpk2tf", filter, 2);
  const FormWriter writer("zpk2tf", precision(filter.z, filter.p), filter.z.device());
  if (filter.z.ndim() < 2) return writer.ba(read);
  const std::int64_t rows = filter.z.shape()[0];
  const std::int64_t width = filter.z.shape()[1];
  Numbers b;
  for (std::int64_t i = 0; i < rows; ++i) {
    const auto first = read.zeros.values.begin() + i * width;
    const Numbers row = design::from_roots({{first, first + width}}, read.gain);
    b.values.insert(b.values.end(), row.values.begin(), row.values.end());
    b.is_complex |= row.is_complex;
  }
  return {writer.numbers(b, {rows, width + 1}), writer.numbers(from_roots(read.poles))};
}

Ba sos2tf(const Sos& filter) {
  Rational product{{{1}}, {{1}}};
  for (const Rational& section : read_form("sos2tf", filter)) {
    product = {multiply(product.b, section.b), multiply(product.a, section.a)};
    // A section of lower order may start with zeros. Those of b alone are a delay.
    while (product.a.values[0] == Complex() && product.b.values[0] == Complex()) {
      for (Numbers* p : {&product.b, &product.a}) p->values.erase(p->values.begin());
    }
  }
  return FormWriter("sos2tf", precision(filter, filter), filter.sections.device()).ba(product);
}

Ba normalize(const Ba& filter) {
  const Rational scaled = monic(read_form("normalize", filter, 2, design::max_length));
  const std::int64_t rows = filter.b.ndim() == 2 ? filter.b.shape()[0] : 1;
  const std::int64_t width = filter.b.size() / rows;
  std::int64_t zeros = width - 1;  // The leading columns that are 0 in every row.
  const std::vector<Complex>& all = scaled.b.values;
  for (auto row = all.begin(); row != all.end(); row += width) {
    zeros = std::find_if(row, row + zeros, [](const Complex& c) { return c != Complex(); }) - row;
  }
  Numbers b{{}, scaled.b.is_complex};
  for (auto row = all.begin(); row != all.end(); row += width) {
    b.values.insert(b.values.end(), row + zeros, row + width);
  }
  const FormWriter writer("normalize", precision(filter.b, filter.a), filter.b.device());
  return {writer.numbers(b, rows > 1 ? Shape{rows, width - zeros} : Shape{}),
          writer.numbers(scaled.a)};
}

Ba lp2lp(const Ba& filter, double wo) { return transform("lp2lp", filter, BandType::lowpass, wo); }

Ba lp2hp(const Ba& filter, double wo) { return transform("lp2hp", filter, BandType::highpass, wo); }

Ba lp2bp(const Ba& filter, double wo, double bw) {
  return transform("lp2bp", filter, BandType::bandpass, wo, bw);
}

Ba lp2bs(const Ba& filter, double wo, double bw) {
  return transform("lp2bs", filter, BandType::bandstop, wo, bw);
}

Zpk lp2lp_zpk(const Zpk& filter, double wo) {
  return transform("lp2lp_zpk", filter, BandType::lowpass, wo);
}

Zpk lp2hp_zpk(const Zpk& filter, double wo) {
  return transform("lp2hp_zpk", filter, BandType::highpass, wo);
}

Zpk lp2bp_zpk(const Zpk& filter, double wo, double bw) {
  return transform("lp2bp_zpk", filter, BandType::bandpass, wo, bw);
}

Zpk lp2bs_zpk(const Zpk& filter, double wo, double bw) {
  return transform("lp2bs_zpk", filter, BandType::bandstop, wo, bw);
}

Ba bilinear(const Ba& filter, double fs) {
  design::check_positive("bilinear", "fs", fs);
  const Rational digital = digitised(read_analog("bilinear", filter), fs);
  if (digital.a.values[0] == Complex()) {
    core::fail("bilinear", "the pole at 2 fs would go to infinity; choose another fs");
  }
  return FormWriter("bilinear", float64, filter.b.device()).ba(monic(digital));
}

Zpk bilinear_zpk(const Zpk& filter, double fs) {
  design::check_positive("bilinear_zpk", "fs", fs);
  const Factored read = read_analog("bilinear_zpk", filter);
  check_no_root_at("bilinear_zpk", read, 2 * fs);
  return FormWriter("bilinear_zpk", float64, filter.z.device()).zpk(digitised(read, fs));
}

}  // namespace cisoid
