#pragma once

#include <vector>

#include "cisoid/iir_design.hpp"
#include "design/iir/polynomial.hpp"

namespace cisoid::design {

// The poles of the analog Bessel filter with Wn = 1, from the top down.
std::vector<Complex> bessel_poles(int order, BesselNorm norm);

}  // namespace cisoid::design
