// A filter's forms as the tuples of arrays that SciPy returns.
#pragma once

#include <vector>

#include "binding/binding.hpp"
#include "cisoid/filter_forms.hpp"

namespace cisoid::python {

inline std::vector<Array> parts(const Sos& filter) { return {filter.sections}; }
inline std::vector<Array> parts(const Ba& filter) { return {filter.b, filter.a}; }

// The gain is a 0-D array in the roots' precision. It is complex if its value is, or if told to be.
std::vector<Array> parts(const Zpk& filter, bool complex_gain = false);

// From a gain that is a number, or an array of one.
Zpk make_zpk(std::string_view function, const Array& z, const Array& p, const Array& k);

}  // namespace cisoid::python
