// Arrays shared with other libraries through DLPack.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "cisoid/array.hpp"
#include "interop/foreign.hpp"

namespace cisoid::python {

// DLPack's device type and index.
using DlpackDevice = std::pair<int, int>;

Device dlpack_device(std::string_view function, nb::handle producer);
DlpackDevice dlpack_device(Device device);

ForeignMemory import_dlpack(std::string_view function, nb::handle producer);

// The arguments of __dlpack__.
struct DlpackRequest {
  std::optional<std::int64_t> stream;
  std::optional<std::pair<int, int>> max_version;
  std::optional<DlpackDevice> device;
  std::optional<bool> copy;
};

// A capsule of x's memory, ready for work on the consumer's stream.
nb::object export_dlpack(const Array& x, const DlpackRequest& request);

}  // namespace cisoid::python
