// The library's warnings as Python's.
#include "binding/call.hpp"
#include "binding/gil.hpp"
#include "binding/module.hpp"
#include "cisoid/warning.hpp"

namespace cisoid::python {

CISOID_BIND() {
  // The function is never released, since a warning may come at any time.
  const nb::handle issue =
      nb::object(nb::module_::import_("cisoid._errors").attr("issue")).release();
  set_warning_handler([issue](const Warning& warning) {
    const WithGil locked;
    const nb::bytes text(warning.message.data(), warning.message.size());
    const nb::tuple arguments = nb::make_tuple(text, static_cast<int>(warning.subject));
    const nb::object none =
        nb::steal(call_or_sleep(PyObject_CallObject, issue.ptr(), arguments.ptr()));
    if (!none.is_valid()) throw nb::python_error();
  });
}

}  // namespace cisoid::python
