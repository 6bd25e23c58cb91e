#include "backend/matmul.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "backend/rewrite.hpp"
#include "core/layout.hpp"

namespace cisoid::backend {
namespace {

// The product of two programs' results. They have one shape, and no inputs.
Program multiplied(Program first, Program second) {
  if (is_complex(result_dtype(second))) std::swap(first, second);  // A real factor comes second.
  const Value factor = first.result;
  Program both = chained(std::move(first), second);
  both.result = append(
      both,
      {Opcode::apply, both.code[factor].dtype, Op::multiply, {factor, both.result, no_value}});
  return both;
}

// Sums `terms`, whose axes are those of the product and one more, and stores as `matmul` does.
Reduce summed(const Program& terms, const Matmul& matmul) {
  std::vector<int> axes = axes_of(matmul.store.shape);
  std::erase_if(axes, [&](int axis) { return matmul.store.shape[axis] == 1; });
  if (axes.empty()) axes = {0};
  Shape shape;
  for (const int axis : axes) shape.push_back(matmul.store.shape[axis]);

  Program narrowing{shape, {{Opcode::input, wide_type(matmul.dtype())}}, 0};
  if (wide_type(matmul.dtype()) != matmul.dtype()) {
    narrowing.result = append(
        narrowing,
        {.opcode = Opcode::cast, .dtype = matmul.dtype(), .operands = {0, no_value, no_value}});
  }
  Program finish = chained(std::move(narrowing), with_axes(matmul.store, axes, shape));
  axes.push_back(static_cast<int>(terms.shape.size()) - 1);
  shape.push_back(terms.shape.back());
  return {Reduction::sum, with_axes(terms, axes, shape), std::move(finish)};
}

// The program with a new axis before the one at `position`.
Program with_new_axis(const Program& program, int position, std::int64_t length) {
  std::vector<int> axes = axes_of(program.shape);
  Shape shape = program.shape;
  axes.insert(axes.begin() + position, new_axis);
  shape.insert(shape.begin() + position, length);
  return with_axes(program, axes, std::move(shape));
}

}  // namespace

std::int64_t Matmul::batches() const {
  return core::element_count(std::span(store.shape).first(batch_rank()));
}

DType Matmul::dtype() const { return result_dtype(is_complex(result_dtype(left)) ? left : right); }

int Matmul::buffer_count() const {
  int count = 0;
  for (const Program* program : {&left, &right, &store}) {
    for_each_access(
        *program, [&](const Access& access, DType) { count = std::max(count, access.buffer + 1); });
  }
  return count;
}

Program with_axes(Program program, const std::vector<int>& sources, Shape shape) {
  for_each_affine(program, [&](Affine& index) {
    Strides strides;
    for (const int axis : sources) strides.push_back(axis == new_axis ? 0 : index.strides[axis]);
    index.strides = std::move(strides);
  });
  program.shape = std::move(shape);
  return program;
}

Matmul transposed(Matmul matmul) {
  std::swap(matmul.left, matmul.right);
  permute_axes(matmul.store, axes_of(matmul.store.shape, true));
  return matmul;
}

Reduce as_reduction(const Matmul& matmul) {
  const int row_axis = matmul.batch_rank();
  return summed(multiplied(with_new_axis(matmul.left, row_axis + 1, matmul.columns()),
                           with_new_axis(matmul.right, row_axis, matmul.rows())),
                matmul);
}

SharedProduct in_shares(const Matmul& matmul, std::int64_t shares, int buffer) {
  Shape shape = matmul.store.shape;
  shape.insert(shape.begin(), shares);
  std::vector<int> axes = axes_of(shape);
  const Access partials = dense_access(buffer, shape, axes);
  Program terms = loading(shape, matmul.dtype(), partials);
  std::ranges::rotate(axes, axes.begin() + 1);
  permute_axes(terms, axes);
  return {{with_new_axis(matmul.left, 0, shares), with_new_axis(matmul.right, 0, shares),
           storing(shape, matmul.dtype(), partials)},
          summed(terms, matmul)};
}

}  // namespace cisoid::backend
