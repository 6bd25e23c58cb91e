#include "resampling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "cisoid/filter_design.hpp"
#include "cisoid/resample.hpp"
#include "failure.hpp"

namespace cisoid::cli {
namespace {

constexpr std::int64_t max_standard_term = 1 << 20;  // resample_poly's limit.

}  // namespace

Ratio Ratio::in_lowest_terms() const {
  const std::int64_t divisor = std::gcd(up, down);
  return {up / divisor, down / divisor};
}

// By continued fractions, so that rates such as 0.1 Hz work too.
std::optional<Ratio> rate_ratio(double to, double from) {
  constexpr double tolerance = 4 * std::numeric_limits<double>::epsilon();
  double up = 1, down = 0, last_up = 0, last_down = 1;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): fmod is exact.
  for (double a = to, b = from; b > 0; a = std::exchange(b, std::fmod(a, b))) {
    const double term = std::round((a - std::fmod(a, b)) / b);
    last_up = std::exchange(up, term * up + last_up);
    last_down = std::exchange(down, term * down + last_down);
    if (!(up <= max_standard_term && down <= max_standard_term)) break;
    if (std::abs(up / down * from - to) <= tolerance * to) {
      return Ratio{std::llround(up), std::llround(down)};
    }
  }
  return std::nullopt;
}

ResamplingFilter resampling_filter(const std::string& quality, Ratio ratio, bool is_single) {
  const auto [up, down] = ratio.in_lowest_terms();
  const std::int64_t term = std::max(up, down);
  if (term == 1) return {ResamplePolyOptions().window};  // The samples are only copied.
  const std::int64_t max_term = quality == "standard" ? max_standard_term : 1 << 16;
  if (term > max_term) {
    fail(
        "--quality {} takes ratios of terms up to {}, and this one is {}/{}; round it, or resample "
        "in steps",
        quality, max_term, up, down);
  }
  if (quality == "standard") return {ResamplePolyOptions().window, 20 * term + 1};
  // The transition ends at the lower Nyquist frequency, so that nothing aliases. This share of the
  // band puts the -3 dB point at 95%, where SoX has its own.
  constexpr double transition = 0.088;
  const bool is_best = quality == "best";
  const double nyquist = 1 / static_cast<double>(term);
  const KaiserOrder order = kaiserord(is_best ? 200 : 125, transition * nyquist);
  // Sums in single precision would let through more than the best filter does.
  const Array taps = firwin(order.numtaps | 1, (1 - transition / 2) * nyquist,
                            {.window = Window("kaiser", {order.beta}),
                             .dtype = is_single && !is_best ? float32 : float64,
                             .device = Device::cpu()});
  return {taps, taps.size(), is_best};
}

}  // namespace cisoid::cli
