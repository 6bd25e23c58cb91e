#pragma once

#include "backend/order_task.hpp"
#include "backend/primitives.hpp"

namespace cisoid::backend {

// Sorts or selects in rows, or in a sliding window.
struct Order {
  Program load;   // (rows..., n). The result is int32, int64, float32 or float64.
  Program store;  // As the task says.
  OrderTask task;
};

}  // namespace cisoid::backend
