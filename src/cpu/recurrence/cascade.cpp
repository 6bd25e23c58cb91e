#include "cpu/recurrence/cascade.hpp"

#include <algorithm>
#include <cmath>

#include "platform/wide.hpp"

namespace cisoid::cpu {

Cascade::Cascade(const void* coefficients, bool is_complex, int sections, int order)
    : order_(order),
      is_complex_(is_complex),
      centres_(sections),
      terms_(place(0, is_complex ? 2 : 1)) {
  if (is_complex) {
    read(static_cast<const std::complex<double>*>(coefficients));
    return;
  }
  read(static_cast<const double*>(coefficients));
  if (order == 2) choose_centres();
  if (order > highest_short_order) list_far_lags();
}

template <typename Coefficient>
void Cascade::read(const Coefficient* coefficients) {
  const int64_t count = order_ + 1;
  for (int section = 0; section < sections(); ++section, coefficients += 2 * count) {
    const Coefficient leading = coefficients[count];
    for (int64_t k = 0; k < 2 * count; ++k) {
      const Coefficient term = leading == 1.0 ? coefficients[k] : coefficients[k] / leading;
      const int64_t at = k < count ? k : k + padding;
      terms_[place(section, 0) + at] = std::real(term);
      if (is_complex_) terms_[place(section, 1) + at] = std::imag(term);
    }
  }
}

void Cascade::choose_centres() {
  for (int section = 0; section < sections(); ++section) {
    double* const b = terms_.data() + place(section, 0);
    double* const a = b + order_ + 1 + padding;
    const bool is_near_one = std::abs(a[1]) > 1 && std::abs(a[1]) <= 2;
    if (!is_near_one) continue;
    const int centre = centres_[section] = a[1] < 0 ? 1 : -1;
    for (double* const terms : {b, a}) {
      const platform::Extended first = platform::Extended{terms[1]} + centre * terms[0];
      terms[1] = static_cast<double>(first);
      terms[2] = static_cast<double>(terms[2] + centre * first);
    }
  }
}

void Cascade::list_far_lags() {
  for (int lag = near_lags + 1; lag <= order_; ++lag) {
    bool is_used = false;
    for (int section = 0; section < sections(); ++section) {
      is_used = is_used || b(section)[lag] != 0 || a(section)[lag] != 0;
    }
    if (!is_used) continue;
    for (const int reach : {lag, lag + near_lags - 1}) {
      const int multiple = reach / near_lags * near_lags;
      if (far_lags_.empty() || far_lags_.back() < multiple) far_lags_.push_back(multiple);
    }
  }
}

void Cascade::shear(double* states, int64_t pitch, int64_t lanes, int sign) const {
  for (int section = 0; section < sections(); ++section, states += order_ * pitch) {
    const double factor = sign * centres_[section];
    for (int64_t i = 0; factor != 0 && i < lanes; ++i) states[pitch + i] += factor * states[i];
  }
}

}  // namespace cisoid::cpu
