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

constexpr std::int64_t max_term = 1 << 20;  // resample_poly's limit.

// The frequencies are shares of the upsampled signal's Nyquist frequency.
ResamplingStage kaiser_stage(Ratio ratio, double cutoff, double width, double attenuation,
                             DType dtype) {
  const KaiserOrder order = kaiserord(attenuation, width);
  const Array taps =
      firwin(order.numtaps | 1, cutoff,
             {.window = Window("kaiser", {order.beta}), .dtype = dtype, .device = Device::cpu()});
  return {ratio, taps, taps.size()};
}

}  // namespace

Ratio Ratio::in_lowest_terms() const {
  const std::int64_t divisor = std::gcd(up, down);
  return {up / divisor, down / divisor};
}

std::int64_t Ratio::outputs_for(std::int64_t samples) const {
  return samples / down * up + (samples % down * up + down - 1) / down;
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
    if (!(up <= max_term && down <= max_term)) break;
    if (std::abs(up / down * from - to) <= tolerance * to) {
      return Ratio{std::llround(up), std::llround(down)};
    }
  }
  return std::nullopt;
}

std::vector<ResamplingStage> resampling_stages(const std::string& quality, Ratio ratio,
                                               bool is_single) {
  const auto [up, down] = ratio.in_lowest_terms();
  const std::int64_t term = std::max(up, down);
  if (term == 1) return {};
  if (term > max_term) {
    fail("a ratio's terms may be up to {}, and this one is {}/{}; round it, or resample in steps",
         max_term, up, down);
  }
  if (quality == "standard") return {{{up, down}, ResamplePolyOptions().window, 20 * term + 1}};

  const double attenuation = quality == "best" ? 200 : 125;
  // Sums in single precision would let through more than the best filter does.
  const DType dtype = is_single && quality != "best" ? float32 : float64;
  // The transition ends at the lower Nyquist frequency, so that nothing aliases. This share of the
  // band puts the -3 dB point at 95%, where SoX has its own.
  const auto steep = [&](Ratio rates) {
    constexpr double transition = 0.088;
    const double nyquist = 1 / static_cast<double>(std::max(rates.up, rates.down));
    return kaiser_stage(rates, (1 - transition / 2) * nyquist, transition * nyquist, attenuation,
                        dtype);
  };
  if (term <= 4096 && term < 4 * std::min(up, down)) return {steep({up, down})};

  // That filter has 185 taps for each unit of the term, and for each sample at the higher rate. So
  // for a large term or factor it only halves or doubles the rate, and the rest is done at twice
  // the lower rate. There the signal fills half the band, and a wide transition takes a tenth of
  // the taps.
  const Ratio rest = (up < down ? Ratio{2 * up, down} : Ratio{up, 2 * down}).in_lowest_terms();
  const double nyquist = 1 / static_cast<double>(up < down ? rest.down : rest.up);
  // Kaiser's formula falls short for so few taps a phase.
  const ResamplingStage gentle = kaiser_stage(rest, nyquist, nyquist, attenuation + 20, dtype);
  if (up < down) return {gentle, steep({1, 2})};
  return {steep({2, 1}), gentle};
}

}  // namespace cisoid::cli
