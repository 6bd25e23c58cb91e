#include <algorithm>
#include <array>
#include <span>

#include "cisoid/creation.hpp"
#include "cisoid/waveforms.hpp"
#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "core/layout.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "max_len_seq";

// For 2 to 32 bits, the middle powers of a primitive polynomial, padded with zeros. They are those
// that give SciPy's sequences.
constexpr std::array<std::uint8_t, 3> default_taps[] = {
    {1},          {2},          {3},         {3},         {5},         {6},  {1, 6, 7},    {5},
    {7},          {9},          {4, 10, 11}, {8, 11, 12}, {2, 12, 13}, {14}, {4, 13, 15},  {14},
    {11},         {14, 17, 18}, {17},        {19},        {21},        {18}, {17, 22, 23}, {22},
    {20, 24, 25}, {22, 25, 26}, {25},        {27},        {7, 28, 29}, {28}, {10, 30, 31}};

Shape checked_taps(std::int64_t nbits, const Lengths& given) {
  if (!given.has_value()) {
    if (nbits < 2 || nbits > 32) {
      core::fail(function, "nbits is {}, but must be from 2 to 32 unless taps are given", nbits);
    }
    Shape taps(default_taps[nbits - 2].begin(), default_taps[nbits - 2].end());
    std::erase(taps, 0);
    return taps;
  }
  Shape taps = given.value();
  std::ranges::sort(taps);
  if (taps.empty() || taps.front() < 0 || taps.back() > nbits) {
    core::fail(function, "taps is {}, but must be one or more numbers from 0 to nbits, {}",
               core::format_shape(given.value()), nbits);
  }
  taps.erase(std::unique(taps.begin(), taps.end()), taps.end());
  taps.back() %= nbits;  // The register is a ring.
  return taps;
}

std::vector<std::int8_t> checked_state(std::int64_t nbits, const std::optional<Array>& given) {
  if (given && given->shape() != Shape{nbits}) {
    core::fail(function, "state has shape {}, but must be 1-D with nbits = {} elements",
               core::format_shape(given->shape()), nbits);
  }
  const std::vector<bool> bits = given ? given->to_vector<bool>() : std::vector<bool>(nbits, true);
  if (std::count(bits.begin(), bits.end(), true) == 0) {
    core::fail(function, "state is all zeros, which the register never leaves; set a bit");
  }
  return {bits.begin(), bits.end()};
}

// Fills in the bits after the first nbits. Squaring the recurrence's polynomial doubles each of its
// lags, so ever longer runs of bits depend only on earlier runs, and are computed together.
void run_register(std::span<std::int8_t> bits, std::int64_t nbits, const Shape& taps) {
  constexpr std::int64_t widest = 1 << 12;
  const std::int64_t shortest_lag = nbits - std::ranges::max(taps);
  std::int64_t spacing = 1;
  for (std::int64_t done = nbits, step = 0; done < std::ssize(bits); ++step) {
    core::poll_interrupt(step);
    if (done >= 2 * spacing * nbits && spacing < widest) spacing *= 2;
    const std::int64_t count = std::min(spacing * shortest_lag, std::ssize(bits) - done);
    std::int8_t* const next = bits.data() + done;
    const std::int8_t* const oldest = next - spacing * nbits;
    std::copy_n(oldest, count, next);
    for (const std::int64_t tap : taps) {
      std::transform(next, next + count, oldest + spacing * tap, next, std::bit_xor<std::int8_t>());
    }
    done += count;
  }
}

}  // namespace

BitSequence max_len_seq(Count nbits, const MaxLenSeqOptions& options) {
  core::check_length(function, "nbits", nbits);
  const Shape taps = checked_taps(nbits, options.taps);
  if (!options.length && nbits > 58) {
    core::fail(function, "a period of 2^{} - 1 bits is too long; give a length", nbits);
  }
  const std::int64_t length = options.length ? *options.length : (std::int64_t{1} << nbits) - 1;
  if (length < 0 || length > core::max_elements) {
    core::fail(function, "length is {}, but must be from 0 to 2^58", length);
  }
  std::vector<std::int8_t> bits = checked_state(nbits, options.state);
  bits.resize(length + nbits);
  run_register(bits, nbits, taps);
  const ArrayOptions place{.device = options.device};
  return {array(std::span(bits).first(length), place), array(std::span(bits).last(nbits), place)};
}

}  // namespace cisoid
