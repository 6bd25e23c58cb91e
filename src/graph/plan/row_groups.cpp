// Finds the steps that can run as a backend::RowGroup.
//
// Programs are cut into rows along their first axes. A buffer that one step writes and another uses
// must then fall into as many equal parts as there are rows, with each access moving by one part
// from row to row. An access stays in the buffer at the first row and at the last, so it never
// leaves its own row's part.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>

#include "backend/each_program.hpp"
#include "backend/row_group.hpp"
#include "graph/plan/draft.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::graph {
namespace {

using backend::Access;
using backend::Program;
using backend::RowAxis;
using backend::RowGroup;

constexpr std::size_t most_steps = 16;

std::set<int> buffers_of(const Draft& draft) {
  std::set<int> buffers(draft.step.reads.begin(), draft.step.reads.end());
  buffers.insert(draft.step.writes.begin(), draft.step.writes.end());
  return buffers;
}

bool meet(const std::vector<int>& a, const std::vector<int>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

bool depends_on(const Draft& later, const Draft& earlier) {
  return meet(later.step.reads, earlier.step.writes) ||
         meet(later.step.writes, earlier.step.writes) ||
         meet(later.step.writes, earlier.step.reads);
}

std::int64_t points_of(const Draft& draft) {
  if (!draft.primitive) return 0;
  return core::element_count(backend::programs_of(*draft.primitive).front()->shape);
}

// How a step moves through a buffer along one axis of the rows, in bytes.
struct Motion {
  std::int64_t stride = 0;
  std::int64_t touched = 0;  // In one row.
};
using Motions = std::map<int, Motion>;

// Nothing if the rows differ in more than their addresses, or are not outermost in memory.
std::optional<Motions> motions_along(const Draft& draft, RowAxis row) {
  Motions motions;
  bool is_regular = true;
  const auto note = [&](int buffer, Motion motion) {
    Motion& known = motions.try_emplace(buffer, motion).first->second;
    is_regular &= known.stride == motion.stride;
    known.touched = std::max(known.touched, motion.touched);
  };
  for (const int table : draft.tables) note(table, {});
  const std::vector<const Program*> cut = backend::row_programs(*draft.primitive).programs;
  for (const Program* program : backend::programs_of(*draft.primitive)) {
    if (std::ranges::count(cut, program) == 0) {
      for_each_access(*program, [&](const Access& access, DType) { note(access.buffer, {}); });
      continue;
    }
    Shape one_row = program->shape;
    std::fill_n(one_row.begin(), row.axis, 1);
    one_row[row.axis] = row.step;
    // Any index that moves must be an address.
    int moving = 0;
    for_each_affine(*program, [&](const backend::Affine& index) {
      moving += index.strides[row.axis] != 0 ? 1 : 0;
    });
    for_each_access(*program, [&](const Access& access, DType dtype) {
      const Strides& strides = access.index.strides;
      const std::int64_t stride = strides[row.axis] * row.step;
      const auto [low, high] = backend::extent(access.index, one_row);
      const std::int64_t span =
          access.extra == backend::no_value ? high - low + 1 : std::abs(stride);
      note(access.buffer,
           {stride * itemsize(dtype), std::min(span, std::abs(stride)) * itemsize(dtype)});
      if (stride == 0) return;
      --moving;
      for (std::size_t axis = row.axis + 1; axis < strides.size(); ++axis)
        is_regular &= one_row[axis] == 1 || std::abs(strides[axis]) <= std::abs(stride);
    });
    is_regular &= moving == 0;
  }
  for (const int buffer : draft.step.writes) is_regular &= motions[buffer].stride != 0;
  return is_regular ? std::optional(std::move(motions)) : std::nullopt;
}

// Some steps, and the rows that they have in common.
class Candidate {
 public:
  Candidate(std::vector<Draft*> drafts, const Plan& plan) : drafts_(std::move(drafts)) {
    for (const Draft* draft : drafts_) {
      group_.steps.push_back({*draft->primitive, {}});
      for (const int buffer : buffers_of(*draft)) ++users_[buffer];
      written_.insert(draft->step.writes.begin(), draft->step.writes.end());
    }
    while (add_axis(plan)) {
    }
  }

  // Whether the last step's rows have memory in common with the others', and the back end agrees.
  [[nodiscard]] bool is_possible() const {
    const auto is_shared = [&](const RowGroup::Walk& walk) {
      return walk.bytes.front() != 0 && users_.at(walk.buffer) > 1;
    };
    return std::ranges::any_of(group_.steps.back().walks, is_shared) && device().takes(group_);
  }

  [[nodiscard]] bool is_worthwhile() const {
    return shared_bytes_ >= device().costs().bytes_worth_grouping;
  }

  // `all_users` counts the steps of the whole plan that use each buffer.
  Draft merged(Plan& plan, const std::vector<int>& all_users) && {
    std::set<int> local;
    for (const int buffer : written_) {
      Plan::BufferUse& use = plan.buffers[buffer];
      if (use.is_output || users_.at(buffer) < std::max(all_users[buffer], 2)) continue;
      local.insert(buffer);
      group_.temporaries.push_back({buffer, std::exchange(use.bytes, 0)});
    }
    Plan::Step step{"row by row: ", drafts_.front()->step.device, device().prepare_group(group_)};
    const auto is_outside = [&](int buffer) { return !local.contains(buffer); };
    for (const Draft* draft : drafts_) {
      step.title += fmt::format("{}{}", draft == drafts_.front() ? "" : "; ", draft->step.title);
      std::ranges::copy_if(draft->step.reads, std::back_inserter(step.reads), is_outside);
      std::ranges::copy_if(draft->step.writes, std::back_inserter(step.writes), is_outside);
    }
    return {std::move(step)};
  }

 private:
  [[nodiscard]] backend::Backend& device() const {
    return backend_for(drafts_.front()->step.device);
  }

  // Cuts the rows once more, into as many as every step allows.
  bool add_axis(const Plan& plan) {
    std::vector<RowAxis> axes;
    std::int64_t length = 0;
    for (const Draft* draft : drafts_) {
      const auto [programs, rank] = backend::row_programs(*draft->primitive);
      const Shape& shape = programs.front()->shape;
      RowAxis axis = group_.rows.empty() ? RowAxis{0, shape[0]}
                                         : backend::row_axes_in(shape, group_.rows).back();
      while (axis.step == 1 && axis.axis + 1 < rank) axis.step = shape[++axis.axis];
      length = std::gcd(length, rank == 0 ? 1 : axis.step);
      axes.push_back(axis);
    }
    if (length == 1) return false;

    const std::int64_t rows = core::element_count(group_.rows) * length;
    std::vector<Motions> all;
    std::map<int, std::int64_t> touched;
    for (std::size_t k = 0; k < drafts_.size(); ++k) {
      std::optional<Motions> motions =
          motions_along(*drafts_[k], {axes[k].axis, axes[k].step / length});
      if (!motions) return false;
      for (const auto& [buffer, motion] : *motions) {
        const bool is_handed_on = written_.contains(buffer) && users_.at(buffer) > 1;
        if (is_handed_on &&
            (motion.stride <= 0 || motion.stride * rows != plan.buffers[buffer].bytes))
          return false;
        touched[buffer] = std::max(touched[buffer], motion.touched);
      }
      all.push_back(std::move(*motions));
    }

    group_.rows.push_back(length);
    group_.row_bytes.push_back(0);
    for (const auto& [buffer, bytes] : touched) {
      group_.row_bytes.back() += bytes;
      if (group_.rows.size() == 1 && users_.at(buffer) > 1) shared_bytes_ += bytes * rows;
    }
    for (std::size_t k = 0; k < all.size(); ++k) {
      std::vector<RowGroup::Walk>& walks = group_.steps[k].walks;
      walks.resize(all[k].size());
      auto walk = walks.begin();
      for (const auto& [buffer, motion] : all[k]) {
        walk->buffer = buffer;
        (walk++)->bytes.push_back(motion.stride);
      }
    }
    return true;
  }

  std::vector<Draft*> drafts_;
  std::map<int, int> users_;  // How many of the steps use each buffer.
  std::set<int> written_;
  RowGroup group_;
  std::int64_t shared_bytes_ = 0;
};

}  // namespace

void group_rows(std::vector<Draft>& drafts, Plan& plan) {
  if (drafts.size() < 2) return;
  std::vector<int> all_users(plan.buffers.size());
  for (const Draft& draft : drafts) {
    for (const int buffer : buffers_of(draft)) ++all_users[buffer];
  }

  std::vector<Draft> result;
  std::vector<Draft*> open;
  std::optional<Candidate> candidate;  // Of the open steps, if they are several.
  const auto close = [&] {
    if (candidate && candidate->is_worthwhile()) {
      result.push_back(std::move(*candidate).merged(plan, all_users));
    } else {
      for (Draft* draft : open) result.push_back(std::move(*draft));
    }
    candidate.reset();
    open.clear();
  };

  for (Draft& draft : drafts) {
    if (!open.empty() && open.size() < most_steps && draft.primitive && open.front()->primitive &&
        draft.step.device == open.front()->step.device) {
      std::vector<Draft*> wider = open;
      wider.push_back(&draft);
      if (Candidate trial(wider, plan); trial.is_possible()) {
        candidate = std::move(trial);
        open = std::move(wider);
        continue;
      }
    }
    // A smaller step, such as one that makes a table, goes first if it can.
    const auto holds_it_back = [&](const Draft* member) { return depends_on(draft, *member); };
    const auto is_larger = [&](const Draft* member) {
      return points_of(*member) > points_of(draft);
    };
    if (std::ranges::any_of(open, is_larger) && std::ranges::none_of(open, holds_it_back)) {
      result.push_back(std::move(draft));
      continue;
    }
    close();
    open = {&draft};
  }
  close();
  drafts = std::move(result);
}

}  // namespace cisoid::graph
