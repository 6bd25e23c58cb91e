#include "cpu/recurrence/schedule.hpp"

#include <algorithm>

#include "cpu/parallel.hpp"
#include "cpu/recurrence/carry.hpp"

namespace cisoid::cpu {
namespace {

// Above this order, one row fills the vectors with its lags, and skips those that are zero.
constexpr int highest_order_in_lanes = 32;
constexpr int64_t shortest_segment = 256;
constexpr int64_t most_cuts = 64;
// On Zen 3, four sections on rows of float32 take 10% longer in runs of 512 bytes, and no less in
// runs of 4096.
constexpr int64_t run_bytes = 2048;
constexpr int64_t tile_points = 4096;
// Of interleaved rows. Threads on neighbouring strips fetch each other's cache lines, and narrow
// strips keep them apart: 384 columns in two strips take up to a third longer than in six.
constexpr int64_t strip_rows = 64;
constexpr int64_t most_rows = 256;
constexpr int64_t most_states = 1 << 14;  // Of a task's lanes together, to stay in the cache.

}  // namespace

Scheduler::Scheduler(const backend::Recurrence& recurrence, int lanes, double program_cost)
    : n_(recurrence.load.shape.back()),
      all_rows_(core::element_count(recurrence.load.shape) / n_),
      lanes_(lanes),
      states_(int64_t{recurrence.sections} * recurrence.order),
      sample_bytes_(part_bytes(result_dtype(recurrence.load))),
      may_vectorise_(recurrence.order <= highest_order_in_lanes) {
  const backend::Program& load = recurrence.load;
  const int last = static_cast<int>(load.shape.size()) - 1;
  axis_ = row_axis(load, lanes);
  axis_rows_ = load.shape[axis_];
  are_rows_dense_ = axis_rows_ > 1 && backend::is_denser(load, axis_, last);

  const int parts = is_complex(result_dtype(load)) ? 2 : 1;
  const int coefficient_parts = is_complex(recurrence.coefficients_dtype) ? 2 : 1;
  const double products =
      (2.0 * recurrence.order + 1) * recurrence.sections * parts * coefficient_parts;
  const auto states = static_cast<double>(states_ * coefficient_parts);
  program_cycles_ = 0.4 * program_cost + 0.5;
  row_cycles_ = std::max(9.0 * parts, 0.7 * products);
  lanes_cycles_ = 2 * products + 0.8 * lanes * parts;
  cut_cycles_ = 20.0 * states * states * parts;

  uncut_ = scored({.rows = {axis_}}, 1, n_);
  if (may_vectorise_) {
    const Schedule in_lanes = scored({.is_vectorised = true, .rows = {axis_, lanes}}, 1, n_);
    if (in_lanes.cycles < uncut_.cycles) uncut_ = in_lanes;
  }
  may_cut_ =
      may_vectorise_ && n_ >= 2 * shortest_segment && uncut_.score > 2 * table_cost(states, n_);
}

// `cuts` is the number of tasks along a row.
Schedule Scheduler::scored(Schedule schedule, int64_t cuts, int64_t settling) const {
  schedule.length = n_;
  if (cuts * schedule.task_segments > 1) {
    // An odd number of cache lines, so that the lanes do not share cache sets.
    schedule.length = round_up(ceil_div(n_, cuts * schedule.task_segments), max_lanes) | max_lanes;
    schedule.segments = ceil_div(n_, schedule.length);
    schedule.lead = std::min(settling, schedule.length);
  }
  const auto used_lanes =
      static_cast<double>(std::min(schedule.rows.count, axis_rows_) * schedule.task_segments);
  const int64_t groups = ceil_div(schedule.rows.count * schedule.task_segments, lanes_);
  const double step = (schedule.is_vectorised ? groups * lanes_cycles_ : row_cycles_) +
                      used_lanes * program_cycles_;
  const double task = step * static_cast<double>(schedule.length + schedule.lead) + 500;
  const int64_t tasks = all_rows_ / axis_rows_ * ceil_div(axis_rows_, schedule.rows.count) *
                        ceil_div(schedule.segments, schedule.task_segments);
  const bool carries = schedule.lead == schedule.length;
  const double carrying = carries ? cut_cycles_ * all_rows_ * schedule.segments : 0;
  schedule.cycles = task * tasks + carrying;
  // The mean of the times on a small machine and on a large one.
  schedule.score = task * (ceil_div(tasks, 2) + ceil_div(tasks, 32)) / 2 + carrying;
  return schedule;
}

Schedule Scheduler::choose(std::optional<int64_t> settling) const {
  Schedule best = uncut_;
  // Rows that interleave in memory stay together, so that it is read only once.
  const Sweep together = {axis_, are_rows_dense_ && axis_rows_ < lanes_ ? axis_rows_ : 1};
  for (int64_t cuts = 1; settling && cuts <= most_cuts; cuts *= 2) {
    for (const bool segments_in_lanes : {false, true}) {
      if (segments_in_lanes && are_rows_dense_ && axis_rows_ >= lanes_) continue;
      const Schedule kind = {.is_vectorised = true,
                             .rows = segments_in_lanes ? together : Sweep{axis_, lanes_},
                             .task_segments = segments_in_lanes ? lanes_ : 1};
      if (n_ < cuts * kind.task_segments * shortest_segment) continue;
      const Schedule candidate = scored(kind, cuts, *settling);
      if (candidate.score < best.score) best = candidate;
    }
  }
  return with_tiles(best);
}

// Subnormal states are flushed after each tile, so `steps` must not depend on the threads. The
// number of rows in a task may, since lanes do not affect each other.
Schedule Scheduler::with_tiles(Schedule schedule) const {
  if (!schedule.is_vectorised) {
    schedule.steps = std::min(n_, block_points);
    return schedule;
  }
  const int64_t run = run_bytes / sample_bytes_;
  if (schedule.task_segments > 1) {
    schedule.steps = std::max<int64_t>(round_up(run / schedule.rows.count, max_lanes), 32);
    return schedule;
  }
  schedule.is_across = are_rows_dense_;
  const int64_t steps_across = tile_points / std::min(round_up(axis_rows_, lanes_), strip_rows);
  schedule.steps = std::min(n_, schedule.is_across ? steps_across : run);
  const int64_t room = std::min({tile_points / schedule.steps, most_rows, most_states / states_});
  const int64_t width = std::max(room / lanes_ * lanes_, lanes_);
  // As many tasks as there are threads, or a multiple, and all of much the same width.
  const int64_t threads = ceil_div(get_num_threads(), all_rows_ / axis_rows_ * schedule.segments);
  const int64_t tasks = round_up(ceil_div(axis_rows_, width), threads);
  schedule.rows.count = round_up(ceil_div(axis_rows_, tasks), lanes_);
  return schedule;
}

}  // namespace cisoid::cpu
