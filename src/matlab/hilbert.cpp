#include "cisoid/hilbert.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/matlab.hpp"
#include "core/check.hpp"
#include "graph/trace/formula.hpp"
#include "matlab/signals.hpp"

namespace cisoid::matlab {

Array hilbert(const Array& x, const HilbertOptions& options) {
  constexpr std::string_view function = "matlab::hilbert";
  const Array samples = check_signal(function, "x", x);
  const int axis = time_axis(samples);
  const std::int64_t n = core::check_length(function, options.n ? "n" : "the length of x",
                                            options.n.value_or(samples.shape()[axis]));
  return graph::formula([&] {
    return cisoid::hilbert(is_complex(x.dtype()) ? real(samples) : samples, {.N = n, .axis = axis});
  });
}

}  // namespace cisoid::matlab
