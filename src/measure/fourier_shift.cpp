#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "measure/inputs.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "fourier_shift";
// Keeps the product of a bin's number and a shift inside int64.
constexpr std::int64_t longest = std::int64_t{1} << 31;

// exp(-2 pi i k shift / n). Whole turns are dropped in integers, so a long shift loses no digits.
Array phase_ramp(const Array& k, const Array& shift, std::int64_t n) {
  const Array whole = rint(shift);
  const Array wrapped = astype(whole % static_cast<double>(n), int64);
  const Array turns = (k * wrapped % n + k * (shift - whole)) / n;
  const Array phase = (turns - rint(turns)) * (-2 * std::numbers::pi);
  return make_complex(cos(phase), sin(phase));
}

}  // namespace

Array fourier_shift(const Array& input, const Array& shift, const FourierShiftOptions& options) {
  if (is_complex(shift.dtype())) {
    core::fail<DTypeError>(function, "the shift is {}, but must be real", name(shift.dtype()));
  }
  core::check_can_join(function, input, shift);
  const int halved_axis = core::check_axis(function, input, options.axis);
  const int ndim = input.ndim();
  const std::int64_t moved = shift.ndim() == 0 ? ndim : shift.shape().back();
  if (moved < 1 || moved > ndim) {
    core::fail(function, "{} shifts do not suit shape {}; give one for each of its last axes",
               moved, core::format_shape(input.shape()));
  }
  const int first_axis = ndim - static_cast<int>(moved);
  if (options.n == 0) core::fail(function, "n is 0, but must be a length, or negative for none");
  const auto is_halved = [&](int axis) { return options.n > 0 && axis == halved_axis; };
  const auto period = [&](int axis) {
    return is_halved(axis) ? std::int64_t{options.n} : input.shape()[axis];
  };
  for (int axis = first_axis; axis < ndim; ++axis) {
    if (period(axis) > longest || input.shape()[axis] > longest) {
      core::fail(function, "the length on axis {} is over the limit of 2^31", axis);
    }
  }
  Shape each_shift(shift.shape().begin(), shift.shape().end() - (shift.ndim() == 0 ? 0 : 1));
  core::check_broadcast(function, each_shift,
                        {input.shape().begin(), input.shape().begin() + first_axis});
  each_shift.resize(each_shift.size() + moved, 1);

  const DType dtype = input.dtype() == complex64 ? complex64 : complex128;
  return graph::formula([&] {
    const Array shifts = ops::as_type(shift, float64).to(input.device());
    Array result = ops::as_type(input, dtype);
    for (int axis = first_axis; axis < ndim; ++axis) {
      const std::int64_t n = period(axis);
      const Array bin =
          ops::along(arange(input.shape()[axis], {int64, input.device()}), axis, ndim);
      const Array own = shift.ndim() == 0 ? shifts : shifts(ellipsis, axis - first_axis);
      const Array ramp = phase_ramp(is_halved(axis) ? bin : where(2 * bin < n, bin, bin - n),
                                    reshape(own, each_shift), n);
      const Array factor = ops::as_type(ramp, dtype);
      result = result * (factor.size() < input.size() ? graph::stored(factor) : factor);
    }
    return result;
  });
}

Array fourier_shift(const Array& input, const std::vector<double>& shift,
                    const FourierShiftOptions& options) {
  return fourier_shift(input, array(shift, {.device = input.device()}), options);
}

}  // namespace cisoid
