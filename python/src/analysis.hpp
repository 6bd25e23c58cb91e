// The submodules that cisoid.signal analyses a signal with. Each is in the file of its name.
#pragma once

#include <nanobind/nanobind.h>

namespace cisoid::python {

void bind_peaks(nanobind::module_& module);
void bind_spectra(nanobind::module_& module);

}  // namespace cisoid::python
