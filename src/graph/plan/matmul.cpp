// The step of a matrix product.
//
// Any axis of the result along which the right operand does not change can serve as the rows, and
// likewise for the columns. So a batch of matrices times one matrix becomes one large product.
#include "backend/matmul.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

// Each tile computes its lines of an operand anew. A costly operand that many tiles would read gets
// a step of its own instead. `uses` is the other operand's number of lines.
void store_if_reread(Planner& planner, Device device, Program& operand, std::int64_t uses) {
  constexpr std::int64_t two_tiles = 256;
  const int last = static_cast<int>(operand.shape.size()) - 1;
  const bool is_costly = std::ranges::any_of(operand.code, [](const backend::Instruction& one) {
    return one.opcode == backend::Opcode::apply && backend::is_costly(one.op);
  });
  if (!is_costly || uses <= std::min(two_tiles, 4 * operand.shape[last - 1])) return;

  const DType dtype = backend::result_dtype(operand);
  Program values = operand;
  for (int axis = 0; axis <= last; ++axis) {
    if (!changes_along(values, axis)) values.shape[axis] = 1;
  }
  const Node stored{kind::Stored{}, dtype, device, values.shape};
  const backend::Access access = backend::dense_access(
      planner.new_storage(device, values.shape, dtype).buffer, values.shape,
      backend::axes_of(values.shape, backend::is_denser(values, last - 1, last)));
  values.stores.push_back({std::exchange(values.result, no_value), access});
  planner.add_map(stored, std::move(values));
  operand = backend::loading(operand.shape, dtype, access);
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
  store_if_reread(planner, node.device, matmul.left, matmul.columns());
  store_if_reread(planner, node.device, matmul.right, matmul.rows());
  planner.add_step(
      fmt::format("matmul: {} by {}", describe(left), describe(planner.graph[node.inputs[1]])),
      node.device, matmul, {&matmul.left, &matmul.right, &matmul.store});
}

}  // namespace cisoid::graph
