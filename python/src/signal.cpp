#include "modules.hpp"

namespace cisoid::python {

void bind_signal(nanobind::module_& /*module*/) {}

}  // namespace cisoid::python
