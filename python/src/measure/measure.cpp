#include "cisoid/measure.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "estimate_delay", "a b", estimate_delay);
  def(module, "fourier_shift", "input shift",
      [](const Array& input, const Array& shift, const FourierShiftOptions& options) {
        return fourier_shift(input, shift, options);
      });
  def(module, "register_translation", "a b", register_translation);
  def(module, "match_template", "image template", match_template);
  def(module, "piv", "a b", piv);
}

}  // namespace cisoid::python
