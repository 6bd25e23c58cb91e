#include "cisoid/channelize.hpp"

#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "channelize_poly", "x h n_chans", channelize_poly, {.unmoved = "h"});
}

}  // namespace cisoid::python
