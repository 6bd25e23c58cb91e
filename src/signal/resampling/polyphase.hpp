// What the rational resamplers share. Errors carry `function`'s name.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "core/cache.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid::signal {

// The longest filter that a resampler designs for itself.
inline constexpr std::int64_t max_designed_taps = (std::int64_t{20} << 20) + 1;

// Refuses taps that are not 1-D, are empty, or are on a GPU other than x's.
void check_taps(std::string_view function, const Array& x, const Array& taps);

// y[j] = sum over i of x[i] * taps[j * down + offset - i * up], for j < outputs, as a new array.
//
// The rates are positive, the offset is not negative, and the axis is counted from the front; it
// may be empty. It calls check_taps. The result has NumPy's common type of x, taps and float32.
Array polyphase_filter(std::string_view function, const Array& x, const Array& taps, int axis,
                       const graph::PolyphaseRates& rates);

// ceil(samples * up / down). Refuses a product that passes 2^62.
std::int64_t resampled_length(std::string_view function, std::int64_t samples, std::int64_t up,
                              std::int64_t down);

// ceil(((samples - 1) * up + taps) / down), or 0 if that is negative, with the same limit.
std::int64_t upfirdn_length(std::string_view function, std::int64_t samples, std::int64_t taps,
                            std::int64_t up, std::int64_t down);

// The taps that `design` gives, as a 1-D array of a real dtype on a device, from a bounded cache.
// The key must tell this design from all others, so start it with the function's name. The array is
// shared: copy it before handing it to the user.
Array cached_taps(core::Key key, DType dtype, Device device,
                  const std::function<std::vector<double>()>& design);

}  // namespace cisoid::signal
