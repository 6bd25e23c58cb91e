#pragma once

#include <memory>

#include "backend/backend.hpp"

namespace cisoid::cpu {

std::unique_ptr<backend::Executable> prepare(const backend::Map& map);
std::unique_ptr<backend::Executable> prepare(const backend::Reduce& reduce);
std::unique_ptr<backend::Executable> prepare(const backend::Scan& scan);
std::unique_ptr<backend::Executable> prepare(const backend::Spectral& spectral);
std::unique_ptr<backend::Executable> prepare(const backend::Polyphase& polyphase);
std::unique_ptr<backend::Executable> prepare(const backend::Recurrence& recurrence);
std::unique_ptr<backend::Executable> prepare(const backend::Order& order);
std::unique_ptr<backend::Executable> prepare(const backend::Matmul& matmul);

// As in backend::Backend.
bool takes_real_transform(DType dtype, std::int64_t n);
bool joins_transforms(DType dtype, std::int64_t n);
std::optional<double> filter_cost(std::int64_t length, std::int64_t width);

}  // namespace cisoid::cpu
