// Least-squares linear-phase filters, on the host in double precision.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cisoid::design {

// The most taps for a design that may need a dense solve, whose time grows as their cube.
inline constexpr std::int64_t max_solved_taps = 8193;

// Frequencies run from 0 to 1, which is Nyquist. The desired amplitude is a line across the band.
struct Band {
  double start;
  double stop;
  double start_amplitude;
  double stop_amplitude;
  double weight;
  bool relative = false;  // Divides the weight by (f / 2)^2. Needs odd symmetry, and start > 0.
};

// Pairs up a caller's edges and amplitudes, and checks them. No weights means all 1.
std::vector<Band> make_bands(std::string_view function, const std::vector<double>& edges,
                             const std::vector<double>& amplitudes,
                             const std::vector<double>& weights, double nyquist);

// Whether the bands leave no gap between them, and have one constant weight.
bool is_seamless(const std::vector<Band>& bands);

// With t[k] = k - (numtaps - 1) / 2, the amplitude at f is the sum of taps[k] cos(pi f t[k]) for
// even symmetry, and of taps[k] sin(pi f t[k]) for odd.
enum class Symmetry { even, odd };

// The taps that minimise the integral of weight * (amplitude - desired)^2 over the bands.
std::vector<double> firls(std::string_view function, std::int64_t numtaps,
                          const std::vector<Band>& bands, Symmetry symmetry);

}  // namespace cisoid::design
