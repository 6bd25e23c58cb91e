#include "graph/trace/matmul.hpp"

#include <array>

#include "graph/trace/record.hpp"

namespace cisoid::graph {

Array matmul(const Array& left, const Array& right) {
  Node node = like(left, kind::Matmul{});
  node.shape.back() = right.shape().back();
  if (is_complex(right.dtype())) node.dtype = right.dtype();
  return record(std::move(node), std::array{left, right});
}

}  // namespace cisoid::graph
