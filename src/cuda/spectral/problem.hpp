// What the speed of a spectral primitive depends on.
#pragma once

#include <compare>
#include <cstdint>

#include "backend/spectral.hpp"

namespace cisoid::cuda {

// What it takes to load a row.
struct Loading {
  // How many neighbouring rows load each sample, as in a polyphase filter bank.
  int overlapping_rows = 1;
  int more_words = 0;      // That a point's loads read, beyond as many as the point has.
  bool is_halved = false;  // The points are pairs of real samples.
  bool has_sum = false;

  auto operator<=>(const Loading&) const = default;
};

struct Problem {
  DType dtype;
  std::int64_t length;     // For a matrix, its height.
  std::int64_t width = 1;  // More only for a matrix.
  int operands = 1;
  bool has_middle = false;
  // How many neighbouring rows, and how many neighbouring points of one, fill a line of the cache.
  int adjacent_rows = 1;
  int adjacent_points = 1;
  // The words that programs need for a point besides its own: more for what they load, and less
  // where a second operand is real.
  int side_words = 0;
  bool is_heavy =
      false;  // A program is so long that a copy for each of many points would not stay in cache.
  bool is_brief = false;  // There are too few points to fill a card, so a block's latency counts.
  int sum_words = 0;      // Those of each point's running sum, if rows are summed.
  Loading loading{};

  [[nodiscard]] int transforms() const { return operands + (has_middle ? 1 : 0); }
  auto operator<=>(const Problem&) const = default;
};

// As many points as a line of the cache holds.
int points_in_line(DType dtype);

// Puts the row axes in the order of memory, so that rows which are dense across are neighbours.
// Returns the order.
std::vector<int> sort_row_axes(backend::Spectral& spectral);

// For a primitive whose row axes are sorted.
Problem problem_of(const backend::Spectral& spectral);

// Whether a load is broadcast so widely that a copy of it in another order costs little.
bool is_small_table(const backend::Access& access, const Shape& shape);

}  // namespace cisoid::cuda
