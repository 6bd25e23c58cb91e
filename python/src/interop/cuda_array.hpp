// Arrays shared with other libraries through version 3 of the CUDA array interface.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

#include "interop/foreign.hpp"

namespace cisoid::python {

Device cuda_array_device(std::string_view function, nb::handle producer);
ForeignMemory import_cuda_array(std::string_view function, nb::handle producer);

// The __cuda_array_interface__ of a cisoid.Array.
nb::dict export_cuda_array(nb::handle array);

}  // namespace cisoid::python
