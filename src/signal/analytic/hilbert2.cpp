#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/hilbert.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"

namespace cisoid {
namespace {

Shape check_lengths(const Array& x, const std::vector<int>& axes, const Lengths& given) {
  Shape lengths = given.has_value() ? given.value() : Shape{x.shape()[axes[0]], x.shape()[axes[1]]};
  if (lengths.empty() || lengths.size() > 2) {
    core::fail("hilbert2", "N is {}, but must be one length or two", core::format_shape(lengths));
  }
  for (const std::int64_t n : lengths) core::check_length("hilbert2", "N", n);
  return {lengths.front(), lengths.back()};
}

// Keeps DC and Nyquist, doubles the positive frequencies and drops the negative ones.
Array one_sided(const Array& spectrum, int axis) {
  const std::int64_t n = spectrum.shape()[axis];
  const Array k = ops::along(ops::positions(n, spectrum.device()), axis, spectrum.ndim());
  return spectrum * where(k == 0, 1, 1 + sign(n - 2 * k));
}

}  // namespace

Array hilbert2(const Array& x, const Hilbert2Options& options) {
  core::check_real("hilbert2", x);
  const Array image = x.ndim() >= 2 ? x : reshape(x, {1, x.size()});
  const std::vector<int> axes = core::check_axes("hilbert2", image.ndim(), options.axes);
  if (axes.size() != 2) core::fail("hilbert2", "there are {} axes, but must be two", axes.size());
  const Shape lengths = check_lengths(image, axes, options.N);

  return graph::formula([&] {
    const Array spectrum = fft2(image, {.s = lengths, .axes = axes});
    return ifft2(one_sided(one_sided(spectrum, axes[0]), axes[1]), {.axes = axes});
  });
}

}  // namespace cisoid
