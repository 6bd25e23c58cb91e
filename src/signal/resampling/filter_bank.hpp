// The polyphase filter bank behind channelize_poly and its stream.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cisoid/array.hpp"

namespace cisoid::signal {

struct FilterBank {
  std::int64_t channels;
  std::int64_t down;
  std::int64_t frame;  // The samples behind one output: the taps, rounded up to whole channels.
};

FilterBank check_filter_bank(std::string_view function, const Array& h, std::int64_t channels,
                             std::optional<std::int64_t> down);

// The result for x with `outputs` outputs along the axis, counted from the front.
Shape channelized_shape(const FilterBank& bank, Shape x, int axis, std::int64_t outputs);

// An output for each whole frame of x, of which there is at least one. The first frame starts at
// x's first sample, and gives the signal's output number `first`, which counts modulo the channels.
Array channelize_frames(const FilterBank& bank, const Array& x, const Array& h, int axis,
                        std::int64_t first);

}  // namespace cisoid::signal
