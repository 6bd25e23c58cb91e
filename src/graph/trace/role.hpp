#pragma once

#include <cstdint>

namespace cisoid::graph::kind {

// How a node gets its values.
enum class Role : std::uint8_t {
  given,        // From the caller, or from its input's primitive.
  elementwise,  // In any program, from the same element of each input.
  indexing,     // In any program, from other elements of its input.
  primitive,    // From a primitive, which can go on to compute its users before it stores anything.
  copy,         // From steps that only fill its memory.
};

}  // namespace cisoid::graph::kind
