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

Prepared prepare(Memory& memory, const backend::Order& order, const backend::RankFilter& filter) {
  Prepared network = by_network(memory, order, filter);
  return network ? std::move(network) : by_sliding(memory, order, filter);
}

Prepared prepare(Memory& memory, const backend::Order& order) {
  return std::visit([&](const auto& task) { return prepare(memory, order, task); }, order.task);
}

}  // namespace cisoid::cuda
