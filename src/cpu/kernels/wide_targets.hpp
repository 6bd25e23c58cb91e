// The targets of targets.hpp less SSE4, for plain loops that the baseline's vectors serve as well.
// Include this before any Highway header.
#pragma once

#include "cpu/kernels/targets.hpp"

#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX3 - 1) | HWY_SSSE3 | HWY_SSE4 | ((HWY_NEON - 1) & ~((1LL << 15) - 1)) | HWY_RVV)
