#pragma once

#include "cisoid/array.hpp"
#include "graph/trace/role.hpp"

namespace cisoid::graph {

namespace kind {

struct Matmul {
  static constexpr Role role = Role::primitive;
};

}  // namespace kind

}  // namespace cisoid::graph
