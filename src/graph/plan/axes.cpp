#include "graph/plan/axes.hpp"

#include <algorithm>
#include <cstdlib>

namespace cisoid::graph {
namespace {

using backend::Affine;
using backend::Program;

// For each new axis, the old ones that it is made of, outermost first.
using Groups = std::vector<std::vector<int>>;

std::vector<int> axes_except(const Program& program, const std::vector<int>& excluded) {
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(program.shape); ++axis) {
    if (std::ranges::count(excluded, axis) == 0) axes.push_back(axis);
  }
  return axes;
}

// Drops the axes of length 1, and joins neighbours that every index steps through evenly.
Groups merged(const std::vector<Program*>& programs, const std::vector<int>& axes) {
  const Shape& shape = programs.front()->shape;
  Groups groups(1);
  for (const int axis : axes) {
    if (shape[axis] == 1) continue;
    if (!groups.back().empty()) {
      const int outer = groups.back().back();
      bool even = true;
      for (const Program* program : programs) {
        backend::for_each_affine(*program, [&](const Affine& index) {
          even = even && index.strides[outer] == index.strides[axis] * shape[axis];
        });
      }
      if (!even) groups.emplace_back();
    }
    groups.back().push_back(axis);
  }
  return groups;
}

void regroup(Program& program, const Groups& groups) {
  backend::for_each_affine(program, [&](Affine& index) {
    Strides strides;
    for (const std::vector<int>& group : groups) {
      strides.push_back(group.empty() ? 0 : index.strides[group.back()]);
    }
    index.strides = std::move(strides);
  });
  Shape shape(groups.size(), 1);
  for (std::size_t k = 0; k < groups.size(); ++k) {
    for (const int axis : groups[k]) shape[k] *= program.shape[axis];
  }
  program.shape = std::move(shape);
}

}  // namespace

void arrange_map(Program& program) {
  std::vector<int> axes = axes_except(program, {});
  const Strides& strides = program.stores.front().access.index.strides;
  std::ranges::stable_sort(axes, std::greater(), [&](int axis) { return std::abs(strides[axis]); });
  regroup(program, merged({&program}, axes));
}

void arrange_rows(const std::vector<Program*>& programs, const std::vector<int>& axes,
                  const std::vector<Program*>& states) {
  std::vector<Program*> all = programs;
  all.insert(all.end(), states.begin(), states.end());
  Groups groups = merged(all, axes_except(*programs.front(), axes));
  for (const int axis : axes) groups.push_back({axis});
  const int extra_axis = static_cast<int>(programs.front()->shape.size()) - 1;
  for (Program* program : programs) regroup(*program, groups);
  groups.push_back({extra_axis});
  for (Program* state : states) regroup(*state, groups);
}

void arrange_summed_rows(const std::vector<Program*>& programs, std::vector<int> axes) {
  for (int& axis : axes) ++axis;
  std::vector<int> row_axes = axes_except(*programs.front(), axes);
  row_axes.erase(row_axes.begin());
  Groups groups = merged(programs, row_axes);
  groups.insert(groups.begin(), {0});
  for (const int axis : axes) groups.push_back({axis});
  for (Program* program : programs) regroup(*program, groups);
}

void arrange_reduction(backend::Reduce& reduce, const std::vector<int>& reduced_axes) {
  Groups groups = merged({&reduce.load, &reduce.finish}, axes_except(reduce.load, reduced_axes));
  regroup(reduce.finish, groups);

  // The extremes report positions, so only sums and products may take their points in another
  // order.
  std::vector<int> axes = reduced_axes;
  if (reduce.reduction == backend::Reduction::sum ||
      reduce.reduction == backend::Reduction::product) {
    for (std::size_t k = 1; k < axes.size(); ++k) {
      for (std::size_t at = k; at > 0 && backend::is_denser(reduce.load, axes[at - 1], axes[at]);
           --at) {
        std::swap(axes[at - 1], axes[at]);
      }
    }
  }
  for (std::vector<int>& group : merged({&reduce.load}, axes)) groups.push_back(std::move(group));
  regroup(reduce.load, groups);
}

}  // namespace cisoid::graph
