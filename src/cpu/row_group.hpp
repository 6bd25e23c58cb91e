#pragma once

#include "backend/backend.hpp"

namespace cisoid::cpu {

// As in backend::Backend.
bool takes(const backend::RowGroup& group);
std::unique_ptr<backend::Executable> prepare_group(const backend::RowGroup& group);

}  // namespace cisoid::cpu
