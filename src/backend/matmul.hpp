#pragma once

#include "backend/primitives.hpp"

namespace cisoid::backend {

struct Matmul {
  Program left;
  Program right;
  Program store;
};

}  // namespace cisoid::backend
