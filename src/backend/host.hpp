#pragma once

#include "backend/backend.hpp"

namespace cisoid::backend {

// The CPU's back end, which src/cpu defines. Another back end may compute its tables on it.
Backend& host();

}  // namespace cisoid::backend
