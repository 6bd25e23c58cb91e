// Which lag to believe, and how firmly. Call these in a formula.
//
// Two inputs are searched in several versions: as they are, and levelled. In each, a peak scores
// its coefficient as Fisher's z, less what chance could give an overlap of its size. Its margin is
// its lead over the best other peak, in standard errors, and the confidence follows from that.
#pragma once

#include <functional>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// Levelling is not quite the same in both inputs, so a closer match than this proves nothing.
inline constexpr double levelled_doubt = 0.1;
// A version that a click or a frame could sway claims no more than this margin against the others.
inline constexpr double swayable_margin = 2.5;

// The outcome of one search. All but the lag are (rows, 1).
struct Verdict {
  Array lag;       // (rows, axes) in float64.
  Array margin;    // 0 if there is no peak.
  Array evidence;  // Of those that found one peak, the first with most locates it.
  std::function<Array(const Array&)> coefficient_at;  // Any lag that is shaped like this one.
  Array claim{};  // The margin, as it counts against other versions'.
};

struct Decision {
  Array version;  // The one to measure in.
  Array lag;      // That version's.
  Array margin;
};

// Fisher's z of a coefficient from 0 to 1, which has the same standard error at any height. A
// mismatch, or 1 less the coefficient, that is under `doubt` earns little more. Nor does one that
// `count` samples reach by luck.
Array fisher_z(const Array& coefficient, const Array& count, const Operand& doubt);

// The standard error of z for so many independent samples. It is never under a set share of z, so
// that a rival nearly as high always counts, however long the inputs are.
Array standard_error(const Array& z, const Array& freedom);

Array farthest(const Array& lag);  // The greatest magnitude in each row of (rows, 1 or 2).

// Where the parabola through a peak and its neighbours is highest, from -0.5 to 0.5.
Array vertex(const Array& before, const Array& peak, const Array& after);

// The strongest claim settles which peak it is. The versions that found that peak back it, and
// those that found another take from its margin.
Decision decide(const std::vector<Verdict>& verdicts);

// From 0 to 1. A margin of 2 gives one half.
Array confidence_of(const Array& margin);

}  // namespace cisoid::signal
