// Searches whose steps depend on the data, so that no program can express them. Arrays are
// contiguous.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <span>

namespace cisoid::cpu {

// Writes the positions of the bytes that are not zero to the memory that allocate(count) gives.
void list_nonzero(std::span<const std::uint8_t> flags,
                  const std::function<std::int64_t*(std::int64_t)>& allocate);

// The lines through the points (knots, heights), at each x. The knots ascend, and there is at least
// one.
template <typename Height>
struct Polyline {
  std::span<const double> knots;
  const Height* heights;
  Height left;  // Before the first knot.
  Height right;
};
void interpolate(const Polyline<double>& line, std::span<const double> x, double* y);
void interpolate(const Polyline<std::complex<double>>& line, std::span<const double> x,
                 std::complex<double>* y);

}  // namespace cisoid::cpu
