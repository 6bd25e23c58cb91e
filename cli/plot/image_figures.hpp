// The figures of images. Rows run down the page, and a point is (column, row).
#pragma once

#include <string>

#include "cisoid/measure.hpp"
#include "plot/figure.hpp"

namespace cisoid::cli {

// A correlation over two axes, whose first entry is for the shift `first`.
Figure surface_figure(const std::string& title, const Array& correlation, const std::string& label,
                      Point first, Point peak);

Figure match_figure(const std::string& title, const Array& image, const Shape& pattern,
                    const Array& scores, Point corner);

Figure flow_figure(const std::string& title, const Array& image, const FlowField& flow);

}  // namespace cisoid::cli
