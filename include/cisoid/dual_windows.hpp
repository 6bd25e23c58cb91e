// Whether overlapping windows cover a signal, and the windows that undo them. Each is
// scipy.signal's function of the same name.
//
// They read a window's values on the host, so it cannot be traced. Bad arguments throw
// std::invalid_argument.
#pragma once

#include <complex>
#include <optional>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/windows.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct OverlapOptions {
  Number tol = 1e-10;
};

// NOLINTBEGIN(readability-identifier-naming): the names are SciPy's.

/// Whether the windows over each sample add up to a constant: to within `tol` of the median sum.
/// `window` is taken in its periodic form, or is nperseg real values.
///
///     check_COLA(Window("hann"), 8, 4)  // true
[[nodiscard]] bool check_COLA(const std::variant<Window, Array>& window, Count nperseg,
                              Count noverlap, const OverlapOptions& options = {});

/// Whether the squared windows over each sample add up to more than `tol`, as istft needs.
[[nodiscard]] bool check_NOLA(const std::variant<Window, Array>& window, Count nperseg,
                              Count noverlap, const OverlapOptions& options = {});

struct ClosestDualOptions {
  std::optional<Array> desired_dual{};  ///< Default: ones.
  Flag scaled = true;                   ///< Whether any multiple of it will do.
};

struct ClosestDual {
  Array dual_win;  ///< float64 or complex128, on win's device.
  std::complex<double> alpha;
};

/// Of the windows that invert a ShortTimeFFT with `win` and `hop`, the one that is nearest to
/// alpha * desired_dual in least squares. alpha is the best factor, or 1 if not `scaled`.
[[nodiscard]] ClosestDual closest_STFT_dual_window(const Array& win, Count hop,
                                                   const ClosestDualOptions& options = {});

// NOLINTEND(readability-identifier-naming)

}  // namespace cisoid
#pragma GCC visibility pop
