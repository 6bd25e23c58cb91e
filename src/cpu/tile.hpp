// The pieces in which programs are run.
#pragma once

#include <algorithm>
#include <vector>

#include "backend/program.hpp"
#include "cpu/parts.hpp"

namespace cisoid::cpu {

// The points that an instruction computes at a time: few enough for a program's values to stay in
// the first-level cache, and enough to hide the cost of interpreting it.
inline constexpr int64_t block_points = 1024;

inline constexpr int no_axis = -1;

// `count` points, `step` apart along an axis.
struct Sweep {
  int axis = no_axis;
  int64_t count = 1;
  int64_t step = 1;
};

// A rectangle of points. Both sweeps may run along one axis. In the cache, point i of the inner
// sweep in row `row` of the outer one lies at row * pitch + i.
struct Tile {
  const int64_t* origin;  // A coordinate for each axis.
  Sweep outer;
  Sweep inner;
  int64_t pitch = inner.count;
};

// Cuts the axes from `first` up to `last` of a shape into cells, numbered in row-major order.
class Grid {
 public:
  // A cell is `count` long on the axes of those sweeps that are in the range, and 1 on the others.
  Grid(const Shape& shape, int first, int last, Sweep outer = {}, Sweep inner = {});

  [[nodiscard]] int64_t cells() const { return cells_; }
  // Sets a cell's coordinates on the grid's axes.
  void locate(int64_t cell, std::vector<int64_t>& origin) const;

 private:
  struct Axis {
    int axis;
    int64_t cell_length;
    int64_t cells;
  };
  std::vector<Axis> last_first_;
  int64_t cells_ = 1;
};

// The sweep from `origin`, cut short at the end of its axis.
inline Sweep clipped(const Sweep& sweep, const Shape& shape, const std::vector<int64_t>& origin) {
  if (sweep.axis == no_axis) return sweep;
  return {sweep.axis, std::min(sweep.count, shape[sweep.axis] - origin[sweep.axis]), sweep.step};
}

// Of the axes from `first` up to `last` but `except`: the densest that is at least `enough` long,
// or else the longest. It is no_axis if there is none.
int choose_axis(const backend::Program& program, int first, int last, int64_t enough,
                int except = no_axis);

// As many rows along an axis, which may be no_axis, as make a block with the inner sweep.
Sweep rows_of_block(const Shape& shape, int axis, const Sweep& inner);

}  // namespace cisoid::cpu
