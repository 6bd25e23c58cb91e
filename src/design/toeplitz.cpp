// Levinson's recursion, corrected once by its residual in extended precision. The size of that
// correction tells the condition: a small one leaves an error of about its square.
#include "design/toeplitz.hpp"

#include <Eigen/Core>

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

}  // namespace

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

}  // namespace cisoid::design
