// The library's exceptions as Python's. nanobind maps the standard ones: invalid_argument to
// ValueError, out_of_range to IndexError, overflow_error to OverflowError and bad_alloc to
// MemoryError.
#include "binding/call.hpp"
#include "binding/module.hpp"
#include "cisoid/error.hpp"
#include "cisoid/io.hpp"

namespace cisoid::python {
namespace {

// The Python class is never released, since an error may be raised at any time.
template <typename Error>
void translate_to(nb::object python_class) {
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          // A path, or text from a file, need not be UTF-8.
          const std::string text = error.what();
          const nb::object message =
              nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
          if (message.is_valid()) PyErr_SetObject(static_cast<PyObject*>(type), message.ptr());
        }
      },
      python_class.release().ptr());
}

}  // namespace

CISOID_BIND() {
  const nb::module_ errors = nb::module_::import_("cisoid._errors");
  translate_to<DTypeError>(errors.attr("DTypeError"));
  translate_to<TraceError>(errors.attr("TraceError"));
  translate_to<DeviceError>(errors.attr("DeviceError"));
  translate_to<io::FileError>(errors.attr("FileError"));
  translate_to<io::PipeClosed>(errors.attr("PipeClosed"));  // The last is tried first.
  translate_to<AxisError>(nb::module_::import_("numpy.exceptions").attr("AxisError"));
}

}  // namespace cisoid::python
