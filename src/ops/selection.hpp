#pragma once

#include "cisoid/array.hpp"

namespace cisoid::ops {

struct Neighbours {
  Array lower;
  Array upper;  // NaN if the row holds a NaN. Otherwise unspecified at the last rank.
};

// The values that would be at `ranks`, and one place after, if each row were sorted. Rows are real,
// not bool, and not empty. `ranks` is int64, and broadcasts against the rows with length 1 on their
// axis, the last; the results keep that axis. Call it inside a formula.
Neighbours select_ranks(const Array& rows, const Array& ranks);

}  // namespace cisoid::ops
