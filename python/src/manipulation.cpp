#include "binding.hpp"
#include "modules.hpp"

namespace cisoid::python {

void bind_manipulation(nb::module_& module) {
  // Host data that only becomes a view has no reason to visit a GPU.
  const auto def_view = [&](const char* name, std::string_view parameters, auto function) {
    def(module, name, parameters, function, Returns::views);
  };
  def_view("reshape", "a shape",
           [](const Unmoved& a, const Shape& shape) { return reshape(a.array, shape); });
  def_view("transpose", "a axes",
           [](const Unmoved& a, const Axes& axes) { return transpose(a.array, axes); });
  def_view("swapaxes", "a axis1 axis2",
           [](const Unmoved& a, int axis1, int axis2) { return swapaxes(a.array, axis1, axis2); });
  def_view("moveaxis", "a source destination", [](const Unmoved& a, int source, int destination) {
    return moveaxis(a.array, source, destination);
  });
  def_view("expand_dims", "a axis",
           [](const Unmoved& a, int axis) { return expand_dims(a.array, axis); });
  def_view("squeeze", "a axis",
           [](const Unmoved& a, const Axes& axis) { return squeeze(a.array, axis); });
  def_view("flip", "m axis",
           [](const Unmoved& m, const Axes& axis) { return flip(m.array, axis); });
  def_view("broadcast_to", "array shape",
           [](const Unmoved& x, const Shape& shape) { return broadcast_to(x.array, shape); });
  def_view("sliding_window_view", "x window_shape axis",
           [](const Unmoved& x, const Shape& window_shape, const Axes& axis) {
             return sliding_window_view(x.array, window_shape, {axis});
           });
  def(module, "broadcast_shapes", "shape shape", broadcast_shapes);

  def(module, "copy", "a", [](const Unmoved& a) { return copy(a.array); });
  def(module, "ascontiguousarray", "a",
      [](const Unmoved& a) { return ascontiguousarray(a.array); });
  def(module, "astype", "x dtype", astype);
  def(module, "concatenate", "arrays axis",
      [](const std::vector<Array>& arrays, int axis) { return concatenate(arrays, {axis}); });
  def(module, "stack", "arrays axis",
      [](const std::vector<Array>& arrays, int axis) { return stack(arrays, {axis}); });
  def(module, "pad", "array pad_width mode constant_values",
      [](const Array& x, const std::vector<std::pair<std::int64_t, std::int64_t>>& pad_width,
         Choice<PadMode> mode, const Scalar& constant_values) {
        std::vector<PadWidth> widths;
        widths.reserve(pad_width.size());
        for (const auto& [before, after] : pad_width) widths.push_back({before, after});
        return pad(x, widths, {mode, constant_values});
      });
  def(module, "roll", "a shift axis", [](const Array& a, const Lengths& shift, const Axes& axis) {
    return roll(a, shift, {axis});
  });
  def(module, "take", "a indices axis mode",
      [](const Array& a, const Array& indices, std::optional<int> axis, Choice<TakeMode> mode) {
        // NumPy reads an empty list as float64.
        return take(a, indices.size() == 0 ? astype(indices, int64) : indices, {axis, mode});
      });
}

}  // namespace cisoid::python
