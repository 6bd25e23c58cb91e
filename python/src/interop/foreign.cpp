#include "interop/foreign.hpp"

#include <limits>

#include "binding/arguments.hpp"
#include "binding/gil.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"
#include "interop/cuda_array.hpp"
#include "interop/dlpack.hpp"
#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

bool has_dlpack(nb::handle object) { return nb::hasattr(object, "__dlpack__"); }

// A half has a sign, 5 bits of exponent with a bias of 15, and 10 of fraction.
Array from_half(const Array& bits) {
  using Limits = std::numeric_limits<float>;
  const Array exponent = right_shift(bits, 10) & 31;
  const Array fraction = bits & 1023;
  const Array significand = astype(where(exponent == 0, fraction, fraction + 1024), float32);
  const Array scale = astype(left_shift(1, astype(maximum(exponent, 1), uint32)), float32);
  const Array finite = significand * 0x1p-25 * scale;
  const Array magnitude =
      where(exponent != 31, finite,
            where(fraction == 0, Limits::infinity(), finite * Limits::quiet_NaN()));
  return where(bits < 0x8000, magnitude, -magnitude);
}

}  // namespace

Array ForeignMemory::values() const {
  if (!is_half) return elements;
  Array widened;
  const WithoutGil unlocked;
  detail::run_untraced([&] { widened = fuse(from_half)(elements); });
  return widened;
}

bool is_foreign_array(nb::handle object) {
  if (object.is_none() || is_python_number(object) || PyUnicode_Check(object.ptr()) ||
      is_list_or_tuple(object) || is_numpy_array(object) || is_numpy_scalar(object) ||
      array_in(object) != nullptr || PyType_Check(object.ptr())) {
    return false;
  }
  return has_dlpack(object) || nb::hasattr(object, "__cuda_array_interface__");
}

Device foreign_device(std::string_view function, nb::handle producer) {
  return has_dlpack(producer) ? dlpack_device(function, producer)
                              : cuda_array_device(function, producer);
}

ForeignMemory import_foreign(std::string_view function, nb::handle producer) {
  return has_dlpack(producer) ? import_dlpack(function, producer)
                              : import_cuda_array(function, producer);
}

}  // namespace cisoid::python
