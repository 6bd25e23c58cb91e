// Arranging a program's axes as the primitives want them: few, long, and with the dense one last.
#pragma once

#include <vector>

#include "backend/primitives.hpp"

namespace cisoid::graph {

void arrange_map(backend::Program& program);

// Gives programs over one set of rows the shape (rows..., n), where n stands for `axes`. `states`
// are over the same rows, with one more axis at the end, which stays there.
void arrange_rows(const std::vector<backend::Program*>& programs, const std::vector<int>& axes,
                  const std::vector<backend::Program*>& states = {});

// The same for programs that have one more axis in front, which is summed and stays there. `axes`
// do not count it.
void arrange_summed_rows(const std::vector<backend::Program*>& programs, std::vector<int> axes);

void arrange_reduction(backend::Reduce& reduce, const std::vector<int>& reduced_axes);

}  // namespace cisoid::graph
