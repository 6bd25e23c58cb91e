// Products of spectra, by the transforms that are quickest on the operands' device.
#pragma once

#include <optional>
#include <vector>

#include "cisoid/fft.hpp"
#include "ops/fft/real.hpp"

namespace cisoid::ops {

enum class Second { as_is, conjugated };

// The inverse transform of the product of two spectra: a circular convolution, or a correlation if
// the second is conjugated. The operands are floating-point, of one precision; the result is real
// if both are.
Array multiply_spectra(const Array& a, const Array& b, const std::vector<Period>& periods,
                       Second second);

// The same convolution, where `frame_axis` counts the frames of one signal and the other operand is
// the same for all. So frames may share a transform. The result may have a frame more, of zeros.
Array filter_frames(const Array& a, const Array& b, const std::vector<Period>& periods,
                    int frame_axis);

// A transform of real arrays and its inverse, for a formula that does not mind whether the last of
// the axes has all of its bins or only the first half. Take the real part of the inverse.
struct TransformPair {
  Array (*forward)(const Array&, const FftnOptions&);
  Array (*inverse)(const Array&, const FftnOptions&);
};
TransformPair transforms_for_real(const Array& x, std::int64_t last_length);

}  // namespace cisoid::ops
