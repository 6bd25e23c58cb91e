// The nodes of backend::Order, whose tasks say what they compute. In each, x is int32, int64,
// float32 or float64.
#pragma once

#include <utility>

#include "backend/order_task.hpp"
#include "cisoid/array.hpp"
#include "graph/trace/role.hpp"

namespace cisoid::graph {

namespace kind {

struct Order {
  static constexpr Role role = Role::primitive;
  int axis;  // A RankFilter has none.
  backend::OrderTask task;
};

}  // namespace kind

Array sort(const Array& x, int axis, const backend::Sort& task);

// The values at the ranks, and the next ones. The ranks take the place of the axis.
std::pair<Array, Array> select(const Array& x, int axis, const backend::Select& task);

// x has at least one axis, and is no shorter than the window on any.
Array rank_filter(const Array& x, const backend::RankFilter& task);

}  // namespace cisoid::graph
