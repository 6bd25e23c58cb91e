#include "cisoid/conversions.hpp"

#include <limits>
#include <numbers>

#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

Array scaled(std::string_view function, const Array& x, double factor, const OutOptions& options) {
  core::check_real(function, x);
  return ops::deliver(function, options,
                      [&] { return ops::as_type(x, ops::floating_type(x.dtype())) * factor; });
}

}  // namespace

Array deg2rad(const Array& x, const OutOptions& options) {
  return scaled("deg2rad", x, std::numbers::pi / 180, options);
}

Array rad2deg(const Array& x, const OutOptions& options) {
  return scaled("rad2deg", x, 180 / std::numbers::pi, options);
}

Array nan_to_num(const Array& x, const NanToNumOptions& options) {
  const double largest = core::is_single(x.dtype()) ? std::numeric_limits<float>::max()
                                                    : std::numeric_limits<double>::max();
  const auto finite = [&](const Array& part) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Array below = where(part == infinity, options.posinf.value_or(largest), part);
    const Array within = where(part == -infinity, options.neginf.value_or(-largest), below);
    return where(isnan(part), options.nan, within);
  };
  return ops::deliver("nan_to_num", {.out = options.out}, [&] {
    if (is_complex(x.dtype())) return make_complex(finite(real(x)), finite(imag(x)));
    return is_inexact(x.dtype()) ? finite(x) : copy(x);
  });
}

}  // namespace cisoid
