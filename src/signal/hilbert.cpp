#include "cisoid/hilbert.hpp"

#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/formula.hpp"

namespace cisoid {

Array hilbert(const Array& x, const HilbertOptions& options) {
  core::check_real("hilbert", x);
  const int axis = core::check_axis("hilbert", x, options.axis);
  const std::int64_t n = core::check_length("hilbert", "N", options.N.value_or(x.shape()[axis]));

  return graph::formula([&] {
    Shape along_axis(x.ndim(), 1);
    along_axis[axis] = n;
    const DType index_type = n <= std::numeric_limits<std::int32_t>::max() ? int32 : int64;
    const Array k = reshape(arange(n, {index_type, x.device()}), along_axis);

    // Keep DC and Nyquist, double the positive frequencies, drop the negative ones. The inverse
    // transform's 1 / n rides along.
    const Array once =
        full({}, 1.0 / static_cast<double>(n), {core::inexact_type(x.dtype()), x.device()});
    const std::int64_t nyquist = n % 2 == 0 ? n / 2 : 0;
    const Array gain = where(k > n / 2, 0, where(k == 0 || k == nyquist, once, once + once));
    return ifft(fft(x, {.n = n, .axis = axis}) * gain, {.axis = axis, .norm = Norm::forward});
  });
}

}  // namespace cisoid
