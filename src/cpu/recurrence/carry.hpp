// Carries a Cascade's state over many samples at once, by powers of its state matrix.
//
// A state is a list of real numbers: the real parts, and then the imaginary ones if there are any.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "backend/direct_form.hpp"
#include "cpu/recurrence/cascade.hpp"

namespace cisoid::cpu {

// After how many samples a state counts for less than the rounding errors made since: a power of
// two, or n if that is less. Nothing if a state may grow so much within n samples that carrying it
// would be less accurate than the recursion, as an unstable filter's does.
std::optional<int64_t> settling_length(const Cascade& cascade, int64_t n);

// About how many cycles that takes the first time.
double table_cost(double states, int64_t n);

class Transition {
 public:
  // Over `steps` samples of a row of n, for which there must be a settling length.
  Transition(const Cascade& cascade, int64_t n, int64_t steps);

  // Adds to `later` what has become of `earlier`. What is not finite stays so.
  void add(std::span<const double> earlier, std::span<double> later) const;

 private:
  std::shared_ptr<const backend::Matrix<backend::DoubleDouble<double>>> matrix_;
};

}  // namespace cisoid::cpu
