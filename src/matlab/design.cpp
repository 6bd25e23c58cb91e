#include <algorithm>

#include "cisoid/matlab.hpp"
#include "design/firls.hpp"
#include "design/windows.hpp"
#include "signal/common/designed.hpp"

namespace cisoid::matlab {
namespace {

// A differentiator's error counts relative to its amplitude, except where that is 0.
void weigh_as_differentiator(design::Band& band) {
  constexpr double nearly_zero = 2e-5;  // MATLAB's way round the weight's pole.
  band.relative = band.start_amplitude != 0 || band.stop_amplitude != 0;
  if (band.relative && band.start == 0) band.start = std::min(nearly_zero, band.stop);
  // Its sines have the opposite sign to a Hilbert transformer's.
  band.start_amplitude = -band.start_amplitude;
  band.stop_amplitude = -band.stop_amplitude;
}

}  // namespace

Array firls(Count n, const std::vector<double>& f, const std::vector<double>& a,
            const FirlsOptions& options) {
  constexpr std::string_view function = "matlab::firls";
  design::check_length(function, "n", n, 0);
  std::vector<design::Band> bands = design::make_bands(function, f, a, options.w, 1);
  if (options.ftype == FilterType::differentiator || options.ftype == FilterType::d) {
    std::ranges::for_each(bands, weigh_as_differentiator);
  }
  if (bands.size() > 1 && design::is_seamless(bands)) {
    const double weight = bands.front().weight;
    bands.insert(bands.begin(), {0, f.front(), 0, 0, weight});
    bands.push_back({f.back(), 1, 0, 0, weight});
  }
  const bool needs_centre_tap = !options.ftype && f.back() == 1 && a.back() != 0;
  const std::int64_t order = n + (needs_centre_tap ? n % 2 : 0);
  return signal::designed_array(function, options.dtype, options.device, [&] {
    return design::firls(function, order + 1, bands,
                         options.ftype ? design::Symmetry::odd : design::Symmetry::even);
  });
}

Array kaiser(Count L, const KaiserOptions& options) {
  constexpr std::string_view function = "matlab::kaiser";
  const Window window("kaiser", {options.beta});
  return signal::designed_array(function, options.dtype, options.device,
                                [&] { return design::window_values(function, window, L, true); });
}

}  // namespace cisoid::matlab
