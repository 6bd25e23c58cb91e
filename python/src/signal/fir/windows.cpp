#include "cisoid/windows.hpp"
#include "binding/binding.hpp"
#include "signal/common/arguments.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  const Rules rules{.whole = "M"};
  def(module, "barthann", "M", barthann, rules);
  def(module, "bartlett", "M", bartlett, rules);
  def(module, "blackman", "M", blackman, rules);
  def(module, "blackmanharris", "M", blackmanharris, rules);
  def(module, "bohman", "M", bohman, rules);
  def(module, "boxcar", "M", boxcar, rules);
  def(module, "cosine", "M", cosine, rules);
  def(module, "exponential", "M", exponential, rules);
  def(module, "flattop", "M", flattop, rules);
  def(module, "hamming", "M", hamming, rules);
  def(module, "hann", "M", hann, rules);
  def(module, "lanczos", "M", lanczos, rules);
  def(module, "nuttall", "M", nuttall, rules);
  def(module, "parzen", "M", parzen, rules);
  def(module, "taylor", "M", taylor, rules);
  def(module, "triang", "M", triang, rules);
  def(module, "tukey", "M", tukey, rules);
  def(module, "chebwin", "M at", chebwin, rules);
  def(module, "dpss", "M NW", dpss, rules);
  def(module, "gaussian", "M std", gaussian, rules);
  def(module, "general_gaussian", "M p sig", general_gaussian, rules);
  def(module, "general_hamming", "M alpha", general_hamming, rules);
  def(module, "kaiser", "M beta", kaiser, rules);
  def(module, "kaiser_bessel_derived", "M beta", kaiser_bessel_derived, rules);
  def(module, "general_cosine", "M a", general_cosine, {.flattened = "a", .whole = "M"});
  def(module, "get_window", "window Nx", get_window, {.checked = "Nx"});
}

}  // namespace cisoid::python
