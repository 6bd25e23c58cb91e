#pragma once

#include <cstdint>
#include <optional>

#include "cisoid/array.hpp"

namespace cisoid {

struct HilbertOptions {
  std::optional<std::int64_t> N{};  ///< Pad with zeros or cut to this length. Default: x's own.
  int axis = -1;
};

/// The analytic signal x + i H{x} along one axis, as scipy.signal.hilbert.
///
/// Returns a new array on x's device, shaped like x but N long on the axis: complex64 for float32,
/// complex128 for every other type. Throws std::invalid_argument if x is complex, N < 1 or the axis
/// is out of range.
///
///     hilbert(array({1.0, 2.0, 3.0, 4.0}))  // [1+1i, 2-1i, 3-1i, 4+1i]
[[nodiscard]] Array hilbert(const Array& x, const HilbertOptions& options = {});

}  // namespace cisoid
