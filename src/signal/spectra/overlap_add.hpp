// Overlap-add, for the inverses of short-time transforms.
#pragma once

#include <cstdint>

#include "cisoid/manipulation.hpp"

namespace cisoid::signal {

// (..., frames, samples), each frame starting `hop` after the one before, as one signal in
// segments: (..., segments, samples). A GPU does this in the stores of the transform that gives
// them.
Array overlap_add(std::string_view function, const Array& frames, std::int64_t hop);

// The same for `count` copies of one frame.
Array overlap_add_copies(std::string_view function, const Array& frame, std::int64_t count,
                         std::int64_t hop);

// A view of some of the samples in such segments. Outside the formula that made them it costs
// nothing, and inside it may cost a division for each sample.
Array joined(const Array& segments, const Slice& kept);

}  // namespace cisoid::signal
