// Other libraries' arrays, by DLPack or else by the CUDA array interface. NumPy's do not count:
// they are host data.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

#include "binding/call.hpp"
#include "cisoid/array.hpp"

namespace cisoid::python {

// A producer's memory, ready for work on the current stream.
struct ForeignMemory {
  Array elements;
  bool is_half;  // They are float16, and `elements` has their bits as uint16.

  // The elements themselves, or a copy of float16 as float32.
  [[nodiscard]] Array values() const;
};

bool is_foreign_array(nb::handle object);
Device foreign_device(std::string_view function, nb::handle producer);
ForeignMemory import_foreign(std::string_view function, nb::handle producer);

}  // namespace cisoid::python
