#include "binding/binding.hpp"
#include "cisoid/hilbert.hpp"
#include "cisoid/instantaneous.hpp"

namespace cisoid::python {

template <>
BinRange Parser<BinRange>::parse(Call& call, const Argument& argument) {
  const auto [start, stop] = Parser<std::pair<OptionalCount, OptionalCount>>::parse(call, argument);
  return {start, stop};
}

CISOID_BIND(signal) {
  def(module, "hilbert", "x", hilbert);
  def(module, "hilbert2", "x", hilbert2);
  def(module, "envelope", "z", envelope, {.checked = "bp_in n_out"});
  def(module, "instantaneous_frequency", "x", instantaneous_frequency);
}

}  // namespace cisoid::python
