#include "cpu/order/routes.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {

std::unique_ptr<backend::Executable> prepare(const backend::Order& order) {
  return order_rows(order);
}

}  // namespace cisoid::cpu
