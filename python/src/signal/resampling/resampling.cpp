#include "binding/binding.hpp"
#include "cisoid/resample.hpp"
#include "signal/common/arguments.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "upfirdn", "h x up down", upfirdn, {.unmoved = "h", .whole = "up down"});
  def(module, "resample_poly", "x up down", resample_poly, {.whole = "up down"});
  const auto with_times = [](const Array& x, Count num, const std::optional<Array>& t,
                             const ResampleOptions& options) -> std::vector<Array> {
    if (!t) return {resample(x, num, options)};
    const TimedSamples result = resample(x, num, *t, options);
    return {result.x, result.t};
  };
  def(module, "resample", "x num t", with_times, {.unmoved = "t"});
}

}  // namespace cisoid::python
