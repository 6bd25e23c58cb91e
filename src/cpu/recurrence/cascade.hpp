// A Recurrence's coefficients as the kernels take them. They always compute in double precision.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "core/key.hpp"
#include "cpu/parts.hpp"

namespace cisoid::cpu {

// Each section is in SciPy's transposed direct form, but for a term in its last state:
//   v = b[0] u + w[0]
//   w[k]' = b[k + 1] u - a[k + 1] v + w[k + 1],  where w[order] is centre * w[order - 1]
//
// The centre is 0, except in a real section of order 2 whose poles lie towards 1 or -1. There
// SciPy's two states nearly cancel, so w[1] is z[1] + centre * z[0], which is small. That costs no
// operation, and its a[1] + centre and a[2] + centre * a[1] + 1 are exact, so the poles do not
// move.
class Cascade {
 public:
  // `coefficients` is the Recurrence's buffer.
  Cascade(const void* coefficients, bool is_complex, int sections, int order);

  [[nodiscard]] int sections() const { return static_cast<int>(centres_.size()); }
  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] int states() const { return sections() * order_; }
  [[nodiscard]] bool is_complex() const { return is_complex_; }
  [[nodiscard]] int centre(int section) const { return centres_[section]; }

  // Part 1 is the imaginary one. Each list is followed by `padding` zeros.
  [[nodiscard]] const double* b(int section, int part = 0) const {
    return terms_.data() + place(section, part);
  }
  [[nodiscard]] const double* a(int section, int part = 0) const {
    return b(section, part) + order_ + 1 + padding;
  }

  // Between SciPy's states and these, in so many lanes. State k of lane i is at k * pitch + i.
  void from_direct_form(double* states, int64_t pitch, int64_t lanes) const {
    shear(states, pitch, lanes, 1);
  }
  void to_direct_form(double* states, int64_t pitch, int64_t lanes) const {
    shear(states, pitch, lanes, -1);
  }

  // In a single row, a section up to this order keeps its states in registers. A longer one keeps
  // near_lags of them there, and applies the other lags to blocks of so many samples.
  static constexpr int highest_short_order = 16;
  static constexpr int near_lags = 8;
  static constexpr int padding = 2 * near_lags;

  // The multiples of near_lags that are within near_lags of a longer lag that is in use. A comb
  // filter has only a few.
  [[nodiscard]] std::span<const int> far_lags() const { return far_lags_; }

  // What tells one cascade from another.
  [[nodiscard]] auto key() const { return core::Key(terms_, centres_, order_, is_complex_); }

 private:
  [[nodiscard]] int64_t place(int64_t section, int part) const {
    return (part * std::ssize(centres_) + section) * 2 * (order_ + 1 + padding);
  }
  template <typename Coefficient>
  void read(const Coefficient* coefficients);
  void choose_centres();
  void list_far_lags();
  void shear(double* states, int64_t pitch, int64_t lanes, int sign) const;

  int order_;
  bool is_complex_;
  std::vector<int> centres_;
  std::vector<double> terms_;
  std::vector<int> far_lags_;
};

}  // namespace cisoid::cpu
