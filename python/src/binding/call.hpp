// One call from Python: the device that it runs on, and the way its arrays come in and go out.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::python {

namespace nb = nanobind;

// The items of a list or a tuple.
inline std::vector<PyObject*> items_of(nb::handle sequence) {
  PyObject* const whole = sequence.ptr();
  const auto item_at = PyTuple_Check(whole) ? PyTuple_GetItem : PyList_GetItem;
  std::vector<PyObject*> items(Py_SIZE(whole));
  for (Py_ssize_t k = 0; k < std::ssize(items); ++k) items[k] = item_at(whole, k);
  return items;
}

inline bool is_list_or_tuple(nb::handle object) {
  return PyList_Check(object.ptr()) || PyTuple_Check(object.ptr());
}

// The array in a cisoid.Array, or null for any other object.
const Array* array_in(nb::handle object);

// A 0-D Array stands for a NumPy scalar wherever NumPy would give one. It is then a value: `s += 1`
// makes another, and leaves this one as it is. A read-only one needs no mark.
void mark_as_value(nb::handle array);
bool is_value(nb::handle array);

// Marks the time in which this thread is inside a fused function.
class Tracing {
 public:
  Tracing() { ++depth(); }
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing() { --depth(); }

  static bool is_active() { return depth() != 0; }

 private:
  static int& depth();
};

// The ways to read an argument that its C++ type does not tell. Most are SciPy's habits.
struct Manner {
  bool checked = false;    // An object of the wrong type is a ValueError, not a TypeError.
  bool defaulted = false;  // For an option, None stands for the default in its struct.
  bool flattened = false;  // A vector of doubles is one number or more, nested to any depth.
  bool truncated = false;  // A Count, such as 0.9 * nperseg, loses its fraction.
  bool unmoved = false;    // Host data stays on the CPU, as taps and windows may.
  bool whole = false;      // A Count may be a float with no fraction.
  bool written = false;    // The array takes a result, and is returned. Any `out` does.
};

struct Argument {
  nb::handle object;
  std::string_view name;
  Manner manner{};
};

enum class Returns {
  like_arguments,  // NumPy arrays if every argument is host data, and no device is named.
  views,           // The same, but a 0-D Array is not a value.
  arrays,          // Always cisoid.Array.
};

class Call {
 public:
  Call(std::string_view function, std::span<PyObject* const> arguments, Returns returns);

  [[nodiscard]] std::string_view function() const { return function_; }
  [[nodiscard]] bool returns_numpy() const { return returns_numpy_; }

  // The one that was named; else that of the arguments that are not host data; else the default.
  Device device();
  void choose_device(Device device);

  // An Array or a DLPack producer where it is, or host data on the call's device.
  Array input(const Argument& argument);
  // The same, but host data stays on the CPU.
  Array unmoved_input(const Argument& argument);

  // The array to write a result into. The results are taken to be the outputs, in order.
  Array output(const Argument& argument);

  nb::object result(const Array& x);

 private:
  struct Output {
    nb::handle object;
    bool is_staged;  // It is NumPy's, and the library writes to a stand-in.
  };

  void note_device_of(nb::handle object);

  std::string_view function_;
  bool returns_numpy_;
  bool returns_values_;
  std::optional<Device> device_;
  std::vector<Output> outputs_;
  std::size_t result_count_ = 0;
  int nesting_ = 0;  // Of the lists of arrays that are being read.
};

}  // namespace cisoid::python
