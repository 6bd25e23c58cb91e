#include "cisoid/rank_filters.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "medfilt", "volume", medfilt);
  def(module, "medfilt2d", "input", medfilt2d);
  def(module, "order_filter", "a domain rank", order_filter, {.unmoved = "domain"});
}

}  // namespace cisoid::python
