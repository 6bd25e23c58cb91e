#include "cisoid/peaks.hpp"

#include "analysis.hpp"
#include "binding.hpp"

namespace cisoid::python {
namespace {

using Bounds = std::optional<std::pair<std::optional<Operand>, std::optional<Operand>>>;

std::optional<PeakBounds> from(const Bounds& bounds) {
  if (!bounds) return std::nullopt;
  return PeakBounds(bounds->first, bounds->second);
}

}  // namespace

void bind_peaks(nb::module_& module) {
  def(module, "find_peaks",
      "x height threshold distance prominence width wlen rel_height plateau_size",
      [](const Array& x, const Bounds& height, const Bounds& threshold,
         std::optional<double> distance, const Bounds& prominence, const Bounds& width,
         std::optional<double> wlen, double rel_height, const Bounds& plateau_size) {
        const FoundPeaks found =
            find_peaks(x, {from(height), from(threshold), distance, from(prominence), from(width),
                           wlen, rel_height, from(plateau_size)});
        return std::pair(found.peaks, found.properties);
      });
}

}  // namespace cisoid::python
