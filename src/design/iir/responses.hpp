// Responses at given frequencies: in radians a sample for a digital filter, and rad/s for an
// analog.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "design/iir/polynomial.hpp"

namespace cisoid::design {

using Response = std::vector<std::complex<double>>;

Response digital_response(const std::vector<Rational>& sections, const std::vector<double>& omega);
Response digital_response(const Factored& filter, const std::vector<double>& omega);
Response analog_response(const Rational& filter, const std::vector<double>& omega);
Response analog_response(const Factored& filter, const std::vector<double>& omega);

struct Delays {
  std::vector<double> samples;
  std::vector<bool> singular;  // Where a polynomial is 0 to within its rounding.
};

// Of a cascade of digital filters.
Delays group_delays(const std::vector<Rational>& cascade, const std::vector<double>& omega);

// As findfreqs.
std::vector<double> telling_frequencies(const Factored& filter, std::int64_t count);

}  // namespace cisoid::design
