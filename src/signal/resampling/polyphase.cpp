#include "signal/resampling/polyphase.hpp"

#include <algorithm>
#include <memory>

#include "cisoid/creation.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/formula.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

// count * rate + extra: a position in the upsampled signal, which the kernels hold in int64.
std::int64_t check_position(std::string_view function, std::int64_t count, std::int64_t rate,
                            std::int64_t extra) {
  constexpr std::int64_t max_position = std::int64_t{1} << 62;
  if (count > (max_position - extra) / rate) {
    core::fail(function, "{} samples times a rate of {} pass the limit of 2^62; use smaller rates",
               count, rate);
  }
  return count * rate + extra;
}

}  // namespace

void check_taps(std::string_view function, const Array& x, const Array& taps) {
  if (taps.ndim() != 1 || taps.size() == 0) {
    core::fail(function, "the taps must be 1-D and not empty, but have shape {}",
               core::format_shape(taps.shape()));
  }
  core::check_can_join(function, x, taps);
}

Array polyphase_filter(std::string_view function, const Array& x, const Array& taps, int axis,
                       const graph::PolyphaseRates& rates) {
  check_taps(function, x, taps);
  check_position(function, rates.outputs, rates.down, rates.offset);
  Shape shape = x.shape();
  shape[axis] = rates.outputs;
  core::check_shape(function, shape);
  const DType dtype = filter_type(x.dtype(), taps.dtype());

  return graph::formula([&] {
    if (x.size() == 0) return graph::constant(0, dtype, shape, x.device());
    return graph::polyphase(x.dtype() == dtype ? x : graph::cast(x, dtype),
                            at_precision(taps.to(x.device()), dtype), axis, rates);
  });
}

std::int64_t resampled_length(std::string_view function, std::int64_t samples, std::int64_t up,
                              std::int64_t down) {
  return core::ceil_div(check_position(function, samples, up, 0), down);
}

std::int64_t upfirdn_length(std::string_view function, std::int64_t samples, std::int64_t taps,
                            std::int64_t up, std::int64_t down) {
  const std::int64_t upsampled = check_position(function, samples, up, taps) - up;
  return core::ceil_div(std::max<std::int64_t>(upsampled, 0), down);
}

Array cached_taps(core::Key key, DType dtype, Device device,
                  const std::function<std::vector<double>()>& design) {
  return graph::cached_table(std::move(key), dtype, device,
                             [&] { return array(design(), {.dtype = dtype, .device = device}); });
}

}  // namespace cisoid::signal
