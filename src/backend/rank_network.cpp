#include "backend/rank_network.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <ranges>
#include <span>
#include <utility>

#include "backend/windows.hpp"
#include "core/layout.hpp"

namespace cisoid::backend {
namespace {

using Offsets = std::vector<std::int64_t>;  // Ascending.
using Values = std::vector<int>;

Offsets moved(Offsets offsets, std::int64_t distance) {
  for (std::int64_t& offset : offsets) offset += distance;
  return offsets;
}

// A group that is two of the level before, side by side. The first level is one output.
struct Level {
  Offsets common;  // The points that are in all its windows.
  int axis = 0;
  std::int64_t half = 0;  // Where the second half starts on that axis.
};

// Roughly how many loads and comparisons an output takes.
double cost_of(const std::vector<Level>& levels) {
  const auto size = static_cast<double>(levels.front().common.size());
  double cost = 0;
  double known = 0;
  for (const Level& level : levels | std::views::reverse) {
    const double fresh = static_cast<double>(level.common.size()) - known;
    const double kept = std::min(known, size - known + 1);
    const double sorting = fresh * std::pow(std::log2(std::max(fresh, 1.0)), 2) / 4;
    const double merging = (kept + fresh) / 2 * std::log2(std::max(2 * std::min(kept, fresh), 1.0));
    cost = cost / 2 + fresh + sorting + merging;
    known += fresh;
  }
  return cost;
}

class Builder {
 public:
  Builder(RankNetwork& network, const RankFilter& filter, const Shape& longest, std::int64_t most)
      : network_(network),
        rank_(filter.rank),
        extent_(extent_of(filter, filter.window)),
        strides_(core::contiguous_strides(extent_)) {
    levels_.push_back({footprint_offsets(filter, strides_)});
    while (core::element_count(network.group) < most && double_group(filter, longest)) {
    }
  }

  void build() {
    network_.outputs.resize(core::element_count(network_.group));
    descend(std::ssize(levels_) - 1, 0, 0, {}, {}, rank_);
  }

 private:
  bool double_group(const RankFilter& filter, const Shape& longest) {
    constexpr double least_gain = 3;  // Larger groups take more registers, and more moves.
    double best_cost = cost_of(levels_) - least_gain;
    Level best;
    for (int axis = 0; axis < std::ssize(longest); ++axis) {
      const std::int64_t half = network_.group[axis];
      if (2 * half > std::min(longest[axis], filter.window[axis])) continue;
      const Offsets& common = levels_.back().common;
      Level level{{}, axis, half};
      std::ranges::set_intersection(common, moved(common, half * strides_[axis]),
                                    std::back_inserter(level.common));
      levels_.push_back(std::move(level));
      if (const double cost = cost_of(levels_); cost < best_cost) {
        best_cost = cost;
        best = levels_.back();
      }
      levels_.pop_back();
    }
    if (best.half == 0) return false;
    network_.group[best.axis] *= 2;
    levels_.push_back(std::move(best));
    return true;
  }

  // `candidates` are in order, and the wanted value has `rank` among them and the points that are
  // not yet `known`.
  void descend(std::int64_t level, std::int64_t start, std::int64_t output, const Offsets& known,
               Values candidates, std::int64_t rank) {
    const Offsets common = moved(levels_[level].common, start);
    Offsets fresh;
    std::ranges::set_difference(common, known, std::back_inserter(fresh));
    candidates = merged(candidates, sorted(fresh));
    const std::int64_t unknown = std::ssize(levels_.front().common) - std::ssize(common);
    const std::int64_t too_low = std::max<std::int64_t>(rank - unknown, 0);
    candidates.resize(std::min(std::ssize(candidates), rank + 1));
    candidates.erase(candidates.begin(), candidates.begin() + too_low);
    if (level == 0) {
      network_.outputs[output] = candidates.front();
      return;
    }
    const int axis = levels_[level].axis;
    for (const std::int64_t shift : {std::int64_t{0}, levels_[level].half}) {
      descend(level - 1, start + shift * strides_[axis],
              output + shift * core::contiguous_strides(network_.group)[axis], common, candidates,
              rank - too_low);
    }
  }

  Values sorted(std::span<const std::int64_t> points) {
    if (points.empty()) return {};
    if (points.size() == 1) return {input_at(points.front())};
    const Values first = sorted(points.first(points.size() / 2));
    return merged(first, sorted(points.subspan(points.size() / 2)));
  }

  // Batcher's odd-even merge, which takes runs of any lengths.
  Values merged(const Values& a, const Values& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    Values result;
    if (a.size() + b.size() == 2) {
      compare(a.front(), b.front(), result);
      return result;
    }
    const auto every_other = [](const Values& run, std::size_t first) {
      Values part;
      for (std::size_t k = first; k < run.size(); k += 2) part.push_back(run[k]);
      return part;
    };
    const Values even = merged(every_other(a, 0), every_other(b, 0));
    const Values odd = merged(every_other(a, 1), every_other(b, 1));
    result.push_back(even.front());
    for (std::size_t k = 0; k < odd.size() || k + 1 < even.size(); ++k) {
      if (k < odd.size() && k + 1 < even.size()) {
        compare(odd[k], even[k + 1], result);
      } else {
        result.push_back(k < odd.size() ? odd[k] : even[k + 1]);
      }
    }
    return result;
  }

  void compare(int a, int b, Values& results) {
    const int first = std::exchange(network_.value_count, network_.value_count + 2);
    network_.comparators.push_back({a, b, first, first + 1});
    results.insert(results.end(), {first, first + 1});
  }

  int input_at(std::int64_t offset) {
    const auto [entry, is_new] = inputs_.emplace(offset, network_.value_count);
    if (is_new) network_.inputs.push_back({network_.value_count++, unravel(offset, extent_)});
    return entry->second;
  }

  RankNetwork& network_;
  std::int64_t rank_;
  Shape extent_;  // It holds the windows of any group, which is no longer than a window.
  Strides strides_;
  std::vector<Level> levels_;
  std::map<std::int64_t, int> inputs_;
};

}  // namespace

RankNetwork::RankNetwork(const RankFilter& filter, const Shape& longest, std::int64_t most)
    : group(longest.size(), 1) {
  Builder(*this, filter, longest, most).build();

  std::vector<bool> is_used(value_count);
  for (const int value : outputs) is_used[value] = true;
  const auto is_idle = [&](const Comparator& one) {
    return !is_used[one.lesser] && !is_used[one.greater];
  };
  for (const Comparator& one : comparators | std::views::reverse) {
    if (!is_idle(one)) is_used[one.a] = is_used[one.b] = true;
  }
  std::erase_if(comparators, is_idle);
}

PhasedLayout::PhasedLayout(Shape shape, std::int64_t phases, std::int64_t pitch)
    : phases(phases), pitch(pitch) {
  shape.back() = phases * pitch;
  strides = core::contiguous_strides(shape);
  size = core::element_count(shape);
}

std::int64_t PhasedLayout::slot(const Shape& place) const {
  std::int64_t sum = place.back() % phases * pitch + place.back() / phases;
  for (std::size_t axis = 0; axis + 1 < place.size(); ++axis) sum += place[axis] * strides[axis];
  return sum;
}

Shape unravel(std::int64_t element, const Shape& shape) {
  Shape place = shape;
  for (std::size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) {
    place[axis] = element % shape[axis];
  }
  return place;
}

}  // namespace cisoid::backend
