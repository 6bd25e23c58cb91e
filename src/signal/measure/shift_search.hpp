// Searches for the whole shift between two images. Call these in a formula.
//
// Frames and textures are (2, pairs, height, width). Lags are (pairs, candidates, 2) in int64.
#pragma once

#include <cstdint>
#include <optional>

#include "cisoid/array.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/tiles.hpp"

namespace cisoid::signal {

// So many candidates come from the brightness. One from the texture follows, if there is any.
inline constexpr std::int64_t brightness_candidates = 2;

struct Candidates {
  Array lags;    // The likeliest is first.
  Array shares;  // (pairs, candidates): how much overlaps at each, from 0 to 1.
};

// Over all shifts of standardised frames, and of their texture in the same unit.
Candidates search_everywhere(const Array& frames, const std::optional<Array>& texture);

// Lags in the frames' own pixels, each within about a bin of one that is given in bins. They best
// match the gradients in patches around the bins at `places`, so the images must have sharp detail.
Array search_nearby(const Frames& frames, const Levels& levels, const Array& lags,
                    const Places& places, const Binning& binning);

}  // namespace cisoid::signal
