#pragma once

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct ChannelizeOptions {
  /// Samples for each output, from 1 to n_chans. Less than n_chans oversamples. Default: n_chans.
  OptionalCount down{};
  int axis = -1;
};

/// Splits a signal into n_chans channels of equal width, as cupyx.signal.channelize_poly.
///
/// Channel k is x moved down by k / n_chans cycles a sample, filtered by the low-pass taps h, and
/// decimated. With m = (i + 1) down,
///
///     y[k, i] = sum over j of x[j] exp(-2 pi i k (j + 1) / n_chans) h[m - 1 - j]
///
/// Two axes, of n_chans channels and n / down outputs, take the place of `axis` and its n samples.
/// The result is complex, of upfirdn's precision, and is a view in which the channels lie side by
/// side. Throws std::invalid_argument if h is empty or not 1-D, or n_chans or down is out of range.
///
///     channelize_poly(array({1.0, -1.0, 1.0, -1.0}), array({1.0, 1.0}), 2)  // [[0, 0], [-2, -2]]
[[nodiscard]] Array channelize_poly(const Array& x, const Array& h, Count n_chans,
                                    const ChannelizeOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
