#pragma once

#include "cisoid/standard.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The most threads that one call uses on the CPU, its caller among them. At first that is
/// OMP_NUM_THREADS if it is set, and otherwise the number of cores that the process may run on.
[[nodiscard]] int get_num_threads();

/// Sets it for the whole process. No result depends on it. Throws std::invalid_argument unless the
/// count is from 1 to 1024.
void set_num_threads(int count);

}  // namespace cisoid
#pragma GCC visibility pop
