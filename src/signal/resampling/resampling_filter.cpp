#include "signal/resampling/resampling_filter.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "design/firwin.hpp"
#include "signal/resampling/polyphase.hpp"

namespace cisoid::signal {

void check_rates(std::string_view function, std::int64_t up, std::int64_t down) {
  if (up < 1 || down < 1) {
    core::fail(function, "up and down must be at least 1, but are {} and {}", up, down);
  }
}

Array resampling_taps(std::string_view function, DType dtype, Device device, std::int64_t up,
                      std::int64_t down, const Window& window) {
  constexpr std::int64_t zero_crossings = 10;  // On each side of the centre.
  constexpr std::int64_t max_rate = (max_designed_taps - 1) / (2 * zero_crossings);
  const std::int64_t rate = std::max(up, down);
  if (rate > max_rate) {
    core::fail(function,
               "the ratio is {}/{} in lowest terms, and a filter is designed only for terms up to "
               "{}; round the ratio, pass your own taps as the window, or use resample",
               up, down, max_rate);
  }
  const core::Key key(std::string_view("resample_poly"), up, down, window);
  return cached_taps(key, dtype, device, [&] {
    std::vector<double> taps = design::firwin(function, 2 * zero_crossings * rate + 1,
                                              {1.0 / static_cast<double>(rate)}, window);
    for (double& tap : taps) tap *= static_cast<double>(up);
    return taps;
  });
}

}  // namespace cisoid::signal
