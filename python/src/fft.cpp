#include "modules.hpp"

namespace cisoid::python {

void bind_fft(nanobind::module_& /*module*/) {}

}  // namespace cisoid::python
