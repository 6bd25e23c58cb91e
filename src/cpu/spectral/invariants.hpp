#pragma once

#include <vector>

#include "backend/program.hpp"

namespace cisoid::cpu {

// Takes out of a program the values that vary along its last axis but are the same in every row,
// such as a window or a filter's spectrum. They become its inputs from `first_slot` on. Returns
// the program of each.
std::vector<backend::Program> extract_invariants(backend::Program& program, int first_slot);

}  // namespace cisoid::cpu
