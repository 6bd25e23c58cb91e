#include "cpu/order/routes.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {

std::unique_ptr<backend::Executable> prepare(const backend::Order& order) {
  const auto* filter = std::get_if<backend::RankFilter>(&order.task);
  return filter != nullptr ? order_windows(order, *filter) : order_rows(order);
}

}  // namespace cisoid::cpu
