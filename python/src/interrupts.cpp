// Ctrl-C during a long call. Python runs its signal handlers only when it is asked to.
#include "call.hpp"
#include "cisoid/embedding.hpp"
#include "cisoid/fuse.hpp"
#include "gil.hpp"
#include "modules.hpp"

namespace cisoid::python {

void bind_interrupts(nb::module_& /*module*/) {
  detail::set_interrupt_check([] {
    const WithGil locked;
    // A handler may call the library.
    detail::run_untraced([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
  });
}

}  // namespace cisoid::python
