#include "binding/binding.hpp"
#include "cisoid/filter_design.hpp"
#include "signal/common/arguments.hpp"

namespace cisoid::python {

using PassZero = decltype(FirwinOptions::pass_zero);

template <>
PassZero Parser<PassZero>::parse(Call& call, const Argument& argument) {
  const nb::object flag = is_numpy_scalar(argument.object) ? argument.object.attr("item")()
                                                           : nb::borrow(argument.object);
  if (PyBool_Check(flag.ptr())) return flag.is(Py_True);
  return Parser<Choice<BandType>>::parse(call, argument);
}

CISOID_BIND(signal) {
  def(module, "firwin", "numtaps cutoff", firwin,
      {.checked = "cutoff fs", .defaulted = "fs", .whole = "numtaps"});
  def(module, "firwin2", "numtaps freq gain", firwin2,
      {.checked = "fs", .defaulted = "fs", .whole = "numtaps"});
  def(module, "firls", "numtaps bands desired", firls,
      {.checked = "fs",
       .defaulted = "weight fs",
       .flattened = "bands desired weight",
       .whole = "numtaps"});
  def(module, "firwin_2d", "hsize window", firwin_2d,
      {.checked = "hsize fc fs", .defaulted = "fs"});
  def(module, "remez", "numtaps bands desired", remez,
      {.checked = "fs",
       .defaulted = "weight fs",
       .flattened = "bands desired weight",
       .whole = "numtaps"});
  def(module, "minimum_phase", "h", minimum_phase, {.truncated = "n_fft"});
  def(module, "kaiserord", "ripple width", kaiserord);
  def(module, "kaiser_beta", "a", kaiser_beta);
  def(module, "kaiser_atten", "numtaps width", kaiser_atten, {.whole = "numtaps"});
  def(module, "freqz", "b", freqz, {.checked = "fs"});
}

}  // namespace cisoid::python
