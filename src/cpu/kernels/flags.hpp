// Finding the bytes that are not zero.
#pragma once

#include <cstdint>
#include <span>

namespace cisoid::cpu {

std::int64_t count_flags(std::span<const std::uint8_t> flags);
// Fills `positions`, which has room for just those, with `first` plus their indices.
void list_flags(std::span<const std::uint8_t> flags, std::int64_t first,
                std::span<std::int64_t> positions);

}  // namespace cisoid::cpu
