// The Array class: its properties, and its conversions to other libraries' arrays.
#include "array/array.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/typing.h>

#include "interop/cuda_array.hpp"
#include "interop/dlpack.hpp"
#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

nb::typed<nb::tuple, int, nb::ellipsis> scaled_tuple(const std::vector<std::int64_t>& values,
                                                     int factor) {
  nb::list items;
  for (const std::int64_t value : values) items.append(value * factor);
  return nb::tuple(items);
}

nb::any dlpack_capsule(const Array& self, std::optional<std::int64_t> stream,
                       std::optional<std::pair<int, int>> max_version,
                       std::optional<DlpackDevice> device, std::optional<bool> copy) {
  return nb::borrow<nb::any>(export_dlpack(self, {stream, max_version, device, copy}));
}

nb::object numpy_array(const Array& self, nb::handle /*dtype*/, std::optional<bool> copy) {
  const bool is_download = !self.device().is_cpu();
  if (is_download && copy == false) {
    throw std::invalid_argument("asarray: the array is on " + name(self.device()) +
                                ", so NumPy needs a copy of it");
  }
  // NumPy converts what it gets to the dtype that it asked for.
  const nb::object array = to_numpy(self);
  return copy == true && !is_download ? array.attr("copy")() : array;
}

}  // namespace

nb::class_<Array> array_class(nb::module_& module) {
  if (nb::hasattr(module, "Array")) return nb::borrow<nb::class_<Array>>(module.attr("Array"));
  nb::class_<Array> array(module, "Array", nb::is_final(), nb::is_weak_referenceable(),
                          nb::dynamic_attr(),
                          R"(An N-dimensional array on the CPU or a GPU, used as NumPy's is.

Make one with `asarray`, `zeros` and the like. `numpy.asarray` and `float` fetch its values.
Methods such as `sum` are the package's functions, with the array as their first argument.

Examples:
    >>> x = cs.arange(6.0, device="cpu").reshape(2, 3)
    >>> x[0] = 9
    >>> x.T * 2
    Array([[18.,  6.],
           [18.,  8.],
           [18., 10.]], dtype=float64, device='cpu')
)");
  array.attr("__module__") = "cisoid";
  return array;
}

CISOID_BIND() {
  array_class(module)
      .def_prop_ro(
          "shape", [](const Array& self) { return scaled_tuple(self.shape(), 1); },
          "The length of each axis.")
      .def_prop_ro(
          "strides",
          [](const Array& self) { return scaled_tuple(self.strides(), itemsize(self.dtype())); },
          "The step along each axis, in bytes.")
      .def_prop_ro("ndim", &Array::ndim, "The number of axes.")
      .def_prop_ro("size", &Array::size, "The number of elements.")
      .def_prop_ro(
          "dtype", [](const Array& self) { return dtype_to_python(self.dtype()); },
          "The elements' type, as a NumPy dtype.", nb::sig("def dtype(self) -> np.dtype[Any]"))
      .def_prop_ro(
          "itemsize", [](const Array& self) { return itemsize(self.dtype()); },
          "The size of one element in bytes.")
      .def_prop_ro(
          "nbytes", [](const Array& self) { return self.size() * itemsize(self.dtype()); },
          "The size of all the elements in bytes.")
      .def_prop_ro("device", &Array::device, "Where the elements are.")
      .def_prop_ro("is_contiguous", &Array::is_contiguous,
                   "Whether the elements lie in row-major order with no gaps.")
      .def_prop_ro("is_writable", &Array::is_writable,
                   "False for broadcasts, sliding windows and another library's read-only memory.")
      .def("__array__", numpy_array, nb::arg("dtype").none() = nb::none(),
           nb::arg("copy") = nb::none(),
           nb::sig("def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> "
                   "npt.NDArray[Any]"))
      .def_prop_ro(
          "__cuda_array_interface__",
          [](nb::pointer_and_handle<Array> self) { return export_cuda_array(self.h); },
          "The memory of an array on a GPU, for CuPy, Numba and PyTorch.",
          nb::sig("def __cuda_array_interface__(self) -> dict[str, Any]"))
      .def("__dlpack__", dlpack_capsule, nb::kw_only(), nb::arg("stream") = nb::none(),
           nb::arg("max_version") = nb::none(), nb::arg("dl_device") = nb::none(),
           nb::arg("copy") = nb::none())
      .def("__dlpack_device__", [](const Array& self) { return dlpack_device(self.device()); });
}

}  // namespace cisoid::python
