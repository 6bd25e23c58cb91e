#include <cuComplex.h>

#include <cisoid/complex.hpp>
#include <cisoid/view.hpp>

static_assert(__cplusplus == 201703L);

__global__ void mix(cisoid::View<cuComplex, 1> x, std::complex<double> offset) {
  x(0) *= x(1) / 2 + offset;
  if (x(0) != 1) x(1) = cisoid::ComplexProduct{}(-x(1), cisoid::complex_cast<cuComplex>(offset));
}
