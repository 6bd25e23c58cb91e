#include "signal/convolution/framing.hpp"

#include <bit>
#include <limits>

#include "cisoid/fft.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/run/memory.hpp"

namespace cisoid::signal {
namespace {

// Frames of the last axis start at multiples of this, which keeps their loads and stores aligned.
constexpr std::int64_t frame_alignment = 16;
// Up to this length, padding to a power of two costs less than a kernel of its own.
constexpr std::int64_t longest_padded = 16384;
// Past this one a GPU compiles kernels for each length, so there are few lengths to an octave.
constexpr std::int64_t longest_fitted = 1 << 21;

std::int64_t power_of_two(std::int64_t least) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)));
}

// Outputs that wrap round do no harm as long as they land before the wanted ones.
std::int64_t least_whole_length(const Extent& extent) {
  const std::int64_t full = extent.a_length + extent.b_length - 1;
  return std::max(full - extent.start, extent.start + extent.length);
}

// Over several axes the padding multiplies, so less is borne.
Framing whole(const Extent& extent, bool one_axis) {
  const std::int64_t least = least_whole_length(extent);
  const std::int64_t power = power_of_two(least);
  if (one_axis && least > longest_fitted) {
    for (const std::int64_t sixteenths : {9, 10, 12, 14, 16}) {
      if (power / 16 * sixteenths >= least) return {power / 16 * sixteenths};
    }
  }
  const bool is_worth_padding = power <= longest_padded && (one_axis || 3 * power <= 4 * least);
  return {is_worth_padding ? power : next_fast_len(least, {.real = true})};
}

std::int64_t overlap_of(const Extent& extent, std::int64_t alignment) {
  return core::ceil_div(extent.taps() - 1, alignment) * alignment;
}

Framing in_frames(const Extent& extent, std::int64_t length, std::int64_t overlap) {
  if (least_whole_length(extent) <= length) return {length};
  // With one frame, there would be no axis of frames.
  return {length, std::max<std::int64_t>(2, core::ceil_div(extent.length, length - overlap)),
          overlap};
}

double points_of(const std::vector<Framing>& framings) {
  double points = 1;
  for (const Framing& framing : framings)
    points *= static_cast<double>(framing.frames) * static_cast<double>(framing.length);
  return points;
}

Framing along_one_axis(const Extent& extent, DType dtype, const backend::Backend& backend) {
  const std::int64_t overlap = overlap_of(extent, frame_alignment);
  const std::int64_t shortest = power_of_two(std::max<std::int64_t>(1024, overlap + overlap / 4));
  const std::int64_t longest = std::max<std::int64_t>(4096, 32 * overlap);
  const auto cost_of = [&](std::int64_t length) { return *backend.filter_cost(dtype, length, 1); };

  // Signals of more than a few frames all take the frame that is best for an endless one, so that
  // they share its kernels.
  constexpr std::int64_t few_frames = 3;
  double least = std::numeric_limits<double>::infinity();
  if (extent.length >= few_frames * overlap) {
    std::int64_t usual = 0;
    for (std::int64_t length = shortest; length <= longest; length *= 2) {
      const double cost =
          cost_of(length) * static_cast<double>(length) / static_cast<double>(length - overlap);
      if (cost < least) std::tie(usual, least) = std::pair(length, cost);
    }
    if (extent.length >= few_frames * usual) return in_frames(extent, usual, overlap);
  }

  Framing best = whole(extent, true);
  least = std::numeric_limits<double>::infinity();
  for (std::int64_t length = shortest; length <= longest; length *= 2) {
    const bool is_whole = least_whole_length(extent) <= length;
    const Framing framing = is_whole ? whole(extent, true) : in_frames(extent, length, overlap);
    // The taps take one transform, where a frame takes two.
    const double cost = (static_cast<double>(framing.frames) + 0.5) *
                        static_cast<double>(framing.length) * cost_of(length);
    if (cost < least) std::tie(best, least) = std::pair(framing, cost);
    if (is_whole) break;
  }
  return best;
}

// A pass over memory for each axis and back, where the last two are one.
std::vector<Framing> axis_by_axis(const Extents& extents) {
  std::vector<Framing> framings;
  for (const Extent& extent : extents) {
    const std::int64_t overlap = overlap_of(extent, frame_alignment);
    const std::int64_t length = power_of_two(8 * overlap);
    framings.push_back(least_whole_length(extent) / 4 <= length
                           ? whole(extent, false)
                           : in_frames(extent, length, overlap));
  }
  return framings;
}

}  // namespace

std::vector<Framing> choose_framings(const Extents& extents, DType dtype, Device device) {
  const backend::Backend& backend = graph::backend_for(device);
  dtype = core::complex_type(dtype);
  if (extents.size() == 1) return {along_one_axis(extents.front(), dtype, backend)};

  std::vector<Framing> best = axis_by_axis(extents);
  if (extents.size() != 2) return best;
  // Tiles that a back end transforms along both axes at once may repeat more work, and still win.
  constexpr double cost_of_three_passes = 3.3;
  double least = cost_of_three_passes * points_of(best);
  const std::int64_t above = overlap_of(extents[0], 1);
  const std::int64_t beside = overlap_of(extents[1], frame_alignment / 2);
  for (const std::int64_t height : {32, 64, 128}) {
    for (const std::int64_t width : {64, 128, 256}) {
      if (height <= above || width <= beside) continue;
      const std::optional<double> cost = backend.filter_cost(dtype, height, width);
      const std::vector tiles = {in_frames(extents[0], height, above),
                                 in_frames(extents[1], width, beside)};
      if (cost && *cost * points_of(tiles) < least)
        std::tie(best, least) = std::pair(tiles, *cost * points_of(tiles));
    }
  }
  return best;
}

}  // namespace cisoid::signal
