// Reaching the programs of any primitive. They are found among its fields, so none is forgotten.
#pragma once

#include <vector>

#include "backend/primitives.hpp"

namespace cisoid::backend {

std::vector<const Program*> programs_of(const Primitive& primitive);
std::vector<Program*> programs_of(Primitive& primitive);

}  // namespace cisoid::backend
