#include "interop/numpy.hpp"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <fmt/format.h>
#include <numpy/arrayobject.h>

#include <algorithm>
#include <array>

#include "binding/gil.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/error.hpp"
#include "cisoid/fuse.hpp"
#include "interop/owner.hpp"

namespace cisoid::python {
namespace {

// In the order of DType.
constexpr std::array type_numbers = {
    NPY_BOOL,   NPY_INT8,   NPY_INT16,   NPY_INT32,   NPY_INT64,     NPY_UINT8,     NPY_UINT16,
    NPY_UINT32, NPY_UINT64, NPY_FLOAT32, NPY_FLOAT64, NPY_COMPLEX64, NPY_COMPLEX128};

nb::object checked(PyObject* new_reference) {
  if (new_reference == nullptr) throw nb::python_error();
  return nb::steal(new_reference);
}

PyArrayObject* as_array(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

PyArray_Descr* new_descriptor(DType dtype) {
  return PyArray_DescrFromType(type_numbers[static_cast<std::size_t>(dtype)]);
}

DType dtype_of_descriptor(std::string_view function, std::string_view argument,
                          PyArray_Descr* descriptor) {
  int number = descriptor->type_num;
  if (number == NPY_LONGLONG) number = NPY_INT64;
  if (number == NPY_ULONGLONG) number = NPY_UINT64;
  const auto* const found = std::ranges::find(type_numbers, number);
  if (found == type_numbers.end()) {
    throw DTypeError(fmt::format(
        "{}: {} is of type {}; convert it to bool, an integer type, float32, float64, complex64 or "
        "complex128",
        function, argument, nb::str(nb::handle(reinterpret_cast<PyObject*>(descriptor))).c_str()));
  }
  return static_cast<DType>(found - type_numbers.begin());
}

bool is_masked(nb::handle array) {
  return !PyArray_CheckExact(array.ptr()) &&
         nb::isinstance(array, nb::module_::import_("numpy.ma").attr("MaskedArray"));
}

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

bool is_numpy_array(nb::handle object) { return PyArray_Check(object.ptr()); }
bool is_numpy_scalar(nb::handle object) { return PyArray_IsScalar(object.ptr(), Generic); }

bool is_read_in_place(nb::handle array) {
  PyArrayObject* const x = as_array(array);
  return PyArray_ISBEHAVED_RO(x) && PyArray_TYPE(x) != NPY_HALF &&
         std::all_of(PyArray_STRIDES(x), PyArray_STRIDES(x) + PyArray_NDIM(x),
                     [&](npy_intp bytes) { return bytes % PyArray_ITEMSIZE(x) == 0; });
}

Array wrap_host_data(std::string_view function, const Argument& argument) {
  nb::object array =
      is_numpy_array(argument.object)
          ? nb::borrow(argument.object)
          : checked(PyArray_FromAny(argument.object.ptr(), nullptr, 0, 0, 0, nullptr));
  if (is_masked(array)) {
    throw nb::type_error(
        fmt::format("{}: {} is a masked array, whose mask would be lost; pass its filled() or "
                    "compressed() values",
                    function, argument.name)
            .c_str());
  }
  PyArray_Descr* const descriptor = PyArray_DESCR(as_array(array));
  const DType dtype = descriptor->type_num == NPY_HALF
                          ? float32
                          : dtype_of_descriptor(function, argument.name, descriptor);
  if (!is_read_in_place(array)) {
    array = checked(PyArray_FromArray(as_array(array), new_descriptor(dtype),
                                      NPY_ARRAY_CARRAY | NPY_ARRAY_ENSURECOPY));
  }
  PyArrayObject* const x = as_array(array);
  const Shape shape(PyArray_DIMS(x), PyArray_DIMS(x) + PyArray_NDIM(x));
  WrapOptions options{.device = Device::cpu(), .owner = as_owner(std::move(array))};
  if (!PyArray_IS_C_CONTIGUOUS(x)) {
    options.strides.emplace(PyArray_STRIDES(x), PyArray_STRIDES(x) + PyArray_NDIM(x));
    for (std::int64_t& stride : *options.strides) stride /= itemsize(dtype);
  }
  if (PyArray_ISWRITEABLE(x)) return wrap(PyArray_DATA(x), dtype, shape, options);
  return wrap(static_cast<const void*>(PyArray_DATA(x)), dtype, shape, options);
}

nb::object to_numpy(const Array& x) {
  Array host = x;
  if (!x.device().is_cpu()) {
    const WithoutGil unlocked;
    static_cast<void>(x.data<const void>());  // Refuses a traced array.
    detail::run_untraced([&] { host = x.to(Device::cpu()); });
  }
  void* const data = const_cast<void*>(host.data<const void>());
  std::array<npy_intp, max_ndim> strides{};
  std::ranges::transform(host.strides(), strides.begin(),
                         [&](std::int64_t stride) { return stride * itemsize(host.dtype()); });
  // With no elements there is no pointer, and NumPy then allocates for itself.
  nb::object array = checked(PyArray_NewFromDescr(
      &PyArray_Type, new_descriptor(host.dtype()), host.ndim(), host.shape().data(),
      data != nullptr ? strides.data() : nullptr, data,
      data != nullptr && host.is_writable() ? NPY_ARRAY_WRITEABLE : 0, nullptr));
  if (data == nullptr) return array;
  nb::capsule base(new Array(host), [](void* held) noexcept { delete static_cast<Array*>(held); });
  if (PyArray_SetBaseObject(as_array(array), base.release().ptr()) < 0) throw nb::python_error();
  return array;
}

DType dtype_from_python(std::string_view function, const Argument& argument) {
  PyArray_Descr* descriptor = nullptr;
  if (PyArray_DescrConverter(argument.object.ptr(), &descriptor) == 0) throw nb::python_error();
  const nb::object held = nb::steal(reinterpret_cast<PyObject*>(descriptor));
  return dtype_of_descriptor(function, argument.name, descriptor);
}

nb::object dtype_to_python(DType dtype) {
  return nb::steal(reinterpret_cast<PyObject*>(new_descriptor(dtype)));
}

}  // namespace cisoid::python
