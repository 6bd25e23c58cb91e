// One thread's work on a Recurrence: it stages a tile of samples, filters it and stores it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/kernels/recurrence.hpp"
#include "cpu/recurrence/schedule.hpp"

namespace cisoid::cpu {

struct RecurrenceRoutines {
  RecurrenceRoutines(const backend::Recurrence& recurrence, int row_axis);

  Routine load;
  Routine store;
  std::optional<Routine> initial_state;
  std::optional<Routine> final_state;
  // Where the real samples are, if a program does no more than move them.
  std::optional<backend::Access> source;
  std::optional<backend::Access> destination;
};

// Row r of the task's segment number s is in lane s * rows() + r.
template <typename T>
class RecurrenceTask {
 public:
  RecurrenceTask(const RecurrenceRoutines& routines, const RecurrenceKernels<T>& kernels,
                 const Schedule& schedule, const Cascade& cascade,
                 const backend::Bindings& bindings);

  // Turns to a cell of the rows, from one segment on. All the states become zero.
  void begin(const Grid& grid, int64_t cell, int64_t first_segment);
  [[nodiscard]] int64_t rows() const { return rows_.count; }

  // Both run the Recurrence's program, if it has one. The first is for the first segment, and
  // comes before any other state is set.
  void load_initial_state();
  void store_final_state(int64_t segment);

  // A lane's state, as carry.hpp lists it.
  void set_state(int64_t lane, std::span<const double> state);
  void get_state(int64_t lane, std::span<double> state) const;

  // Filters samples `first` up to `last` of the task's first so many segments.
  void filter(int64_t segments, int64_t first, int64_t last, bool stores);

 private:
  template <typename Visit>
  void for_each_tile(int64_t segments, int64_t first, int64_t count, const Visit& visit);
  template <typename Visit>
  void for_each_section(int64_t first_lane, const Visit& visit);
  void filter_in_lanes(int64_t segments, int64_t first, int64_t count, int64_t left, bool stores);
  void run_load(int64_t segments, int64_t first, int64_t count);
  void run_store(int64_t segments, int64_t first, int64_t count);
  [[nodiscard]] Parts<T> staged() const {
    return {staging_[0].re, parts_ == 2 ? staging_[0].im : nullptr};
  }
  [[nodiscard]] std::optional<Lanes<T>> in_memory(const std::optional<backend::Access>& access,
                                                  int64_t segments, int64_t first);
  [[nodiscard]] int last_axis() const { return static_cast<int>(origin_.size()) - 2; }

  const RecurrenceRoutines* routines_;
  RecurrenceKernels<T> kernels_;
  Schedule schedule_;
  const Cascade* cascade_;
  const backend::Bindings* bindings_;
  int parts_;
  int64_t width_;  // The lanes, used or not.
  int64_t state_pitch_;
  Evaluator load_;
  Evaluator store_;
  std::optional<Evaluator> initial_state_;
  std::optional<Evaluator> final_state_;
  ComplexArrays<T> staging_;
  ComplexArrays<double> states_;
  Block work_;
  Lookahead ahead_;
  std::vector<int64_t> origin_;  // With a coordinate to spare, for the states' programs.
  Sweep rows_;
  int64_t start_ = 0;  // Of the first segment.
};

}  // namespace cisoid::cpu
