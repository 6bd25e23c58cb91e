// Cutting a signal to a length that transforms quickly. next_fast_len, in fft.hpp, pads to one.
#pragma once

#include <cstdint>

#include "cisoid/fft.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The greatest length, not over target, that next_fast_len can give.
///
///     prev_fast_len(89)                  // 88
///     prev_fast_len(89, {.real = true})  // 81
[[nodiscard]] std::int64_t prev_fast_len(Count target, const FastLengthOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
