#include "signal/resampling/filter_bank.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "cisoid/channelize.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/resampling/polyphase.hpp"

namespace cisoid {
namespace signal {
namespace {

// Products of two numbers below this fit 64 bits.
constexpr std::int64_t most_channels = std::int64_t{1} << 30;

// (outputs, channels), or one row for all. A transform counts samples from its frame's start, and
// these factors make it count them from the signal's. They repeat every few outputs.
Array carriers(const FilterBank& bank, std::int64_t first, std::int64_t outputs, DType dtype,
               Device device) {
  const std::int64_t period = bank.channels / std::gcd(bank.channels, bank.down);
  const Array i = arange(std::min(period, outputs), {.device = device});
  const Array starts = ((i + (first + 1)) * bank.down + 1) % bank.channels;
  const Array steps = expand_dims(starts, 1) * arange(bank.channels, {.device = device});
  const Array phase =
      (steps % bank.channels) * (-2 * std::numbers::pi / static_cast<double>(bank.channels));
  const Array table = graph::stored(astype(make_complex(cos(phase), sin(phase)), dtype));
  if (period == 1 || period >= outputs) return table;
  return ops::select(table, ops::positions(outputs, device) % period, 0);
}

}  // namespace

FilterBank check_filter_bank(std::string_view function, const Array& h, std::int64_t channels,
                             std::optional<std::int64_t> down) {
  check_taps(function, h, h);
  if (channels < 1 || channels > most_channels) {
    core::fail(function, "n_chans is {}, but must be from 1 to {}", channels, most_channels);
  }
  if (down && (*down < 1 || *down > channels)) {
    core::fail(function, "down is {}, but must be from 1 to n_chans, which is {}", *down, channels);
  }
  return {channels, down.value_or(channels), core::ceil_div(h.size(), channels) * channels};
}

Shape channelized_shape(const FilterBank& bank, Shape x, int axis, std::int64_t outputs) {
  x[axis] = outputs;
  x.insert(x.begin() + axis, bank.channels);
  return x;
}

Array channelize_frames(const FilterBank& bank, const Array& x, const Array& h, int axis,
                        std::int64_t first) {
  const DType dtype = core::complex_type(filter_type(x.dtype(), h.dtype()));
  const Array channels_last = graph::formula([&] {
    const Array rows = moveaxis(at_precision(x, dtype), axis, -1);
    const Array frames =
        slice(sliding_window_view(rows, {bank.frame}, {-1}), {0, std::nullopt, bank.down}, -2);
    const Array weights =
        graph::stored(flip(ops::extend(at_precision(h.to(x.device()), dtype), 0, bank.frame)));
    Shape branches = frames.shape();
    branches.at(frames.ndim() - 1) = bank.frame / bank.channels;
    branches.push_back(bank.channels);
    const Array spectra = fft(sum(reshape(frames * weights, branches), {.axis = -2}));
    return spectra * carriers(bank, first, frames.shape().end()[-2], dtype, x.device());
  });
  return moveaxis(moveaxis(channels_last, -1, axis), -1, axis + 1);
}

}  // namespace signal

Array channelize_poly(const Array& x, const Array& h, Count n_chans,
                      const ChannelizeOptions& options) {
  constexpr std::string_view function = "channelize_poly";
  const int axis = core::check_axis(function, x, options.axis);
  signal::check_taps(function, x, h);
  const signal::FilterBank bank = signal::check_filter_bank(function, h, n_chans, options.down);
  const std::int64_t outputs = x.shape()[axis] / bank.down;
  if (outputs == 0 || x.size() == 0) {
    return zeros(signal::channelized_shape(bank, x.shape(), axis, outputs),
                 {core::complex_type(signal::filter_type(x.dtype(), h.dtype())), x.device()});
  }
  return graph::formula([&] {
    const std::int64_t history = bank.frame - bank.down;
    const Array padded = signal::excerpt(x, {{axis, -history, history + outputs * bank.down}});
    return signal::channelize_frames(bank, padded, h, axis, 0);
  });
}

}  // namespace cisoid
