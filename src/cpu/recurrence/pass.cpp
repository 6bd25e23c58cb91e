// Runs a Recurrence's tasks, and carries states from each segment of a row to the next.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"
#include "cpu/recurrence/carry.hpp"
#include "cpu/recurrence/task.hpp"

namespace cisoid::cpu {
namespace {

// One run of one schedule.
template <typename T>
class Run {
 public:
  using Task = RecurrenceTask<T>;

  Run(const Shape& shape, const Schedule& schedule, int64_t state_size, Team<Task>& team)
      : schedule_(schedule),
        n_(shape.back()),
        grid_(shape, 0, static_cast<int>(shape.size()) - 1, schedule.rows),
        cuts_(ceil_div(schedule.segments, schedule.task_segments)),
        state_size_(state_size),
        ends_(grid_.cells() * schedule.rows.count * (schedule.segments - 1) * state_size),
        team_(team) {}

  // Filters the last `lead` samples of each segment from rest, or the whole of a row's first
  // segment from its initial state.
  void find_ends(int64_t lead) {
    for_each_task([&](Task& task, int64_t cell, int64_t first, int64_t last) {
      last = std::min(last, schedule_.segments - 1);
      if (first == last) return;
      if (first == 0 && lead == schedule_.length) task.load_initial_state();
      task.filter(last - first, schedule_.length - lead, schedule_.length, false);
      for (int64_t lane = 0; lane < (last - first) * task.rows(); ++lane) {
        task.get_state(lane, end_of(cell, lane % task.rows(), first + lane / task.rows()));
      }
    });
  }

  // Finds the ends of whole segments, and adds to each what is left of the one before.
  void carry(const Transition& transition) {
    find_ends(schedule_.length);
    for (int64_t row = 0; row < grid_.cells() * schedule_.rows.count; ++row) {
      for (int64_t segment = 1; segment < schedule_.segments - 1; ++segment) {
        transition.add(end_of(0, row, segment - 1), end_of(0, row, segment));
      }
    }
  }

  // The same, but the ends that are finite stay as they were found, so that a NaN changes no bit of
  // what it does not reach.
  void carry_non_finite(const Transition& transition) {
    const std::vector<double> settled = ends_;
    carry(transition);
    std::ranges::transform(ends_, settled, ends_.begin(), [](double carried, double found) {
      return std::isfinite(carried) ? found : carried;
    });
  }

  // Returns whether every segment that has a successor ended in a finite state.
  bool filter() {
    std::atomic<bool> is_finite = true;
    for_each_task([&](Task& task, int64_t cell, int64_t first, int64_t last) {
      const int64_t rows = task.rows();
      int64_t segments = last - first;
      if (first == 0) task.load_initial_state();
      for (int64_t lane = first == 0 ? rows : 0; lane < segments * rows; ++lane) {
        task.set_state(lane, end_of(cell, lane % rows, first + lane / rows - 1));
      }
      int64_t done = 0;
      if (last == schedule_.segments) {
        done = n_ - (last - 1) * schedule_.length;
        task.filter(segments, 0, done, true);
        task.store_final_state(--segments);
        if (segments == 0) return;
      }
      task.filter(segments, done, schedule_.length, true);
      std::vector<double> state(state_size_);
      for (int64_t lane = 0; lane < segments * rows; ++lane) {
        task.get_state(lane, state);
        if (!std::ranges::all_of(state, [](double w) { return std::isfinite(w); }))
          is_finite = false;
      }
    });
    return is_finite;
  }

 private:
  // Calls body(task, cell, first segment, the one after its last).
  template <typename Body>
  void for_each_task(const Body& body) {
    team_.for_each(grid_.cells() * cuts_, [&](Task& task, int64_t number) {
      const int64_t cell = number % grid_.cells();
      const int64_t first = number / grid_.cells() * schedule_.task_segments;
      task.begin(grid_, cell, first);
      body(task, cell, first, std::min(first + schedule_.task_segments, schedule_.segments));
    });
  }

  std::span<double> end_of(int64_t cell, int64_t row, int64_t segment) {
    const int64_t number = (cell * schedule_.rows.count + row) * (schedule_.segments - 1) + segment;
    return std::span(ends_).subspan(number * state_size_, state_size_);
  }

  const Schedule& schedule_;
  int64_t n_;
  Grid grid_;
  int64_t cuts_;
  int64_t state_size_;
  std::vector<double> ends_;  // The state after each segment but a row's last.
  Team<Task>& team_;
};

template <typename T>
class RecurrencePass final : public backend::Executable {
 public:
  explicit RecurrencePass(const backend::Recurrence& recurrence)
      : kernels_(recurrence_kernels<T>()),
        routines_(recurrence, row_axis(recurrence.load, kernels_.lanes)),
        scheduler_(recurrence, kernels_.lanes, routines_.load.cost() + routines_.store.cost()),
        coefficients_buffer_(recurrence.coefficients_buffer),
        has_complex_coefficients_(is_complex(recurrence.coefficients_dtype)),
        sections_(recurrence.sections),
        order_(recurrence.order) {}

  void run(const backend::Bindings& bindings) const override {
    const backend::Program& load = routines_.load.program();
    const int64_t n = load.shape.back();
    const Cascade cascade(bindings.buffers[coefficients_buffer_], has_complex_coefficients_,
                          sections_, order_);
    const Schedule schedule =
        scheduler_.choose(scheduler_.may_cut() ? settling_length(cascade, n) : std::nullopt);
    Team<RecurrenceTask<T>> team(threads_for(schedule.cycles), [&] {
      return RecurrenceTask<T>(routines_, kernels_, schedule, cascade, bindings);
    });
    const int64_t parts = is_complex(result_dtype(load)) ? 2 : 1;
    Run<T> run(load.shape, schedule, parts * cascade.states(), team);
    if (schedule.segments > 1 && schedule.lead < schedule.length) {
      run.find_ends(schedule.lead);
      if (run.filter()) return;
      // A NaN or an infinity never settles. No store has changed what the programs load.
      run.carry_non_finite(Transition(cascade, n, schedule.length));
    } else if (schedule.segments > 1) {
      run.carry(Transition(cascade, n, schedule.length));
    }
    run.filter();
  }

  [[nodiscard]] backend::Description describe() const override {
    const bool is_vectorised = scheduler_.choose(std::nullopt).is_vectorised;
    return {fmt::format("{}, {}{}", vector_set(),
                        is_vectorised ? "a row in each lane" : "one row at a time",
                        scheduler_.may_cut() ? ", or in segments if the poles allow" : "")};
  }

  [[nodiscard]] int64_t footprint_bytes() const override {
    int64_t bytes = routines_.load.footprint_bytes() + routines_.store.footprint_bytes();
    if (routines_.initial_state) bytes += routines_.initial_state->footprint_bytes();
    if (routines_.final_state) bytes += routines_.final_state->footprint_bytes();
    return bytes;
  }

 private:
  RecurrenceKernels<T> kernels_;
  RecurrenceRoutines routines_;
  Scheduler scheduler_;
  int coefficients_buffer_;
  bool has_complex_coefficients_;
  int sections_;
  int order_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Recurrence& recurrence) {
  if (core::real_type(result_dtype(recurrence.load)) == float32) {
    return std::make_unique<RecurrencePass<float>>(recurrence);
  }
  return std::make_unique<RecurrencePass<double>>(recurrence);
}

}  // namespace cisoid::cpu
