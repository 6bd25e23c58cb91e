#include "modules.hpp"

namespace cisoid::python {

void bind_windows(nanobind::module_& /*module*/) {}

}  // namespace cisoid::python
