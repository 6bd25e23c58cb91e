#include <fmt/format.h>

#include <algorithm>

#include "binding/binding.hpp"
#include "cisoid/iir.hpp"

namespace cisoid::python {
namespace {

using Arrays = std::vector<Array>;
using OptionalArray = std::optional<Array>;

// SciPy has no filter for integers alone, where C++ would give float64.
void check_some_inexact(std::string_view function, Arrays arrays, const OptionalArray& zi,
                        const FilterOptions& options) {
  if (zi) arrays.push_back(*zi);
  if (options.dtype || std::ranges::any_of(arrays, [](const Array& x) {
        return is_inexact(x.dtype()) || x.size() == 0;
      })) {
    return;
  }
  const std::string message = fmt::format(
      "{}: every argument holds integers; make one of them floating-point, or give dtype",
      function);
  const WithGil locked;
  PyErr_SetString(PyExc_NotImplementedError, message.c_str());
  throw nb::python_error();
}

Arrays both(const Filtered& filtered) { return {filtered.y, filtered.zf}; }

Arrays by_sections(const Array& sos, const Array& x, const OptionalArray& zi,
                   const FilterOptions& options) {
  check_some_inexact("sosfilt", {sos, x}, zi, options);
  return zi ? both(sosfilt(sos, x, *zi, options)) : Arrays{sosfilt(sos, x, options)};
}

Arrays by_polynomials(const Array& b, const Array& a, const Array& x, const OptionalArray& zi,
                      const FilterOptions& options) {
  check_some_inexact("lfilter", {b, a, x}, zi, options);
  return zi ? both(lfilter(b, a, x, *zi, options)) : Arrays{lfilter(b, a, x, options)};
}

// Picks the overload that takes arrays.
template <typename Options, typename... Operands>
using Overload = Array (*)(const Operands&..., const Options&);

}  // namespace

CISOID_BIND(signal) {
  const Rules coefficients{.unmoved = "b a"};
  def(module, "sosfilt", "sos x zi", by_sections, {.unmoved = "sos"});
  def(module, "lfilter", "b a x zi", by_polynomials, coefficients);
  def(module, "sosfilt_zi", "sos", sosfilt_zi, {.unmoved = "sos"});
  def(module, "lfilter_zi", "b a", Overload<StateOptions, Array, Array>{lfilter_zi}, coefficients);
  def(module, "lfiltic", "b a y", lfiltic, coefficients);
  def(module, "sosfiltfilt", "sos x", Overload<SosfiltfiltOptions, Array, Array>{sosfiltfilt},
      {.unmoved = "sos"});
  def(module, "filtfilt", "b a x", Overload<FiltfiltOptions, Array, Array, Array>{filtfilt},
      coefficients);
  def(module, "decimate", "x q", decimate);
  def(module, "deconvolve", "signal divisor", deconvolve, {.unmoved = "divisor"});
}

}  // namespace cisoid::python
