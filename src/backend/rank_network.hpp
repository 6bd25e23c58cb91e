// A RankFilter with a small footprint, as a fixed sequence of comparisons.
//
// Neighbouring windows share most of their points, so one network finds a group of outputs. It
// sorts the points that are in all their windows, and keeps only those that could still be at the
// rank. It then halves the group, and each half merges in the further points that it shares, and so
// on down to single outputs.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/order_task.hpp"

namespace cisoid::backend {

struct RankNetwork {
  // Values are numbered from 0, and each is set once.
  struct Input {
    int value;
    Shape place;  // From the start of the group's first window.
  };
  struct Comparator {
    int a;
    int b;
    int lesser;
    int greater;
  };

  // A group has powers of two as its lengths, up to `longest` on each axis and `most` in all.
  RankNetwork(const RankFilter& filter, const Shape& longest, std::int64_t most);

  Shape group;
  std::vector<Input> inputs;
  std::vector<Comparator> comparators;
  std::vector<int> outputs;  // In row-major order.
  int value_count = 0;
};

// A tile whose lines are cut into `phases` parts, `pitch` apart: point i of a line is in part
// i % phases. With a phase for each output of a group, neighbouring groups read neighbours.
struct PhasedLayout {
  PhasedLayout(Shape shape, std::int64_t phases, std::int64_t pitch);

  [[nodiscard]] std::int64_t slot(const Shape& place) const;

  std::int64_t phases;
  std::int64_t pitch;
  Strides strides;
  std::int64_t size;
};

// The coordinates of an element of a row-major array.
Shape unravel(std::int64_t element, const Shape& shape);

}  // namespace cisoid::backend
