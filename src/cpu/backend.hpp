#pragma once

#include "backend/backend.hpp"

namespace cisoid::cpu {

backend::Backend& backend();

}  // namespace cisoid::cpu
