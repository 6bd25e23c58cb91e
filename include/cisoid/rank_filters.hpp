// Median and order filters, each as scipy.signal's function of the same name.
//
// Each returns a new array with the input's shape, type and device. Samples past the edges count as
// zeros. A NaN counts as greater than any number, and reaches only the windows that hold it. Bool
// and complex input throw DTypeError.
#pragma once

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct MedfiltOptions {
  Lengths kernel_size{};  ///< The window's odd length on all axes, or on each. Default: 3.
};

/// The median of the window around each sample. It warns if the window is longer than an axis.
///
///     medfilt(array({1, 9, 2, 3}))  // [1, 2, 3, 2]
[[nodiscard]] Array medfilt(const Array& volume, const MedfiltOptions& options = {});

/// The same for a 2-D array, with no warning.
[[nodiscard]] Array medfilt2d(const Array& input, const MedfiltOptions& options = {});

/// The value at `rank`, from 0 for the least, among the samples under the elements of `domain` that
/// are not zero. A negative rank counts from the greatest.
///
/// `domain` has a's number of axes and an odd length on each, and is centred on the sample. It is
/// read on the host, so it must not be a traced array.
///
///     order_filter(array({1, 2, 3}), array({1, 0, 1}), 1)  // [2, 3, 2]
[[nodiscard]] Array order_filter(const Array& a, const Array& domain, Count rank);

}  // namespace cisoid
#pragma GCC visibility pop
