#include "cisoid/cosine.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND(fft) {
  const auto def_kind = [&](const std::string& name, auto one, auto many) {
    def(module, name.c_str(), "x", one, {.defaulted = "norm"});
    def(module, (name + "n").c_str(), "x", many, {.checked = "s axes", .defaulted = "norm"});
  };
  def_kind("dct", dct, dctn);
  def_kind("idct", idct, idctn);
  def_kind("dst", dst, dstn);
  def_kind("idst", idst, idstn);
}

}  // namespace cisoid::python
