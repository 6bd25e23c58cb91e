#include "ops/fft/real.hpp"

#include <bit>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/dtypes.hpp"
#include "graph/run/memory.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/axes.hpp"
#include "ops/fft/phase_shift.hpp"

namespace cisoid::ops {
namespace {

std::vector<int> axes_of(Periods periods) {
  std::vector<int> axes;
  for (const Period& period : periods) axes.push_back(period.axis);
  return axes;
}

// A bin and its mirror image add up to twice the real part of either. So the missing half of the
// spectrum stays zero, and every bin that has a mirror image counts double.
Array real_through_complex(const Array& bins, Periods periods, double scale) {
  const auto [axis, n] = periods.back();
  const Array k = along(positions(bins.shape()[axis], bins.device()), axis, bins.ndim());
  const Array single = k == 0 || k == (n % 2 == 0 ? n / 2 : 0);
  const Array once = graph::constant(scale, core::real_type(bins.dtype()), k.shape(), k.device());
  // In a row, the imaginary parts of DC and Nyquist must not add even their rounding errors.
  const Array used = periods.size() == 1 ? where(single, real(bins), bins) : bins;
  return real(transform_complex(used * where(single, once, 2 * scale), periods, true));
}

}  // namespace

bool transforms_together(const Array& x, Periods periods) {
  Shape shape = x.shape();
  for (const auto& [axis, length] : periods) shape[axis] = length;
  const std::int64_t height = periods.end()[-2].length;
  const std::int64_t width = periods.back().length;
  // A little work on matrices of an odd size is not worth a kernel that serves only that size.
  const auto points = static_cast<std::uint64_t>(height * width);
  const bool is_slight =
      points > 64 && !std::has_single_bit(points) && core::element_count(shape) < 1 << 16;
  return !is_slight && width > 1 &&
         graph::backend_for(x.device()).filter_cost(core::complex_type(x.dtype()), height, width);
}

bool has_real_transform(const Array& x, std::int64_t length) {
  return graph::backend_for(x.device()).takes_real_transform(core::complex_type(x.dtype()), length);
}

Array transform_complex(Array x, Periods periods, bool inverse) {
  for (const auto& [axis, length] : periods) x = extend(x, axis, length);
  return graph::transform(x, axes_of(periods), inverse);
}

Array bins_from_real(Array x, Periods periods) {
  const Period last = periods.back();
  if (!has_real_transform(x, last.length)) {
    return copy(slice(transform_complex(x, periods, false), {0, last.length / 2 + 1}, last.axis));
  }
  for (const auto& [axis, length] : periods) x = extend(x, axis, length);
  return graph::transform_real(x, axes_of(periods));
}

Array real_from_bins(Array bins, Periods periods, double scale) {
  const Period last = periods.back();
  if (!has_real_transform(bins, last.length)) {
    const std::optional<Array> turned =
        periods.size() == 1 ? shift_phase(bins, last, scale) : std::nullopt;
    return turned ? *turned : real_through_complex(bins, periods, scale);
  }
  for (const auto& [axis, length] : periods) {
    bins = extend(bins, axis, axis == last.axis ? length / 2 + 1 : length);
  }
  const Array x = graph::transform_to_real(bins, axes_of(periods), last.length);
  return scale == 1 ? x : x * scale;
}

}  // namespace cisoid::ops
