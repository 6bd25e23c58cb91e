#include "cpu/tile.hpp"

#include <algorithm>

namespace cisoid::cpu {

Grid::Grid(const Shape& shape, int first, int last, Sweep outer, Sweep inner) {
  for (int axis = last - 1; axis >= first; --axis) {
    const int64_t length = axis == inner.axis ? inner.count : axis == outer.axis ? outer.count : 1;
    const int64_t cells = ceil_div(shape[axis], length);
    if (cells > 1) last_first_.push_back({axis, length, cells});
    cells_ *= cells;
  }
}

void Grid::locate(int64_t cell, std::vector<int64_t>& origin) const {
  for (const Axis& axis : last_first_) {
    origin[axis.axis] = cell % axis.cells * axis.cell_length;
    cell /= axis.cells;
  }
}

int choose_axis(const backend::Program& program, int first, int last, int64_t enough, int except) {
  const Shape& shape = program.shape;
  int best = no_axis;
  for (int axis = last - 1; axis >= first; --axis) {
    if (axis == except) continue;
    if (best == no_axis ||
        (std::min(shape[axis], shape[best]) >= enough ? backend::is_denser(program, axis, best)
                                                      : shape[axis] > shape[best])) {
      best = axis;
    }
  }
  return best;
}

Sweep rows_of_block(const Shape& shape, int axis, const Sweep& inner) {
  if (axis == no_axis) return {};
  return {axis, std::clamp<int64_t>(block_points / inner.count, 1, shape[axis])};
}

}  // namespace cisoid::cpu
