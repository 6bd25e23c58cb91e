#include "cisoid/differences.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid {
namespace {

// Each difference doubles the loads of one that is not stored.
constexpr int differences_per_pass = 3;

Array with_ends(const Array& x, int axis, const DiffOptions& options) {
  std::vector<Array> parts;
  const auto add_end = [&](std::string_view argument, const std::optional<Array>& end) {
    if (!end) return;
    core::check_same_device("diff", x, *end);
    Shape shape = x.shape();
    shape[axis] = end->ndim() == x.ndim() ? end->shape()[axis] : 1;
    if (end->ndim() != 0 && end->shape() != shape) {
      core::fail("diff", "{} has shape {}, but must be one number or match {} except on axis {}",
                 argument, core::format_shape(end->shape()), core::format_shape(x.shape()), axis);
    }
    parts.push_back(broadcast_to(*end, shape));
  };
  add_end("prepend", options.prepend);
  parts.push_back(x);
  add_end("append", options.append);
  return parts.size() == 1 ? x : concatenate(parts, {.axis = axis});
}

Array differences(const DiffOptions& options, const Array& x) {
  if (options.n < 0) core::fail("diff", "n is {}, but must be 0 or more", options.n);
  if (options.n == 0) return copy(x);
  const int axis = core::check_axis("diff", x, options.axis);
  Array result = with_ends(x, axis, options);
  if (options.n >= result.shape()[axis] || result.size() == 0) {
    return copy(slice(result, {options.n}, axis));
  }
  for (std::int64_t done = 0; done < options.n; ++done) {
    if (done > 0 && done % differences_per_pass == 0) result = graph::stored(result);
    const Array later = slice(result, {1}, axis);
    const Array earlier = slice(result, {0, -1}, axis);
    result = result.dtype() == bool_ ? later != earlier : later - earlier;
  }
  return result;
}

Array peak_to_peak(const ReduceOptions& options, const Array& x) {
  if (x.dtype() == bool_) core::fail<DTypeError>("ptp", "not defined for bool; pass numbers");
  for (const int axis : core::check_axes("ptp", x.ndim(), options.axis)) {
    if (x.shape()[axis] == 0) core::fail("ptp", "axis {} is empty, so it has no range", axis);
  }
  return max(x, options) - min(x, options);
}

}  // namespace

Array diff(const Array& x, const DiffOptions& options) {
  return graph::prepared(differences, options, x);
}

Array ptp(const Array& x, const ReduceOptions& options) {
  return graph::prepared(peak_to_peak, options, x);
}

}  // namespace cisoid
