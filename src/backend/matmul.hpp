// The matrix primitive, and the rewritings of it that both back ends use.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/primitives.hpp"

namespace cisoid::backend {

// product[i, j] = sum over t of left[i, t] * right[j, t], at each point of one or more batch axes.
//
// The operands are floating-point of one precision, each real or complex, or else both uint32 or
// both uint64. The product is complex if either is. Its error does not grow with the depth.
struct Matmul {
  Program left;   // (batch..., rows, depth)
  Program right;  // (batch..., columns, depth)
  Program store;  // (batch..., rows, columns). Input 0 is the product.

  [[nodiscard]] int batch_rank() const { return static_cast<int>(store.shape.size()) - 2; }
  [[nodiscard]] std::int64_t batches() const;
  [[nodiscard]] std::int64_t rows() const { return store.shape[batch_rank()]; }
  [[nodiscard]] std::int64_t columns() const { return store.shape.back(); }
  [[nodiscard]] std::int64_t depth() const { return left.shape.back(); }
  [[nodiscard]] DType dtype() const;
  // One more than the highest buffer that it uses.
  [[nodiscard]] int buffer_count() const;
};

// The terms of a product go into running sums of this many, or twice as many if that is all of
// them. Such a sum stays within the accuracy contract even if every term rounds the same way.
inline constexpr int running_sum_terms = 128;

inline constexpr int new_axis = -1;

// Axis k of the result is the program's axis sources[k], or a new one along which nothing changes.
// On the axes that are left out, the program is taken at 0.
Program with_axes(Program program, const std::vector<int>& sources, Shape shape);

// The same results, with the operands exchanged.
Matmul transposed(Matmul matmul);

// The same results, as a sum of element-wise products.
Reduce as_reduction(const Matmul& matmul);

// For a long depth and few results. `products` has a new first batch axis, which counts shares of
// the depth, and stores into a buffer of shares * batches * rows * columns elements. Its kernel
// must keep each share to its own part of the depth. `sum` adds them up, and stores the results.
struct SharedProduct {
  Matmul products;
  Reduce sum;
};
SharedProduct in_shares(const Matmul& matmul, std::int64_t shares, int buffer);

}  // namespace cisoid::backend
