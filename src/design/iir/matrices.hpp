// The two things that recursive filter design asks of Eigen, which compiles slowly.
#pragma once

#include <complex>
#include <optional>
#include <vector>

namespace cisoid::design {

using ComplexVector = std::vector<std::complex<double>>;

// The eigenvalues of a square upper Hessenberg matrix in column-major order, or none if the QR
// iteration does not converge. Those of a real matrix are real or in exact conjugate pairs.
std::optional<ComplexVector> hessenberg_eigenvalues(const ComplexVector& matrix, int size);

// Solves A x = b for a regular A in column-major order.
ComplexVector solve_linear(const ComplexVector& matrix, const ComplexVector& b);

}  // namespace cisoid::design
