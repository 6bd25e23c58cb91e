#include "design/iir/matrices.hpp"

#define EIGEN_DONT_PARALLELIZE  // The bits must not depend on the number of threads.
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

namespace cisoid::design {

std::optional<ComplexVector> hessenberg_eigenvalues(const ComplexVector& matrix, int size) {
  const Eigen::MatrixXcd h = Eigen::MatrixXcd::Map(matrix.data(), size, size);
  ComplexVector values(size);
  if (!h.imag().isZero(0)) {
    Eigen::ComplexSchur<Eigen::MatrixXcd> schur(size);
    schur.computeFromHessenberg(h, h, false);  // The second matrix is not read.
    if (schur.info() != Eigen::Success) return std::nullopt;
    for (int i = 0; i < size; ++i) values[i] = schur.matrixT()(i, i);
    return values;
  }

  Eigen::RealSchur<Eigen::MatrixXd> schur(size);
  const Eigen::MatrixXd real = h.real();
  schur.computeFromHessenberg(real, real, false);
  if (schur.info() != Eigen::Success) return std::nullopt;
  const Eigen::MatrixXd& t = schur.matrixT();
  for (int i = 0; i < size; ++i) {
    values[i] = t(i, i);
    if (i == 0 || t(i, i - 1) == 0) continue;
    // A 2 x 2 block on the diagonal holds a conjugate pair.
    const double half = (t(i - 1, i - 1) - t(i, i)) / 2;
    values[i - 1] = {t(i, i) + half, std::sqrt(std::abs(half * half + t(i, i - 1) * t(i - 1, i)))};
    values[i] = std::conj(values[i - 1]);
  }
  return values;
}

ComplexVector solve_linear(const ComplexVector& matrix, const ComplexVector& b) {
  const Eigen::Index size = std::ssize(b);
  const Eigen::PartialPivLU<Eigen::MatrixXcd> factors(
      Eigen::MatrixXcd::Map(matrix.data(), size, size));
  const Eigen::VectorXcd x = factors.solve(Eigen::VectorXcd::Map(b.data(), size));
  return {x.data(), x.data() + size};
}

}  // namespace cisoid::design
