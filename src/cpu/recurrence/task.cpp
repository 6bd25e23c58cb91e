#include "cpu/recurrence/task.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "cpu/parallel.hpp"

namespace cisoid::cpu {
namespace {

// Lists the runs of memory that a program touches in a tile, and returns their cache lines.
int64_t list_runs(const backend::Program& program, const Tile& tile,
                  const backend::Bindings& bindings, Lookahead& ahead) {
  const Window window = {tile, 0, 0, tile.outer.count, tile.inner.count, tile.pitch};
  const auto holds = [&](const backend::Bound& bound) {
    const int64_t index = indices_of(bound.index, window).first;
    return index >= 0 && index < bound.size;
  };
  int64_t lines = 0;
  for_each_access(program, [&](const backend::Access& access, DType dtype) {
    if (access.extra != backend::no_value || !std::ranges::all_of(access.bounds, holds)) return;
    auto [first, walk] = indices_of(access.index, window);
    if (std::abs(walk.stride) != 1) {
      walk = {walk.count, walk.rows, walk.rows, walk.stride, walk.row_stride};
    }
    walk.pitch = walk.count;
    walk = walk.joined();
    const int64_t size = itemsize(dtype);
    const int64_t bytes = walk.count * size;
    if (std::abs(walk.stride) != 1 || bytes < cache_line_bytes) return;
    if (walk.stride < 0) first -= walk.count - 1;
    const auto* const buffer = static_cast<const std::byte*>(bindings.buffers[access.buffer]);
    for (int64_t row = 0; row < (walk.row_stride == 0 ? 1 : walk.rows); ++row) {
      ahead.add(buffer + (first + row * walk.row_stride) * size, bytes);
      lines += ceil_div(bytes, cache_line_bytes);
    }
  });
  return lines;
}

std::optional<backend::Access> if_bare(const backend::Access& access, DType dtype) {
  const bool is_bare = access.extra == backend::no_value && access.predicate == backend::no_value &&
                       access.bounds.empty() && !is_complex(dtype) &&
                       access.alignment >= itemsize(dtype);
  return is_bare ? std::optional(access) : std::nullopt;
}

}  // namespace

RecurrenceRoutines::RecurrenceRoutines(const backend::Recurrence& recurrence, int row_axis)
    : load(recurrence.load, row_axis, static_cast<int>(recurrence.load.shape.size()) - 1),
      store(recurrence.store, row_axis, static_cast<int>(recurrence.load.shape.size()) - 1) {
  const int order_axis = static_cast<int>(recurrence.load.shape.size());
  if (recurrence.initial_state)
    initial_state.emplace(*recurrence.initial_state, order_axis, row_axis);
  if (recurrence.final_state) final_state.emplace(*recurrence.final_state, order_axis, row_axis);
  const backend::Instruction& loaded = recurrence.load.code[recurrence.load.result];
  if (loaded.opcode == backend::Opcode::load) source = if_bare(loaded.access, loaded.dtype);
  if (recurrence.store.stores.size() != 1) return;
  const backend::Store& only = recurrence.store.stores.front();
  if (recurrence.store.code[only.value].opcode == backend::Opcode::input) {
    destination = if_bare(only.access, loaded.dtype);
  }
}

template <typename T>
RecurrenceTask<T>::RecurrenceTask(const RecurrenceRoutines& routines,
                                  const RecurrenceKernels<T>& kernels, const Schedule& schedule,
                                  const Cascade& cascade, const backend::Bindings& bindings)
    : routines_(&routines),
      kernels_(kernels),
      schedule_(schedule),
      cascade_(&cascade),
      bindings_(&bindings),
      parts_(is_complex(result_dtype(routines.load.program())) ? 2 : 1),
      width_(schedule.rows.count * schedule.task_segments),
      // An odd number of cache lines, so that the states do not share cache sets.
      state_pitch_(schedule.is_vectorised ? round_up(width_, 8) | 8 : 1),
      load_(routines.load, bindings),
      store_(routines.store, bindings),
      staging_(1, width_ * schedule.steps),
      states_(1, (cascade.states() + 1) * state_pitch_),
      origin_(routines.load.program().shape.size() + 1) {
  if (routines.initial_state) initial_state_.emplace(*routines.initial_state, bindings);
  if (routines.final_state) final_state_.emplace(*routines.final_state, bindings);
  if (!schedule.is_vectorised) {
    work_ = Block(one_row_work(schedule.steps, cascade.order()) * sizeof(double));
  }
}

template <typename T>
void RecurrenceTask<T>::begin(const Grid& grid, int64_t cell, int64_t first_segment) {
  grid.locate(cell, origin_);
  rows_ = clipped(schedule_.rows, routines_->load.program().shape, origin_);
  start_ = first_segment * schedule_.length;
  for (int p = 0; p < parts_; ++p) std::fill_n(states_[0][p], cascade_->states() * state_pitch_, 0);
}

// Calls visit(tile, states).
template <typename T>
template <typename Visit>
void RecurrenceTask<T>::for_each_section(int64_t first_lane, const Visit& visit) {
  const int order = cascade_->order();
  const Tile tile = {origin_.data(), {last_axis() + 1, order}, rows_, state_pitch_};
  for (int64_t section = 0; section < cascade_->sections(); ++section) {
    origin_[last_axis()] = section;
    visit(tile, states_[0] + (section * order * state_pitch_ + first_lane));
  }
}

template <typename T>
void RecurrenceTask<T>::load_initial_state() {
  if (!initial_state_) return;
  for_each_section(0, [&](const Tile& tile, AnyParts to) { initial_state_->run(tile, {}, to); });
  for (int p = 0; p < parts_; ++p) {
    // The program has run on the other lanes too.
    for (int64_t k = 0; k < cascade_->states(); ++k) {
      std::fill_n(states_[0][p] + k * state_pitch_ + rows(), state_pitch_ - rows(), 0);
    }
    cascade_->from_direct_form(states_[0][p], state_pitch_, rows());
  }
}

template <typename T>
void RecurrenceTask<T>::store_final_state(int64_t segment) {
  if (!final_state_) return;
  const int64_t lane = segment * rows();
  for (int p = 0; p < parts_; ++p)
    cascade_->to_direct_form(states_[0][p] + lane, state_pitch_, rows());
  for_each_section(lane,
                   [&](const Tile& tile, AnyParts from) { final_state_->run(tile, {&from, 1}); });
}

template <typename T>
void RecurrenceTask<T>::set_state(int64_t lane, std::span<const double> state) {
  const int states = cascade_->states();
  for (int k = 0; k < std::ssize(state); ++k) {
    states_[0][k / states][k % states * state_pitch_ + lane] = state[k];
  }
}

template <typename T>
void RecurrenceTask<T>::get_state(int64_t lane, std::span<double> state) const {
  const int states = cascade_->states();
  for (int k = 0; k < std::ssize(state); ++k) {
    state[k] = states_[0][k / states][k % states * state_pitch_ + lane];
  }
}

// Calls visit(tile, where it is staged).
template <typename T>
template <typename Visit>
void RecurrenceTask<T>::for_each_tile(int64_t segments, int64_t first, int64_t count,
                                      const Visit& visit) {
  const Sweep time = {last_axis(), count};
  origin_[last_axis()] = start_ + first;
  if (schedule_.is_across) return visit(Tile{origin_.data(), time, rows_, width_}, staging_[0]);
  if (rows() == 1) {
    return visit(Tile{origin_.data(), {last_axis(), segments, schedule_.length}, time},
                 staging_[0]);
  }
  for (int64_t segment = 0; segment < segments; ++segment) {
    visit(Tile{origin_.data(), rows_, time}, staging_[0] + segment * rows() * count);
    origin_[last_axis()] += schedule_.length;
  }
}

template <typename T>
void RecurrenceTask<T>::run_load(int64_t segments, int64_t first, int64_t count) {
  for_each_tile(segments, first, count,
                [&](const Tile& tile, AnyParts to) { load_.run(tile, {}, to); });
}

template <typename T>
void RecurrenceTask<T>::run_store(int64_t segments, int64_t first, int64_t count) {
  for_each_tile(segments, first, count,
                [&](const Tile& tile, AnyParts from) { store_.run(tile, {&from, 1}); });
}

// The samples as the kernel can take them with no staging, if it can.
template <typename T>
std::optional<Lanes<T>> RecurrenceTask<T>::in_memory(const std::optional<backend::Access>& access,
                                                     int64_t segments, int64_t first) {
  if (!access || segments * rows() % kernels_.lanes != 0 || (segments > 1 && rows() > 1)) return {};
  origin_[last_axis()] = start_ + first;
  const Strides& strides = access->index.strides;
  const int64_t lane_stride =
      segments > 1 ? strides.back() * schedule_.length : strides[rows_.axis];
  if (lane_stride != 1 && std::abs(strides.back()) != 1) return {};
  const int64_t element =
      std::inner_product(strides.begin(), strides.end(), origin_.begin(), access->index.offset);
  T* const buffer = static_cast<T*>(bindings_->buffers[access->buffer]);
  return Lanes<T>{{buffer + element}, lane_stride, strides.back()};
}

// `left` more samples follow.
template <typename T>
void RecurrenceTask<T>::filter_in_lanes(int64_t segments, int64_t first, int64_t count,
                                        int64_t left, bool stores) {
  const int64_t used_lanes = segments * rows();
  const int64_t groups = ceil_div(used_lanes, kernels_.lanes);
  const Lanes<T> staging =
      schedule_.is_across ? Lanes<T>{staged(), 1, width_} : Lanes<T>{staged(), count, 1};
  const auto source = in_memory(routines_->source, segments, first);
  const auto destination = stores ? in_memory(routines_->destination, segments, first) : Lanes<T>{};
  if (!source) {
    run_load(segments, first, count);
    for (int p = 0; p < parts_ && !schedule_.is_across; ++p) {
      std::fill(staged()[p] + used_lanes * count, staged()[p] + groups * kernels_.lanes * count, 0);
    }
  }

  // The arithmetic leaves the bus idle, so it fetches the next tile.
  ahead_.clear();
  int64_t lines = 0;
  if (left > 0) {
    for_each_tile(segments, first + count, std::min(count, left), [&](const Tile& tile, AnyParts) {
      lines += list_runs(routines_->load.program(), tile, *bindings_, ahead_);
      if (stores) lines += list_runs(routines_->store.program(), tile, *bindings_, ahead_);
    });
  }

  for (int64_t lane = 0; lane < used_lanes; lane += kernels_.lanes) {
    const LaneGroup<T> group = {source.value_or(staging).from_lane(lane),
                                destination.value_or(staging).from_lane(lane), count,
                                states_[0] + lane, state_pitch_};
    kernels_.many_rows(*cascade_, group, ahead_, ceil_div(lines, groups));
  }
  if (!destination) run_store(segments, first, count);
}

template <typename T>
void RecurrenceTask<T>::filter(int64_t segments, int64_t first, int64_t last, bool stores) {
  for (; first < last; first += schedule_.steps) {
    core::stop_if_asked();
    const int64_t count = std::min(schedule_.steps, last - first);
    if (schedule_.is_vectorised) {
      filter_in_lanes(segments, first, count, last - first - count, stores);
    } else {
      run_load(1, first, count);
      kernels_.one_row(*cascade_, staged(), count, states_[0], work_.data<double>());
      run_store(1, first, count);
    }
  }
}

template class RecurrenceTask<float>;
template class RecurrenceTask<double>;

}  // namespace cisoid::cpu
