// From band edges to the analog frequencies of a design, and from a specification to an order.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cisoid/iir_design.hpp"
#include "design/iir/polynomial.hpp"

namespace cisoid::design {

// The analog frequency that becomes a caller's frequency. A digital filter is designed as an analog
// one, and then digitised at the rate `warped_fs`.
class Warping {
 public:
  static constexpr Extended warped_fs = 0.5;

  Warping(std::string_view function, bool analog, std::optional<double> fs);

  // One edge or two, warped. Refuses those outside the range, and its ends unless they are allowed.
  [[nodiscard]] std::vector<Extended> edges(std::string_view argument,
                                            const OptionalList<double>& given,
                                            bool allow_ends = false) const;
  [[nodiscard]] double unwarp(Extended frequency) const;

 private:
  std::string_view function_;
  std::optional<double> fs_;  // None for an analog filter.
};

void check_losses(std::string_view function, double gpass, double gstop);

// The edges are warped, and the losses are checked.
struct Specification {
  std::vector<Extended> pass;
  std::vector<Extended> stop;
  double gpass;
  double gstop;
};

struct LeastOrder {
  std::int64_t order;
  BandType type;
  std::vector<Extended> edges;  // The family's Wn, warped.
};

// Refuses edges that make no type of band. The family is not bessel.
LeastOrder least_order(std::string_view function, IirFamily family, Specification wanted);

}  // namespace cisoid::design
