#include "matlab/signals.hpp"

#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"

namespace cisoid::matlab {

bool is_vector(const Array& x) {
  return x.ndim() < 2 || (x.ndim() == 2 && (x.shape()[0] == 1 || x.shape()[1] == 1));
}

int time_axis(const Array& x) { return x.ndim() == 2 && x.shape()[0] == 1 ? 1 : 0; }

Array check_signal(std::string_view function, std::string_view argument, const Array& x) {
  if (x.ndim() > 2) {
    core::fail(function, "{} has shape {}, but must be a vector or a matrix", argument,
               core::format_shape(x.shape()));
  }
  return x.ndim() == 0 ? expand_dims(x, 0) : x;
}

Array check_vector(std::string_view function, std::string_view argument, const Array& x) {
  if (!is_vector(x)) {
    core::fail(function, "{} has shape {}, but must be a vector", argument,
               core::format_shape(x.shape()));
  }
  return ravel(x);
}

Array oriented_like(const Array& values, const Array& vector) {
  return vector.ndim() == 2 ? expand_dims(values, 1 - time_axis(vector)) : values;
}

}  // namespace cisoid::matlab
