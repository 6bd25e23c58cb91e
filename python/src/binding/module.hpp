// The extension module, cisoid._core. Each file adds its own part, and nothing lists the files.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

namespace cisoid::python {

namespace nb = nanobind;

bool add_part(std::string_view submodule, void (*bind)(nb::module_&)) noexcept;

// Opens a file's one block of bindings, in which `module` is _core or the named submodule. The
// blocks run on import, in no particular order.
#define CISOID_BIND(submodule)                                  \
  static void bind_part(nb::module_& module);                   \
  static const bool is_added = add_part(#submodule, bind_part); \
  static void bind_part([[maybe_unused]] nb::module_& module)

}  // namespace cisoid::python
