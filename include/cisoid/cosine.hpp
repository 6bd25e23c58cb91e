// Cosine and sine transforms of types 1 to 4, each as scipy.fft's of the same name.
//
// Each returns a new array on x's device, of x's type if that is floating-point and otherwise
// float64. The parts of complex input are transformed apart. A type outside 1 to 4, a length under
// 1, or a cosine transform of type 1 and length 1 throws std::invalid_argument.
#pragma once

#include <optional>

#include "cisoid/array.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct DctOptions {
  Count type = 2;
  OptionalCount n{};  ///< The transform's length; x is padded with zeros or cut.
  int axis = -1;
  Choice<Norm> norm = Norm::backward;
  /// Weights the end points so that the matrix is orthogonal. Default: whether norm is `ortho`.
  std::optional<bool> orthogonalize{};
};

///     dct(array({1.0, 1.0, 1.0}))  // [6, 0, 0]
[[nodiscard]] Array dct(const Array& x, const DctOptions& options = {});
/// The inverse of dct with the same options.
[[nodiscard]] Array idct(const Array& x, const DctOptions& options = {});
[[nodiscard]] Array dst(const Array& x, const DctOptions& options = {});
[[nodiscard]] Array idst(const Array& x, const DctOptions& options = {});

struct DctnOptions {
  Count type = 2;
  Lengths s{};  ///< The length on each axis; -1 keeps x's own.
  Axes axes{};  ///< Default: all, or as many last ones as s has.
  Choice<Norm> norm = Norm::backward;
  std::optional<bool> orthogonalize{};
};

/// The same along each of several axes. Over none, the result is a copy of x.
[[nodiscard]] Array dctn(const Array& x, const DctnOptions& options = {});
[[nodiscard]] Array idctn(const Array& x, const DctnOptions& options = {});
[[nodiscard]] Array dstn(const Array& x, const DctnOptions& options = {});
[[nodiscard]] Array idstn(const Array& x, const DctnOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
