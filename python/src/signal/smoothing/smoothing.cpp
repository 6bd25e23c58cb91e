#include "cisoid/smoothing.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "detrend", "data", detrend);
  def(module, "savgol_coeffs", "window_length polyorder", savgol_coeffs,
      {.whole = "window_length"});
  def(module, "savgol_filter", "x window_length polyorder", savgol_filter,
      {.whole = "window_length"});
  def(module, "wiener", "im", wiener);
}

}  // namespace cisoid::python
