// The parts of the extension module. Each is in the file of its name.
#pragma once

#include <nanobind/nanobind.h>

#include "cisoid/array.hpp"

namespace cisoid::python {

void bind_errors(nanobind::module_& module);
void bind_interrupts(nanobind::module_& module);
void bind_warnings(nanobind::module_& module);
void bind_devices(nanobind::module_& module);
nanobind::class_<Array> bind_array(nanobind::module_& module);
void bind_operators(nanobind::class_<Array>& array);
void bind_indexing(nanobind::class_<Array>& array);
void bind_creation(nanobind::module_& module);
void bind_manipulation(nanobind::module_& module);
void bind_elementwise(nanobind::module_& module);
void bind_reduction(nanobind::module_& module);
void bind_fuse(nanobind::module_& module);

// Each of these fills a submodule, such as _core.fft.
void bind_fft(nanobind::module_& module);
void bind_io(nanobind::module_& module);
void bind_signal(nanobind::module_& module);
void bind_streams(nanobind::module_& module);
void bind_windows(nanobind::module_& module);
void bind_matlab(nanobind::module_& module);
void bind_measure(nanobind::module_& module);

}  // namespace cisoid::python
