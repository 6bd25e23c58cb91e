// The Highway targets that are compiled: AVX-512, AVX2, SSE4, NEON and the baseline. Include this
// before any Highway header.
#pragma once

// Better targets have lower bits, those of x86 below bit 15. The masks take in the targets that
// later versions of Highway add. Scalable vectors are left out, as they cannot be struct members.
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX3 - 1) | HWY_SSSE3 | ((HWY_NEON - 1) & ~((1LL << 15) - 1)) | HWY_RVV)
