#include "cpu/kernels/flags.hpp"

#include <bit>

#include "cpu/kernels/targets.hpp"
#include "math/numbers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/flags.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::int64_t;

constexpr int64_t word = 64;

// A bit for each of 64 flags.
HWY_INLINE std::uint64_t bits_of(const std::uint8_t* flags) {
  const hn::ScalableTag<std::uint8_t> d;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < word; i += hn::MaxLanes(d)) {
    std::uint64_t some = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, flags + i), hn::Zero(d)),
                      reinterpret_cast<std::uint8_t*>(&some));
    bits |= some << i;
  }
  return bits;
}

int64_t count(std::span<const std::uint8_t> flags) {
  int64_t total = 0;
  int64_t i = 0;
  for (; i + word <= std::ssize(flags); i += word)
    total += static_cast<int64_t>(hwy::PopCount(bits_of(&flags[i])));
  for (; i < std::ssize(flags); ++i) total += flags[i] != 0 ? 1 : 0;
  return total;
}

// Positions are written four at a time whether there are so many or not, and the spare ones are
// overwritten. A loop that stopped at the last would be mispredicted in most words.
void list(std::span<const std::uint8_t> flags, int64_t first, std::span<int64_t> positions) {
  constexpr int batch = 4;
  int64_t* next = positions.data();
  int64_t* const end = next + positions.size();
  int64_t i = 0;
  for (; i + word <= std::ssize(flags) && next < end; i += word) {
    std::uint64_t bits = bits_of(&flags[i]);
    const auto found = static_cast<int64_t>(hwy::PopCount(bits));
    if (end - next < found + batch) {
      for (; bits != 0 && next < end; bits &= bits - 1)
        *next++ = first + i + std::countr_zero(bits);
      continue;
    }
    int64_t* to = next;
    do {
      CISOID_UNROLL
      for (int k = 0; k < batch; ++k, bits &= bits - 1) *to++ = first + i + std::countr_zero(bits);
    } while (bits != 0);
    next += found;
  }
  for (; i < std::ssize(flags) && next < end; ++i) {
    if (flags[i] != 0) *next++ = first + i;
  }
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(count);
HWY_EXPORT(list);

std::int64_t count_flags(std::span<const std::uint8_t> flags) {
  return HWY_DYNAMIC_DISPATCH(count)(flags);
}

void list_flags(std::span<const std::uint8_t> flags, std::int64_t first,
                std::span<std::int64_t> positions) {
  HWY_DYNAMIC_DISPATCH(list)(flags, first, positions);
}

}  // namespace cisoid::cpu
#endif
