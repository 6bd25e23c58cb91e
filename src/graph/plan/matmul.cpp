// The step of a matrix product.
//
// Any axis of the result along which the right operand does not change can serve as the rows, and
// likewise for the columns. So a batch of matrices times one matrix becomes one large product.
#include "backend/matmul.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/all_primitives.hpp"
#include "backend/rewrite.hpp"
#include "graph/plan/axes.hpp"
#include "graph/plan/planner.hpp"

namespace cisoid::graph {
namespace {

using backend::new_axis;

bool changes_along(const Program& program, int axis) {
  bool changes = false;
  backend::for_each_affine(
      program, [&](const backend::Affine& index) { changes |= index.strides[axis] != 0; });
  return changes;
}

// Removes from `axes`, and returns, the best one along which `other` does not change: the last that
// is long enough for a tile, or else the longest.
int take_axis(std::vector<int>& axes, const Program& other) {
  constexpr std::int64_t long_enough = 16;
  int best = new_axis;
  for (const int axis : axes) {
    if (changes_along(other, axis)) continue;
    if (best == new_axis || other.shape[axis] >= std::min(other.shape[best], long_enough))
      best = axis;
  }
  std::erase(axes, best);
  return best;
}

// The programs are over (results..., depth).
void arrange(backend::Matmul& matmul) {
  arrange_rows({&matmul.left, &matmul.right, &matmul.store},
               {static_cast<int>(matmul.left.shape.size()) - 1});
  const Shape shape = matmul.left.shape;
  std::vector<int> batch = backend::axes_of(shape);
  const int depth = batch.back();
  batch.pop_back();
  const int columns = take_axis(batch, matmul.left);
  const int rows = take_axis(batch, matmul.right);
  if (batch.empty()) batch = {new_axis};
  const auto keep = [&](Program& program, int first, int second) {
    std::vector<int> axes = batch;
    axes.insert(axes.end(), {first, second});
    Shape lengths;
    for (const int axis : axes) lengths.push_back(axis == new_axis ? 1 : shape[axis]);
    program = backend::with_axes(std::move(program), axes, std::move(lengths));
  };
  keep(matmul.left, rows, depth);
  keep(matmul.right, columns, depth);
  keep(matmul.store, rows, columns);
}

}  // namespace

void plan(Planner& planner, NodeId id, const kind::Matmul& /*kind*/) {
  const Node& node = planner.graph[id];
  const Node& left = planner.graph[node.inputs[0]];
  Shape shape = node.shape;
  shape.push_back(left.shape.back());
  const int first = static_cast<int>(node.shape.size()) - 2;
  const int second = first + 1;
  const auto spread = [&](Program program, int rows, int columns, int depth) {
    std::vector<int> axes = backend::axes_of(shape);
    axes.resize(first);
    axes.insert(axes.end(), {rows, columns, depth});
    return backend::with_axes(std::move(program), axes, shape);
  };
  backend::Matmul matmul{
      spread(planner.load_program(node.inputs[0]), first, new_axis, second),
      spread(planner.load_program(node.inputs[1]), new_axis, second, first),
      // A complex product that gives an infinity gives NaNs anyway.
      spread(backend::with_squared_parts(planner.store_program(id)), first, second, new_axis)};
  arrange(matmul);
  planner.add_step(
      fmt::format("matmul: {} by {}", describe(left), describe(planner.graph[node.inputs[1]])),
      node.device, matmul, {&matmul.left, &matmul.right, &matmul.store});
}

}  // namespace cisoid::graph
