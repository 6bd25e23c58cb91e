#include "cisoid/contours.hpp"

#include "binding/binding.hpp"

namespace cisoid::python {

// Python's classes hold only their arguments, so that they pickle. The tables are cached.
CISOID_BIND(signal) {
  def(module, "czt_points", "m", czt_points, {.checked = "m"});
  const auto contour = [](Count n, const ContourOptions& options) {
    const CZT transform(n, options);
    return std::tuple(transform.n(), transform.m(), transform.w(), transform.a());
  };
  def(module, "contour", "n", contour, {.checked = "n m"});
  const auto along_contour = [](const Array& x, int axis, Count n, const ContourOptions& options) {
    return CZT(n, options)(x, axis);
  };
  def(module, "along_contour", "x axis n", along_contour);

  const auto arc = [](Count n, const std::vector<double>& fn, const ArcOptions& options) {
    const ZoomFFT zoom(n, fn, options);
    return std::tuple(zoom.n(), zoom.m(), zoom.w(), zoom.a(), zoom.f1(), zoom.f2());
  };
  def(module, "arc", "n fn", arc, {.checked = "n m", .flattened = "fn"});
  const auto along_arc = [](const Array& x, int axis, Count n, const std::vector<double>& fn,
                            const ArcOptions& options) { return ZoomFFT(n, fn, options)(x, axis); };
  def(module, "along_arc", "x axis n fn", along_arc);
}

}  // namespace cisoid::python
