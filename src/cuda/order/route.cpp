#include "core/layout.hpp"
#include "cuda/order/routes.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

KernelWriter row_writer(const backend::Order& order, std::int64_t overhang) {
  KernelWriter writer(fits_32_bits({&order.load, &order.store}, overhang));
  writer.type("Value", type_name(backend::result_dtype(order.load)));
  writer.constant("rank", std::ssize(order.load.shape));
  writer.index("rows", core::element_count(row_axes(order.load)));
  writer.index("length", order.load.shape.back());
  writer.locator("locate_row", row_axes(order.load));
  writer.program("load", order.load, 0);
  writer.program("store", order.store, std::holds_alternative<backend::Select>(order.task) ? 2 : 1);
  return writer;
}

Prepared prepare(Memory& memory, const backend::Order& order) {
  if (const auto* sort = std::get_if<backend::Sort>(&order.task))
    return prepare(memory, order, *sort);
  return prepare(memory, order, std::get<backend::Select>(order.task));
}

}  // namespace cisoid::cuda
