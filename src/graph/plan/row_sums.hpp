// A sum over the rows of a transform's results, as in mean(abs(fft(x)), axis 0). The transform adds
// up several rows before it stores anything, and the reduction gets only those partial sums.
#pragma once

#include <optional>
#include <vector>

#include "graph/plan/partition.hpp"

namespace cisoid::graph {

struct RowSum {
  NodeId terms;        // In the transform's epilogue. Only the sum uses it.
  int axis;            // The transform's.
  std::int64_t steps;  // The most rows in a partial sum.
  // Partial sum g has rows g, g + groups, and so on, so that neighbours in memory run together.
  std::int64_t groups;
  Shape shape;  // Of the partial sums: that of the terms, with `groups` in place of the rows.
};

std::optional<RowSum> find_row_sum(const Graph& graph, const Partition& partition,
                                   NodeId transform);

// Gives a transform's programs a first axis of sum.steps, along which the store sums its value.
void fold_rows(const std::vector<backend::Program*>& programs, const RowSum& sum);

}  // namespace cisoid::graph
