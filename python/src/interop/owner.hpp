#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "binding/gil.hpp"

namespace cisoid::python {

// Holds a Python object for the library, which may let go of it on any thread.
inline std::shared_ptr<const void> as_owner(nanobind::object object) {
  return {object.release().ptr(), [](PyObject* held) {
            if (Py_IsInitialized() == 0) return;
            const WithGil locked;
            Py_DECREF(held);
          }};
}

}  // namespace cisoid::python
