// NumPy's arrays and dtypes, as the library's and back.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

#include "binding/call.hpp"
#include "cisoid/array.hpp"

namespace cisoid::python {

// Call once, before anything else here.
void import_numpy();

bool is_numpy_array(nb::handle object);
bool is_numpy_scalar(nb::handle object);

// Whether a NumPy array has the byte order, alignment and strides that the library reads.
bool is_read_in_place(nb::handle array);

// An array on the CPU over whatever numpy.asarray takes. It copies only if it must.
Array wrap_host_data(std::string_view function, const Argument& argument);

// A view of an array on the CPU, or a download of one on a GPU.
nb::object to_numpy(const Array& x);

DType dtype_from_python(std::string_view function, const Argument& argument);
nb::object dtype_to_python(DType dtype);

}  // namespace cisoid::python
