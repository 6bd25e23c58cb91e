#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "backend/order.hpp"

namespace cisoid::cpu {

// For a Sort or a Select.
std::unique_ptr<backend::Executable> order_rows(const backend::Order& order);

std::unique_ptr<backend::Executable> order_windows(const backend::Order& order,
                                                   const backend::RankFilter& filter);

}  // namespace cisoid::cpu
