// Which method a convolution takes.
#pragma once

#include "cisoid/array.hpp"
#include "cisoid/convolution.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct ChooseConvMethodOptions {
  Choice<Mode> mode = Mode::full;
};

/// The method, `direct` or `fft`, that `auto` takes in convolve for these shapes, types and
/// devices. No value is read, so integers are taken to fill their type's range.
///
///     choose_conv_method(ones({1000}), ones({5})).name()  // "direct"
[[nodiscard]] Choice<Method> choose_conv_method(const Array& in1, const Array& in2,
                                                const ChooseConvMethodOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
