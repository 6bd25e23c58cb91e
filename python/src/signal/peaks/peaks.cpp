#include "cisoid/peaks.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

// As in SciPy, anything of length 2 is both bounds, and anything else the lower.
template <>
PeakBounds Parser<PeakBounds>::parse(Call& call, const Argument& argument) {
  if (!is_sequence(argument.object) || nb::len(argument.object) != 2) {
    return Parser<Operand>::parse(call, argument);
  }
  using Bound = std::optional<Operand>;
  const auto [least, most] = Parser<std::pair<Bound, Bound>>::parse(call, argument);
  return {least, most};
}

CISOID_BIND(signal) { def(module, "find_peaks", "x", find_peaks); }

}  // namespace cisoid::python
