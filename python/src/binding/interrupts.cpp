// Ctrl-C during a long call. Python runs its signal handlers only when it is asked to.
#include "binding/call.hpp"
#include "binding/gil.hpp"
#include "binding/module.hpp"
#include "cisoid/embedding.hpp"
#include "cisoid/fuse.hpp"

namespace cisoid::python {

CISOID_BIND() {
  detail::set_interrupt_check([] {
    const WithGil locked;
    // A handler may call the library.
    detail::run_untraced([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
  });
}

}  // namespace cisoid::python
