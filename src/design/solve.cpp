#include "design/solve.hpp"

#define EIGEN_DONT_PARALLELIZE  // The bits must not depend on the number of threads.
#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>

#include "core/interrupt.hpp"

namespace cisoid::design {
namespace {

using Eigen::Index;
using Eigen::VectorXd;
using platform::Extended;

constexpr double largest_correction = 1e-8;

std::optional<VectorXd> levinson(const VectorXd& column, const VectorXd& b) {
  const Index n = column.size();
  VectorXd x = VectorXd::Zero(n);
  // The predictor of order k in the first k + 1 places, and in reverse in the last.
  VectorXd forward = VectorXd::Zero(n);
  VectorXd backward = VectorXd::Zero(n);
  VectorXd before(n);
  const VectorXd reversed = column.reverse();
  forward[0] = backward[n - 1] = 1;
  double error = column[0];
  for (Index k = 0; k < n; ++k) {
    core::poll_interrupt();
    const auto last_row = reversed.segment(n - 1 - k, k);
    if (k > 0) {
      const double reflection = -last_row.dot(forward.head(k)) / error;
      before.head(k + 1) = forward.head(k + 1);
      forward.head(k + 1) += reflection * backward.tail(k + 1);
      backward.tail(k + 1) += reflection * before.head(k + 1);
      error *= 1 - reflection * reflection;
    }
    if (!(error > largest_correction * column[0])) return std::nullopt;
    x.head(k + 1) += (b[k] - last_row.dot(x.head(k))) / error * backward.tail(k + 1);
  }
  return x;
}

// With these, filters of 61 to 1001 taps with wide gaps stay within about 1e-8 in their bands.
constexpr double relative_shift = 4 * std::numeric_limits<double>::epsilon();
constexpr int rounds = 12;

// Leaves the Cholesky factor in the lower triangle, or returns false.
bool factor_shifted(const MatrixEntry& q, double shift_per_norm, Eigen::MatrixXd& matrix) {
  for (Index j = 0; j < matrix.cols(); ++j) {
    core::poll_interrupt();
    for (Index i = 0; i < matrix.rows(); ++i) matrix(i, j) = static_cast<double>(q(i, j));
  }
  const double norm = matrix.cwiseAbs().colwise().sum().maxCoeff();
  matrix.diagonal().array() += shift_per_norm * (norm > 0 ? norm : 1);
  // A strip of columns at a time, since the whole takes seconds and could not be interrupted.
  constexpr Index strip = 64;
  for (Index k = 0; k < matrix.cols(); k += strip) {
    core::poll_interrupt();
    const Index width = std::min(strip, matrix.cols() - k);
    const Index rest = matrix.cols() - k - width;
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

// Levinson's recursion, corrected once by its residual in extended precision. The size of that
// correction tells the condition: a small one leaves an error of about its square.
std::optional<std::vector<double>> solve_toeplitz(const std::vector<Extended>& column,
                                                  const std::vector<Extended>& b, int parity) {
  const Index n = std::ssize(b);
  const auto rounded = [n](const std::vector<Extended>& values) -> VectorXd {
    return Eigen::Matrix<Extended, Eigen::Dynamic, 1>::Map(values.data(), n).cast<double>();
  };
  const std::optional<VectorXd> first = levinson(rounded(column), rounded(b));
  if (!first) return std::nullopt;
  VectorXd x = (*first + parity * first->reverse()) / 2;

  VectorXd residual(n);
  for (Index i = n / 2; i < n; ++i) {
    core::poll_interrupt();
    Extended sum = n % 2 == 1 ? column[i - n / 2] * x[n / 2] : 0;
    for (Index j = 0; j < n / 2; ++j) {
      const Extended far = column[i - j];
      const Extended near = column[std::abs(n - 1 - j - i)];
      sum += (parity > 0 ? far + near : far - near) * x[j];
    }
    residual[i] = static_cast<double>(b[i] - sum);
    residual[n - 1 - i] = parity * residual[i];
  }
  const std::optional<VectorXd> step = levinson(rounded(column), residual);
  if (!step || !(step->norm() <= largest_correction * x.norm())) return std::nullopt;
  x += (*step + parity * step->reverse()) / 2;
  return std::vector<double>(x.begin(), x.end());
}

// Iterated Tikhonov regularisation: factor Q + shift * I once, then correct x by its residual.
//
// After n rounds, an eigenvector of Q with eigenvalue e has 1 - (shift / (e + shift))^n of its
// exact share in x: all of it above the shift, and nearly none below. That is a truncated
// eigen-decomposition at the price of a Cholesky factorisation. The residual is taken in extended
// precision, so that its rounding is not amplified into the directions that are left out.
std::vector<double> solve_semidefinite(const MatrixEntry& q, const std::vector<Extended>& b) {
  const Index n = std::ssize(b);
  if (n == 0) return {};
  Eigen::MatrixXd factor(n, n);
  // Rounding can leave an eigenvalue below -shift. Any shift above the norm succeeds.
  double shift = relative_shift;
  while (!factor_shifted(q, shift, factor)) shift *= 4;

  std::vector<double> x(n);
  VectorXd step(n);
  for (int round = 0; round < rounds; ++round) {
    for (Index i = 0; i < n; ++i) {
      core::poll_interrupt();
      Extended residual = b[i];
      for (Index j = 0; j < n; ++j) residual -= q(i, j) * x[j];
      step[i] = static_cast<double>(residual);
    }
    factor.triangularView<Eigen::Lower>().solveInPlace(step);
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(step);
    Eigen::Map<VectorXd> solution(x.data(), n);
    solution += step;
    if (step.norm() <= std::numeric_limits<double>::epsilon() * solution.norm()) break;
  }
  return x;
}

}  // namespace cisoid::design
