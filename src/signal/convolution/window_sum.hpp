#pragma once

#include <optional>

#include "signal/convolution/methods.hpp"

namespace cisoid::signal {

// A small filter over two axes as one sum over sliding windows, if the back end has a kernel for it
// that beats the method's other ways. An infinite tap times the padding gives NaN, as in SciPy.
std::optional<Array> convolve_windows(const Array& a, const Array& b, const Extents& extents,
                                      Method method);

}  // namespace cisoid::signal
