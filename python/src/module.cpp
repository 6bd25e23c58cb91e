#include "analysis.hpp"
#include "modules.hpp"
#include "numpy.hpp"

NB_MODULE(_core, module) {
  using namespace cisoid::python;
  // Other libraries may still hold our arrays when the interpreter ends, and that is no fault.
  nb::set_leak_warnings(false);
  import_numpy();

  bind_errors(module);
  bind_warnings(module);
  bind_interrupts(module);
  bind_devices(module);
  nb::class_<cisoid::Array> array = bind_array(module);
  bind_operators(array);
  bind_indexing(array);
  bind_creation(module);
  bind_manipulation(module);
  bind_elementwise(module);
  bind_reduction(module);
  bind_fuse(module);

  const auto add_submodule = [&](const char* name, void (*bind)(nb::module_&)) {
    nb::module_ submodule = module.def_submodule(name);
    bind(submodule);
  };
  add_submodule("fft", bind_fft);
  add_submodule("signal", bind_signal);
  add_submodule("peaks", bind_peaks);
  add_submodule("spectra", bind_spectra);
  add_submodule("streams", bind_streams);
  add_submodule("windows", bind_windows);
  add_submodule("matlab", bind_matlab);
  add_submodule("measure", bind_measure);
  add_submodule("io", bind_io);
}
