#include "modules.hpp"

namespace cisoid::python {

void bind_matlab(nanobind::module_& /*module*/) {}

}  // namespace cisoid::python
