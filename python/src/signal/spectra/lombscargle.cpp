#include "cisoid/lombscargle.hpp"

#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND(signal) { def(module, "lombscargle", "x y freqs", lombscargle); }

}  // namespace cisoid::python
