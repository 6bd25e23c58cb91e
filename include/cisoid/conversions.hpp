// Element-wise changes of unit, and of values that are not finite. Each is NumPy's function of the
// same name.
#pragma once

#include <optional>

#include "cisoid/array.hpp"
#include "cisoid/elementwise.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The result has the type that sqrt would give. Complex input throws DTypeError.
Array deg2rad(const Array& x, const OutOptions& options = {});
Array rad2deg(const Array& x, const OutOptions& options = {});

struct NanToNumOptions {
  Number nan = 0;
  std::optional<double> posinf{};  ///< Default: the largest finite value of x's type.
  std::optional<double> neginf{};  ///< Default: the lowest.
  std::optional<Array> out{};      ///< Receives the result and is returned. It may be x.
};

/// x with numbers in place of its NaNs and infinities, in each part if it is complex.
///
///     nan_to_num(array({1.0, std::nan("")}))  // [1, 0]
Array nan_to_num(const Array& x, const NanToNumOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
