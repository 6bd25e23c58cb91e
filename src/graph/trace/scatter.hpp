// Writing to some elements of an existing array, at positions that a formula computes.
#pragma once

#include <string_view>

#include "cisoid/array.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::graph {

// destination[positions[p]] = values[p], where `body` gives the values and then the positions, as
// `scatter` takes them. No position may come twice, and the elements that none names are kept.
//
// The destination is 1-D and contiguous. Outside a formula it is written in place, so the body
// must not read its memory, or require anything.
void scatter_into(std::string_view function, const Array& destination, const Body& body);

}  // namespace cisoid::graph
