// Fourier transforms of any length, each as scipy.fft's of the same name.
//
// Each returns a new array on x's device: single precision for float32 and complex64, double for
// every other type. A length under 1 throws std::invalid_argument.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// Which direction is divided by the length; `ortho` divides both by its square root.
enum class Norm { backward, ortho, forward };

template <>
struct ChoiceNames<Norm> {
  static constexpr std::string_view argument = "norm";
  static constexpr std::string_view names[] = {"backward", "ortho", "forward"};
};

struct FftOptions {
  OptionalCount n{};  ///< The transform's length; x is padded with zeros or cut.
  int axis = -1;
  Choice<Norm> norm = Norm::backward;
};

///     fft(array({1.0, 2.0, 3.0, 4.0}))  // [10+0i, -2+2i, -2+0i, -2-2i]
[[nodiscard]] Array fft(const Array& x, const FftOptions& options = {});
[[nodiscard]] Array ifft(const Array& x, const FftOptions& options = {});
/// The n / 2 + 1 bins of non-negative frequency. Complex input throws DTypeError.
[[nodiscard]] Array rfft(const Array& x, const FftOptions& options = {});
/// The inverse of rfft; n defaults to 2 (bins - 1). It ignores the imaginary parts at DC and
/// Nyquist.
[[nodiscard]] Array irfft(const Array& x, const FftOptions& options = {});

/// The real spectrum of a signal with Hermitian symmetry, from its first half. n is as irfft's.
///
///     hfft(array({1.0, 2.0, 3.0}))  // [8, -2, 0, -2]
[[nodiscard]] Array hfft(const Array& x, const FftOptions& options = {});
/// The inverse of hfft: n / 2 + 1 samples. Complex input throws DTypeError.
[[nodiscard]] Array ihfft(const Array& x, const FftOptions& options = {});

struct FftnOptions {
  Lengths s{};  ///< The length on each axis; -1 keeps x's own.
  /// Default: the last two for the 2-D functions; otherwise all, or as many last ones as s has.
  Axes axes{};
  Choice<Norm> norm = Norm::backward;
};

[[nodiscard]] Array fft2(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array ifft2(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array rfft2(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array irfft2(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array fftn(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array ifftn(const Array& x, const FftnOptions& options = {});
/// The last of the axes is the one that is halved.
[[nodiscard]] Array rfftn(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array irfftn(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array hfft2(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array ihfft2(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array hfftn(const Array& x, const FftnOptions& options = {});
[[nodiscard]] Array ihfftn(const Array& x, const FftnOptions& options = {});

struct ShiftOptions {
  Axes axes{};  ///< Default: all.
};

/// Moves zero frequency to the centre.
[[nodiscard]] Array fftshift(const Array& x, const ShiftOptions& options = {});
[[nodiscard]] Array ifftshift(const Array& x, const ShiftOptions& options = {});

struct FrequencyOptions {
  Number d = 1.0;  ///< The sample spacing.
  DType dtype = float64;
  std::optional<Device> device{};
};

/// The frequency of each bin of an n-point fft or rfft, in cycles for each unit of d.
[[nodiscard]] Array fftfreq(Count n, const FrequencyOptions& options = {});
[[nodiscard]] Array rfftfreq(Count n, const FrequencyOptions& options = {});

struct FastLengthOptions {
  Flag real = false;  ///< Allow no prime factor above 5. Such lengths are the fastest here.
};

/// The smallest length, not under target, with no prime factor above 11.
[[nodiscard]] std::int64_t next_fast_len(Count target, const FastLengthOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
