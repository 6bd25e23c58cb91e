// Between the public forms of a filter and those that design works on. `function` is the public
// name that errors carry.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cisoid/filter_forms.hpp"
#include "design/iir/polynomial.hpp"

namespace cisoid::signal {

// The most coefficients or roots for work whose time grows as their square.
inline constexpr std::int64_t max_coefficients = 16384;

// Throws TraceError for an array whose values cannot be read.
void check_untraced(std::string_view function, std::string_view argument, const Array& x);

// The finite values of an array that has at most `ndim` axes, and at most `limit` values on its
// last.
design::Numbers read_numbers(std::string_view function, std::string_view argument, const Array& x,
                             int ndim = 1, std::int64_t limit = max_coefficients);

// Refuses an empty polynomial, and a denominator that is all zeros. b may have `ndim` axes, or be
// one row.
design::Rational read_form(std::string_view function, const Ba& filter, int ndim = 1,
                           std::int64_t limit = max_coefficients);
design::Factored read_form(std::string_view function, const Zpk& filter, int ndim = 1);
// One for each section.
std::vector<design::Rational> read_form(std::string_view function, const Sos& filter);

// Rounds results into new arrays, which are not traced even in a fused function. It refuses values
// that the precision cannot hold.
class FormWriter {
 public:
  // The dtype is float32 or float64. No device means the CPU.
  FormWriter(std::string_view function, DType dtype, std::optional<Device> device);

  // No shape means 1-D.
  [[nodiscard]] Array numbers(const design::Numbers& numbers, const Shape& shape = {}) const;
  [[nodiscard]] Array reals(const std::vector<double>& values) const;
  [[nodiscard]] Ba ba(const design::Rational& filter) const;
  [[nodiscard]] Ba ba(const design::Factored& filter) const;
  [[nodiscard]] Zpk zpk(const design::Factored& filter) const;
  [[nodiscard]] Sos sos(const design::Factored& filter, const SectionOptions& options) const;

 private:
  [[nodiscard]] bool holds(design::Extended magnitude) const;
  void check_gain(design::Complex gain) const;

  std::string_view function_;
  DType dtype_;
  Device device_;
};

// Warns if rounding has put a pole of a digital design on or outside the unit circle.
void warn_if_unstable(std::string_view function, const Sos& filter);
void warn_if_unstable(std::string_view function, const Ba& filter);

}  // namespace cisoid::signal
