#pragma once

#include <cstdio>

namespace cisoid::platform {

bool is_terminal(std::FILE* stream);

}  // namespace cisoid::platform
