#include "graph/trace/order.hpp"

#include "graph/trace/formula.hpp"
#include "graph/trace/record.hpp"

namespace cisoid::graph {

Array sort(const Array& x, int axis, const backend::Sort& task) {
  Node node = like(x, kind::Order{axis, task});
  if (task.gives_positions) node.dtype = int64;
  return record(std::move(node), x);
}

std::pair<Array, Array> select(const Array& x, int axis, const backend::Select& task) {
  const std::vector<Array> values = formulas([&] {
    Node node = like(x, kind::Order{axis, task});
    node.shape[axis] = std::ssize(task.ranks);
    const Array first = record(std::move(node), x);
    return std::vector{first, record(like(first, kind::Result{1}), first)};
  });
  return {values[0], values[1]};
}

Array rank_filter(const Array& x, const backend::RankFilter& task) {
  Node node = like(x, kind::Order{0, task});
  for (int axis = 0; axis < x.ndim(); ++axis) node.shape[axis] -= task.window[axis] - 1;
  return record(std::move(node), x);
}

}  // namespace cisoid::graph
