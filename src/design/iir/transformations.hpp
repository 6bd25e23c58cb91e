// Changes of variable that move an analog filter in frequency, or make it digital.
#pragma once

#include "cisoid/filter_design.hpp"
#include "design/iir/polynomial.hpp"

namespace cisoid::design {

// Where a low-pass prototype's edge goes.
struct Target {
  BandType type;
  Extended centre;     // The edge, or the geometric mean of two.
  Extended width = 1;  // Between two edges.
};

constexpr bool has_two_edges(BandType type) {
  return type == BandType::bandpass || type == BandType::bandstop;
}

// A Factored filter has no more zeros than poles.
Factored transformed(Factored filter, const Target& target);
Factored digitised(Factored filter, Extended fs);

// The results are not normalised, and b and a are equally long.
Rational transformed(const Rational& filter, const Target& target);
Rational digitised(const Rational& filter, Extended fs);

}  // namespace cisoid::design
