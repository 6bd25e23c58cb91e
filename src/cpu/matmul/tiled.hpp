// A matrix product in tiles that fit the cache.
#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "backend/matmul.hpp"
#include "cpu/parts.hpp"

namespace cisoid::cpu {

// The axis that goes across the lanes of a vector.
enum class LaneAxis : std::uint8_t { columns, depth };

// The operands are floating-point. With a `share_depth`, the first batch axis counts shares of the
// depth that are so long, as in backend::SharedProduct.
std::unique_ptr<backend::Executable> prepare_tiled(const backend::Matmul& matmul, LaneAxis axis,
                                                   int64_t share_depth = 0);

// The numbers of this type's precision in a vector.
int product_lanes(DType dtype);

}  // namespace cisoid::cpu
