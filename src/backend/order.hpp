#pragma once

#include "backend/primitives.hpp"

namespace cisoid::backend {

struct Order {
  Program load;
  Program store;
};

}  // namespace cisoid::backend
