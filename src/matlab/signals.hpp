// MATLAB's view of an array: a vector, or a matrix whose columns are signals.
#pragma once

#include <string_view>

#include "cisoid/array.hpp"

namespace cisoid::matlab {

bool is_vector(const Array& x);

// The axis that time runs along: 1 for a single row, otherwise 0.
int time_axis(const Array& x);

// Refuses all but vectors and matrices. A 0-D array becomes a 1-D one.
Array check_signal(std::string_view function, std::string_view argument, const Array& x);

// Refuses all but vectors, and gives a 1-D view.
Array check_vector(std::string_view function, std::string_view argument, const Array& x);

// A 1-D array as a view with a vector's orientation.
Array oriented_like(const Array& values, const Array& vector);

}  // namespace cisoid::matlab
