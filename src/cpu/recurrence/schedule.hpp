// Shares out a Recurrence among vector lanes and threads.
//
// Where the rows are too few for that, each is cut into segments. A first pass then finds the state
// in which each segment ends, and a second filters them all. The cuts depend on the shapes and the
// coefficients, and never on the number of threads.
#pragma once

#include <optional>

#include "backend/primitives.hpp"
#include "cpu/tile.hpp"

namespace cisoid::cpu {

// A task filters neighbouring segments of neighbouring rows, each in a lane of its own.
struct Schedule {
  bool is_vectorised = false;  // If not, a task has one lane.
  bool is_across = false;  // Whether programs sweep the rows, and not time, in their inner loop.
  Sweep rows;              // Of a task.
  int64_t task_segments = 1;
  int64_t segments = 1;  // Of a row.
  int64_t length = 0;    // Of a segment. The last may be shorter.
  int64_t lead = 0;      // The first pass starts so many samples before a segment's end.
  int64_t steps = 0;     // The samples of each lane that are in the cache at a time.
  double cycles = 0;     // An estimate, for all the tasks.
  double score = 0;      // Lower is quicker.
};

// The axis along which a task's rows lie.
inline int row_axis(const backend::Program& load, int lanes) {
  return choose_axis(load, 0, static_cast<int>(load.shape.size()) - 1, lanes);
}

class Scheduler {
 public:
  Scheduler(const backend::Recurrence& recurrence, int lanes, double program_cost);

  // Whether it may pay to find the filter's settling length.
  [[nodiscard]] bool may_cut() const { return may_cut_; }
  // With no settling length, the rows are not cut.
  [[nodiscard]] Schedule choose(std::optional<int64_t> settling) const;

 private:
  [[nodiscard]] Schedule scored(Schedule schedule, int64_t cuts, int64_t settling) const;
  [[nodiscard]] Schedule with_tiles(Schedule schedule) const;

  int64_t n_;
  int64_t all_rows_;
  int axis_;
  int64_t axis_rows_;
  bool are_rows_dense_;
  int64_t lanes_;
  int64_t states_;
  int64_t sample_bytes_;
  bool may_vectorise_;
  // Cycles for a sample in the programs, in one row, and in all the lanes; and for a cut.
  double program_cycles_;
  double row_cycles_;
  double lanes_cycles_;
  double cut_cycles_;
  Schedule uncut_;
  bool may_cut_;
};

}  // namespace cisoid::cpu
