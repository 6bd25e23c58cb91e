#include "cisoid/matmul.hpp"

#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/matmul.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "matmul";

// The type in which an operand is multiplied. Unsigned sums wrap to the same low bits as signed
// ones. A count of true pairs may round, but never to 0.
DType factor_type(DType operand, DType result) {
  if (is_inexact(result)) return is_complex(operand) ? result : core::real_type(result);
  if (result == bool_) return float32;
  return itemsize(result) == 8 ? uint64 : uint32;
}

Shape with_matrix(Shape batch, std::int64_t rows, std::int64_t columns) {
  batch.insert(batch.end(), {rows, columns});
  return batch;
}

Shape batch_of(const Array& x) { return {x.shape().begin(), x.shape().end() - 2}; }

// Both have two axes or more.
Array multiply_matrices(const Array& a, const Array& b) {
  const Shape batch = core::check_broadcast(function, batch_of(a), batch_of(b));
  const std::int64_t m = a.shape().end()[-2];
  const std::int64_t k = a.shape().back();
  const std::int64_t n = b.shape().back();
  const DType dtype = result_type(a.dtype(), b.dtype());
  const Shape shape = with_matrix(batch, m, n);
  core::check_shape(function, shape);
  if (k == 0) return graph::constant(0, dtype, shape, a.device());
  const auto factor = [&](const Array& x, const Shape& whole) {
    core::check_shape(function, whole);
    const Array typed = ops::as_type(x, factor_type(x.dtype(), dtype));
    return x.shape() == whole ? typed : ops::stretch(function, typed, whole);
  };
  const Array left = factor(a, with_matrix(batch, m, k));
  return ops::as_type(graph::matmul(left, factor(b, with_matrix(batch, k, n))), dtype);
}

Array product(const Array& a, const Array& b) {
  const Array matrices = multiply_matrices(a.ndim() == 1 ? reshape(a, {1, a.size()}) : a,
                                           b.ndim() == 1 ? reshape(b, {b.size(), 1}) : b);
  Shape shape = batch_of(matrices);
  if (a.ndim() > 1) shape.push_back(a.shape().end()[-2]);
  if (b.ndim() > 1) shape.push_back(b.shape().back());
  return shape == matrices.shape() ? matrices : reshape(matrices, shape);
}

}  // namespace

Array matmul(const Array& a, const Array& b, const OutOptions& options) {
  if (a.ndim() == 0 || b.ndim() == 0) {
    core::fail(function, "shapes are {} and {}, but each needs an axis; use * to scale an array",
               core::format_shape(a.shape()), core::format_shape(b.shape()));
  }
  const std::int64_t rows_of_b = b.shape()[std::max(b.ndim() - 2, 0)];
  if (a.shape().back() != rows_of_b) {
    core::fail(function, "shapes {} and {} do not fit: {} columns meet {} rows",
               core::format_shape(a.shape()), core::format_shape(b.shape()), a.shape().back(),
               rows_of_b);
  }
  core::check_same_device(function, a, b);
  if (options.out) return ops::deliver(function, options, [&] { return product(a, b); });
  return graph::prepared(
      [](const int& /*none*/, const Array& x, const Array& y) { return product(x, y); }, 0, a, b);
}

}  // namespace cisoid
