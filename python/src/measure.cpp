#include "cisoid/measure.hpp"

#include "binding.hpp"
#include "modules.hpp"

namespace cisoid::python {

void bind_measure(nb::module_& module) {
  def(module, "estimate_delay", "a b weighting max_lag axis",
      [](const Array& a, const Array& b, Choice<Weighting> weighting,
         std::optional<std::int64_t> max_lag, int axis) {
        const DelayEstimate estimate = estimate_delay(a, b, {weighting, max_lag, axis});
        return std::vector{estimate.delay, estimate.confidence};
      });
  def(module, "fourier_shift", "input shift n axis",
      [](const Array& input, const Array& shift, std::int64_t n, int axis) {
        return fourier_shift(input, shift, {n, axis});
      });
  def(module, "register_translation", "a b search_size fit_pixels",
      [](const Array& a, const Array& b, std::int64_t search_size, std::int64_t fit_pixels) {
        const Translation translation = register_translation(a, b, {search_size, fit_pixels});
        return std::vector{translation.shift, translation.confidence};
      });
  def(module, "match_template", "image template pad_input mode constant_values axes",
      [](const Array& image, const Array& pattern, bool pad_input, Choice<PadMode> mode,
         double constant_values, const Axes& axes) {
        return match_template(image, pattern, {pad_input, mode, constant_values, axes});
      });
  def(module, "piv", "a b window overlap passes outlier_threshold",
      [](const Array& a, const Array& b, std::int64_t window, std::optional<std::int64_t> overlap,
         int passes, double outlier_threshold) {
        const FlowField flow = piv(a, b, {window, overlap, passes, outlier_threshold});
        return std::vector{flow.y, flow.x, flow.down, flow.right, flow.peak_ratio, flow.valid};
      });
}

}  // namespace cisoid::python
