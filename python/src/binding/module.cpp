#include "binding/module.hpp"

#include <map>
#include <string>

#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

auto& parts() {
  static std::multimap<std::string, void (*)(nb::module_&)> all;
  return all;
}

}  // namespace

bool add_part(std::string_view submodule, void (*bind)(nb::module_&)) noexcept {
  parts().emplace(submodule, bind);
  return true;
}

}  // namespace cisoid::python

NB_MODULE(_core, module) {
  using namespace cisoid::python;
  // Other libraries may still hold our arrays when the interpreter ends, and that is no fault.
  nb::set_leak_warnings(false);
  import_numpy();
  for (const auto& [name, bind] : parts()) {
    nb::module_ part = name.empty() ? module : module.def_submodule(name.c_str());
    bind(part);
  }
}
