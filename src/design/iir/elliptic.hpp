// Elliptic integrals and Jacobi's functions, to full relative accuracy for moduli near 0 or 1.
#pragma once

#include "design/iir/polynomial.hpp"

namespace cisoid::design {

// Both k and k' = sqrt(1 - k^2), since one that is near 1 does not determine the other.
struct Modulus {
  Extended k;
  Extended complement;

  [[nodiscard]] Modulus swapped() const { return {complement, k}; }
};

Modulus make_modulus(Extended k);

// Carlson's symmetric integral of the first kind. At most one argument is 0.
Extended carlson_rf(Extended x, Extended y, Extended z);

// The complete integral K.
Extended quarter_period(Modulus modulus);

// K' / K, and the modulus that has a given one.
Extended period_ratio(Modulus modulus);
Modulus modulus_of_ratio(Extended ratio);

struct Jacobi {
  Extended sn;
  Extended cn;
  Extended dn;
};

// At the argument fraction * K, for a fraction from 0 to 1 and a modulus under 1.
Jacobi jacobi(Extended fraction, Modulus modulus);

}  // namespace cisoid::design
