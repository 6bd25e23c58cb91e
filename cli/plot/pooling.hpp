// Fitting any number of values to a plot's pixels, without losing a narrow peak.
#pragma once

#include <cstdint>
#include <optional>

#include "cisoid/array.hpp"
#include "grid.hpp"

namespace cisoid::cli {

enum class Pool { least, mean, most };

// Floating-point x, stretched or shrunk to a length along one axis.
Array resized(const Array& x, int axis, std::int64_t length, Pool pool);

// The largest value between each two neighbouring edges on the last axis, where value k lies from
// k - 0.5 to k + 0.5. The edges rise. Where no value's centre is between two, it is the nearest.
Array most_between(const Array& x, const Array& edges);

// x where it is finite, and otherwise the filler.
Array finite_or(const Array& x, double filler);

// The largest finite value in each stretch of a stream, in bounded memory. The stretches are
// equally long, and double whenever there would be too many.
class Maxima {
 public:
  // Of stretches: about two for each pixel of a plot.
  static constexpr std::int64_t capacity = 2048;

  // Takes floating-point values, with time on the first axis.
  void add(const Array& block);

  // One row for each stretch. It is minus infinity where nothing was finite.
  [[nodiscard]] Array values() const;
  // The stretches' centres, from where the stream's values lie.
  [[nodiscard]] Grid centres(const Grid& stream) const;
  [[nodiscard]] std::int64_t count() const { return count_; }

 private:
  std::optional<Array> rows_;
  std::int64_t stretch_ = 1;
  std::int64_t count_ = 0;
};

}  // namespace cisoid::cli
