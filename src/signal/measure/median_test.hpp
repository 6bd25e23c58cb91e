#pragma once

#include "cisoid/array.hpp"

namespace cisoid::signal {

struct MedianTest {
  Array medians;  // Of each vector's neighbours, shaped like the vectors. NaN if it has none.
  Array passed;   // bool, without the vectors' first axis.
};

// The normalised median test of vectors (2, fields, rows, columns), each against those of its eight
// neighbours that are not NaN. A NaN vector fails, and one with no neighbours passes. Call it
// inside a formula.
MedianTest median_test(const Array& vectors, double threshold);

}  // namespace cisoid::signal
