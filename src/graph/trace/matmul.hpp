#pragma once

#include "cisoid/array.hpp"
#include "graph/trace/role.hpp"

namespace cisoid::graph {

namespace kind {

struct Matmul {
  static constexpr Role role = Role::primitive;
};

}  // namespace kind

// The products of (batch..., m, k) and (batch..., k, n), with k at least 1. The types are those
// that backend::Matmul allows.
Array matmul(const Array& left, const Array& right);

}  // namespace cisoid::graph
