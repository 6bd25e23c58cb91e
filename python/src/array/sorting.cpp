#include "cisoid/sorting.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND() {
  def(module, "sort", "a", sort);
  def(module, "argsort", "a", argsort);
  def(module, "partition", "a kth", partition);
  def(module, "argpartition", "a kth", argpartition);
}

}  // namespace cisoid::python
