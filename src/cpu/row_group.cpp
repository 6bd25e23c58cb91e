// Takes a few rows at a time through all the steps of a group, so that what one step leaves for the
// next stays in the core's own cache.
//
// A batch is a run of rows on one axis. The steps are prepared for one batch, and are given other
// addresses for each. Each thread has temporaries for one batch only.
#include "cpu/row_group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "backend/host.hpp"
#include "backend/row_group.hpp"
#include "core/layout.hpp"
#include "core/one_thread.hpp"
#include "cpu/memory.hpp"
#include "cpu/parallel.hpp"

namespace cisoid::cpu {
namespace {

using backend::RowGroup;

// The last batch on an axis is up to twice as large, and all must fit a second-level cache.
constexpr std::int64_t batch_bytes = 384 << 10;
// A single row may spill into the core's share of the next level.
constexpr std::int64_t most_row_bytes = 4 << 20;
// Transforms and recursive filters put a row in each vector lane.
constexpr std::int64_t rows_in_vector = 16;
constexpr std::int64_t rows_in_recurrence = 32;

// The outermost axis whose rows fit the cache, or else the innermost.
int batched_axis(const RowGroup& group) {
  int axis = 0;
  while (group.row_bytes[axis] > 2 * batch_bytes && axis + 1 < std::ssize(group.rows)) ++axis;
  return axis;
}

std::int64_t batch_rows(const RowGroup& group, int axis) {
  const auto rows =
      std::clamp<std::int64_t>(batch_bytes / group.row_bytes[axis], 1, group.rows[axis]);
  const std::int64_t whole = rows > rows_in_recurrence ? rows_in_recurrence : rows_in_vector;
  return rows > whole ? rows - rows % whole : rows;
}

// A recursive filter with few rows loses far more than the cache saves.
bool fills_recurrences(const RowGroup& group) {
  const int axis = batched_axis(group);
  const std::int64_t positions = core::element_count(std::span(group.rows).first(axis + 1));
  return std::ranges::all_of(group.steps, [&](const RowGroup::Step& step) {
    const auto* const recurrence = std::get_if<backend::Recurrence>(&step.primitive);
    if (recurrence == nullptr) return true;
    const Shape& shape = recurrence->load.shape;
    return core::element_count(shape) / shape.back() / positions * batch_rows(group, axis) >=
           rows_in_recurrence;
  });
}

class RowGroupPass final : public backend::Executable {
 public:
  RowGroupPass(const RowGroup& group, int axis)
      : batches_(group.rows.begin(), group.rows.begin() + axis + 1) {
    const std::int64_t length = group.rows[axis];
    rows_ = batch_rows(group, axis);
    batches_.back() = length / rows_;
    const std::int64_t last_rows = rows_ + length % rows_;

    const std::span outer_rows = std::span(group.rows).first(axis + 1);
    for (const auto& [buffer, bytes] : group.temporaries)
      temporaries_.push_back({buffer, bytes / core::element_count(outer_rows) * last_rows});
    for (RowGroup::Step step : group.steps) {
      std::erase_if(step.walks, [&](const RowGroup::Walk& walk) {
        return std::ranges::count(temporaries_, walk.buffer, &RowGroup::Temporary::buffer) > 0;
      });
      for (RowGroup::Walk& walk : step.walks) {
        walk.bytes.resize(axis + 1);
        walk.bytes.back() *= rows_;
      }
      steps_.push_back({prepare_batch(step, outer_rows, rows_),
                        last_rows == rows_ ? nullptr : prepare_batch(step, outer_rows, last_rows),
                        std::move(step.walks)});
    }
  }

  void run(const backend::Bindings& bindings) const override {
    struct Worker {
      std::vector<void*> addresses;
      std::vector<Block> temporaries;
    };
    const std::int64_t count = core::element_count(batches_);
    const int threads = get_num_threads();
    Team<Worker> team(threads, [&] {
      Worker worker{{bindings.buffers.begin(), bindings.buffers.end()}, {}};
      for (const auto& [buffer, bytes] : temporaries_)
        worker.addresses[buffer] = worker.temporaries.emplace_back(bytes).data();
      return worker;
    });
    team.for_each(count, [&](Worker& worker, std::int64_t batch) {
      // Where batches are few, the steps can use the other threads.
      std::optional<core::OneThread> alone;
      if (count >= 8 * threads) alone.emplace();
      const bool is_last = (batch + 1) % batches_.back() == 0;
      for (const Step& step : steps_) {
        for (const RowGroup::Walk& walk : step.walks) {
          worker.addresses[walk.buffer] =
              static_cast<std::byte*>(bindings.buffers[walk.buffer]) + offset_of(batch, walk);
        }
        (is_last && step.last ? step.last : step.usual)->run({worker.addresses, bindings.scalars});
      }
    });
  }

  [[nodiscard]] backend::Description describe() const override {
    backend::Description description{
        fmt::format("{} row{} at a time, through the cache", rows_, rows_ == 1 ? "" : "s")};
    for (const Step& step : steps_) description.text += "; " + step.usual->describe().text;
    return description;
  }

  [[nodiscard]] std::int64_t footprint_bytes() const override {
    std::int64_t bytes = 0;
    for (const Step& step : steps_)
      bytes += step.usual->footprint_bytes() + (step.last ? step.last->footprint_bytes() : 0);
    return bytes;
  }

 private:
  struct Step {
    std::unique_ptr<backend::Executable> usual;
    std::unique_ptr<backend::Executable> last;  // Null if it is the same.
    std::vector<RowGroup::Walk> walks;          // From batch to batch.
  };

  static std::unique_ptr<backend::Executable> prepare_batch(RowGroup::Step step,
                                                            std::span<const std::int64_t> rows,
                                                            std::int64_t count) {
    const auto [programs, rank] = backend::row_programs(step.primitive);
    const auto [axis, points] = backend::row_axes_in(programs.front()->shape, rows).back();
    for (backend::Program* program : programs) {
      std::fill_n(program->shape.begin(), axis, 1);
      program->shape[axis] = points * count;
      backend::for_each_access(*program, [&](backend::Access& access, DType) {
        const auto walk = std::ranges::find(step.walks, access.buffer, &RowGroup::Walk::buffer);
        if (walk == step.walks.end()) return;
        for (const std::int64_t bytes : walk->bytes)
          access.alignment =
              1 << std::countr_zero(static_cast<std::uint64_t>(bytes | access.alignment));
      });
    }
    return backend::host().prepare(step.primitive);
  }

  [[nodiscard]] std::int64_t offset_of(std::int64_t batch, const RowGroup::Walk& walk) const {
    std::int64_t offset = 0;
    for (std::size_t axis = batches_.size(); axis-- > 0; batch /= batches_[axis])
      offset += batch % batches_[axis] * walk.bytes[axis];
    return offset;
  }

  Shape batches_;  // How many on each axis.
  std::int64_t rows_ = 1;
  std::vector<RowGroup::Temporary> temporaries_;
  std::vector<Step> steps_;
};

}  // namespace

bool takes(const RowGroup& group) {
  return group.row_bytes.back() <= most_row_bytes && fills_recurrences(group);
}

std::unique_ptr<backend::Executable> prepare_group(const RowGroup& group) {
  return std::make_unique<RowGroupPass>(group, batched_axis(group));
}

}  // namespace cisoid::cpu
