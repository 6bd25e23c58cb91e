// What an Order finds. It puts values in ascending order, with -0.0 before 0.0 and NaNs last, and
// does not keep a NaN's sign or payload. A rank counts from 0 in that order.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::backend {

// The store is (rows..., n), and its input is the sorted row. With ranks, which ascend, only those
// need be in place, with nothing greater before one and nothing less after it.
struct Sort {
  std::vector<std::int64_t> ranks{};
  // The input is instead the int64 position of each value in the load. Equal values keep their
  // order.
  bool gives_positions = false;
};

// The store is (rows..., ranks). Input 0 is the value at a rank. Input 1 is the next value, or at
// the last rank the same one, but NaN if the row holds a NaN.
struct Select {
  static constexpr int most_ranks = 16;
  std::vector<std::int64_t> ranks;  // In any order.
};

// A window has a length on every axis, and the store has a point for each place where it fits in
// the load. The input is the value at `rank` among those under the footprint.
struct RankFilter {
  Shape window;
  // Which of the window's points count, in row-major order. Empty if all do.
  std::vector<std::uint8_t> footprint;
  std::int64_t rank;
};

using OrderTask = std::variant<Sort, Select, RankFilter>;

}  // namespace cisoid::backend
