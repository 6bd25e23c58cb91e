#include "cisoid/fast_lengths.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "core/check.hpp"

namespace cisoid {
namespace {

// The greatest number, not over target, whose factors are 2 and these primes.
std::int64_t greatest_smooth(std::int64_t target, std::span<const std::int64_t> primes) {
  if (primes.empty()) return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(target));
  std::int64_t best = 1;
  for (std::int64_t power = 1; power <= target; power *= primes.front()) {
    best = std::max(best, power * greatest_smooth(target / power, primes.subspan(1)));
  }
  return best;
}

}  // namespace

std::int64_t prev_fast_len(Count target, const FastLengthOptions& options) {
  if (target == 0) return 0;
  core::check_length("prev_fast_len", "target", target);
  static constexpr std::int64_t odd_primes[] = {3, 5, 7, 11};
  return greatest_smooth(target, std::span(odd_primes, options.real ? 2 : 4));
}

}  // namespace cisoid
