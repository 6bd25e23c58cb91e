// Iterated Tikhonov regularisation: factor Q + shift * I once, then correct x by its residual.
//
// After n rounds, an eigenvector of Q with eigenvalue e has 1 - (shift / (e + shift))^n of its
// exact share in x: all of it above the shift, and nearly none below. That is a truncated
// eigen-decomposition at the price of a Cholesky factorisation. The residual is taken in extended
// precision, so that its rounding is not amplified into the directions that are left out.
#include "design/solve.hpp"

#define EIGEN_DONT_PARALLELIZE  // The bits must not depend on the number of threads.
#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>

#include "core/interrupt.hpp"

namespace cisoid::design {
namespace {

// With these, filters of 61 to 1001 taps with wide gaps stay within about 1e-8 in their bands.
constexpr double relative_shift = 4 * std::numeric_limits<double>::epsilon();
constexpr int rounds = 12;

// Leaves the Cholesky factor in the lower triangle, or returns false.
bool factor_shifted(const MatrixEntry& q, double shift_per_norm, Eigen::MatrixXd& matrix) {
  for (Eigen::Index j = 0; j < matrix.cols(); ++j) {
    core::poll_interrupt();
    for (Eigen::Index i = 0; i < matrix.rows(); ++i) matrix(i, j) = static_cast<double>(q(i, j));
  }
  const double norm = matrix.cwiseAbs().colwise().sum().maxCoeff();
  matrix.diagonal().array() += shift_per_norm * (norm > 0 ? norm : 1);
  // A strip of columns at a time, since the whole takes seconds and could not be interrupted.
  constexpr Eigen::Index strip = 64;
  for (Eigen::Index k = 0; k < matrix.cols(); k += strip) {
    core::poll_interrupt();
    const Eigen::Index width = std::min(strip, matrix.cols() - k);
    const Eigen::Index rest = matrix.cols() - k - width;
    Eigen::Ref<Eigen::MatrixXd> corner = matrix.block(k, k, width, width);
    if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(corner).info() != Eigen::Success) return false;
    if (rest == 0) break;
    auto below = matrix.block(k + width, k, rest, width);
    corner.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(below);
    matrix.bottomRightCorner(rest, rest).selfadjointView<Eigen::Lower>().rankUpdate(below, -1);
  }
  return true;
}

}  // namespace

std::vector<double> solve_semidefinite(const MatrixEntry& q,
                                       const std::vector<platform::Extended>& b) {
  const Eigen::Index n = std::ssize(b);
  if (n == 0) return {};
  Eigen::MatrixXd factor(n, n);
  // Rounding can leave an eigenvalue below -shift. Any shift above the norm succeeds.
  double shift = relative_shift;
  while (!factor_shifted(q, shift, factor)) shift *= 4;

  std::vector<double> x(n);
  Eigen::VectorXd step(n);
  for (int round = 0; round < rounds; ++round) {
    for (Eigen::Index i = 0; i < n; ++i) {
      core::poll_interrupt();
      platform::Extended residual = b[i];
      for (Eigen::Index j = 0; j < n; ++j) residual -= q(i, j) * x[j];
      step[i] = static_cast<double>(residual);
    }
    factor.triangularView<Eigen::Lower>().solveInPlace(step);
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(step);
    Eigen::Map<Eigen::VectorXd> solution(x.data(), n);
    solution += step;
    if (step.norm() <= std::numeric_limits<double>::epsilon() * solution.norm()) break;
  }
  return x;
}

}  // namespace cisoid::design
