// The figures of filters. With no rate, 1 is the Nyquist frequency.
#pragma once

#include "plot/figure.hpp"

namespace cisoid::cli {

// The gain, and the taps.
Figure fir_figure(const Array& taps, std::optional<double> rate, const PlotView& view);

// The gain, the group delay, and the poles and zeros of real second-order sections. A filter that
// runs both ways has its gain squared, and no delay to show.
Figure iir_figure(const Array& sos, std::optional<double> rate, const PlotView& view,
                  bool runs_both_ways = false);

}  // namespace cisoid::cli
