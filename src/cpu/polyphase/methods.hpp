// The ways to run a Polyphase.
#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "backend/primitives.hpp"

namespace cisoid::cpu {

// A short convolution, with neighbouring outputs in the lanes.
template <typename T>
std::unique_ptr<backend::Executable> by_sliding(const backend::Polyphase& filter);

// Each lane takes its own stretch of the row, a whole number of periods from the next.
template <typename T>
std::unique_ptr<backend::Executable> by_segments(const backend::Polyphase& filter);

// Each lane takes a row of its own, from neighbours along an axis.
template <typename T>
std::unique_ptr<backend::Executable> by_rows(const backend::Polyphase& filter, int axis);

// Each output is an inner product, for shapes that would fill the lanes in no other way.
template <typename T>
std::unique_ptr<backend::Executable> by_dots(const backend::Polyphase& filter);

}  // namespace cisoid::cpu
