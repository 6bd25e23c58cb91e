// The special functions of filter design.
#pragma once

#include "platform/wide.hpp"

namespace cisoid::design {

// sin(pi x) and cos(pi x), exact at every multiple of 1/2.
double sin_pi(double x);
double cos_pi(double x);

// I0(beta * sqrt(1 - t^2)) / I0(beta), for beta >= 0 and |t| <= 1.
class KaiserShape {
 public:
  explicit KaiserShape(double beta);
  double operator()(double t) const;

 private:
  double beta_;
  double peak_;  // I0(beta), times exp(-beta) if beta is large.
};

struct TrigonometricIntegrals {
  platform::Extended si;  // Of sin(u) / u from 0 to x.
  platform::Extended ci;  // Of -cos(u) / u from x to infinity.
};

// For x > 0.
TrigonometricIntegrals trigonometric_integrals(platform::Extended x);

}  // namespace cisoid::design
