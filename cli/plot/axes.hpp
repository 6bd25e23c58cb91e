// Axes that fit a figure's data.
#pragma once

#include <limits>
#include <utility>

#include "plot/figure.hpp"

namespace cisoid::cli {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

// Of the finite values.
double highest(const Array& x);
double lowest(const Array& x);

// No power at all is put far below any axis, so that a curve dips there and does not break.
Array decibels(const Array& power);

// From the first value of a grid to the last, and a share of a step further.
Axis axis_over(const std::string& label, const Grid& grid, std::int64_t count, double further = 0);

// Holds the curves with a margin, down to `depth` below the highest.
Axis axis_around(const std::string& label, const std::string& unit,
                 const std::vector<Curve>& curves, double depth = infinity);

Axis within(Axis axis, const std::optional<Range>& range);

// The part of so many bins that a view shows, where each reaches a share of a step `further` than
// its centre. Throws if that is nothing, so call it before long work.
Axis frequency_axis(const Grid& frequency, std::int64_t bins, const PlotView& view,
                    double further = 0);

// The bins that reach across an axis of frequency, and where they lie.
std::pair<Array, Grid> part_on(const Axis& axis, const Array& x, const Grid& frequency);

}  // namespace cisoid::cli
