#pragma once

#include "binding/module.hpp"
#include "cisoid/array.hpp"

namespace cisoid::python {

// The class Array, which the first call makes. Several files add methods to it.
nb::class_<Array> array_class(nb::module_& module);

}  // namespace cisoid::python
