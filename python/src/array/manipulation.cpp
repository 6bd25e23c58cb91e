#include "cisoid/manipulation.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {

template <>
PadWidth Parser<PadWidth>::parse(Call& call, const Argument& argument) {
  const auto [before, after] = Parser<std::pair<Count, Count>>::parse(call, argument);
  return {before, after};
}

CISOID_BIND() {
  // Host data that only becomes a view has no reason to visit a GPU.
  const auto def_view = [&](const char* name, std::string_view operands, auto function) {
    const std::string_view first = operands.substr(0, operands.find(' '));
    def(module, name, operands, function, {.returns = Returns::views, .unmoved = first});
  };
  def_view("reshape", "a shape", reshape);
  def_view("transpose", "a axes", transpose);
  def_view("swapaxes", "a axis1 axis2", swapaxes);
  def_view("moveaxis", "a source destination", moveaxis);
  def_view("expand_dims", "a axis", expand_dims);
  def_view("squeeze", "a axis", squeeze);
  def_view("flip", "m axis", flip);
  def_view("broadcast_to", "array shape", broadcast_to);
  def_view("sliding_window_view", "x window_shape", sliding_window_view);
  def(module, "broadcast_shapes", "earlier shape", broadcast_shapes);

  def(module, "copy", "a", copy, {.unmoved = "a"});
  def(module, "ascontiguousarray", "a", ascontiguousarray, {.unmoved = "a"});
  def(module, "astype", "x dtype", astype);
  def(module, "concatenate", "arrays", concatenate);
  def(module, "stack", "arrays", stack);
  def(module, "pad", "array pad_width", pad);
  def(module, "roll", "a shift", roll);
  def(module, "take", "a indices",
      [](const Array& a, const Array& indices, const TakeOptions& options) {
        // NumPy reads an empty list as float64.
        return take(a, indices.size() == 0 ? astype(indices, int64) : indices, options);
      });
}

}  // namespace cisoid::python
