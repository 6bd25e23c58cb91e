// Devices, streams and caches.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <list>

#include "binding/binding.hpp"
#include "cisoid/device.hpp"
#include "cisoid/stream.hpp"
#include "cisoid/threads.hpp"

namespace cisoid::python {
namespace {

Device device_argument(std::string_view function, nb::handle object) {
  Call call(function, {}, Returns::arrays);
  return parse<Device>(call, {object, "device"});
}

nb::object equals(Device self, nb::handle other) {
  if (nb::isinstance<Device>(other)) return nb::bool_(self == nb::cast<Device>(other));
  if (!PyUnicode_Check(other.ptr())) return nb::not_implemented();
  return nb::bool_(other.equal(nb::cast(name(self))) ||
                   (self == Device::cuda(0) && other.equal(nb::str("cuda"))));
}

void bind_device(nb::module_& module) {
  nb::class_<Device>(module, "Device", nb::is_final(), R"(The CPU, or one CUDA GPU.

Args:
    name: "cpu", "cuda" or "cuda:N". The name alone will do wherever a device is asked for.

Examples:
    >>> cs.Device("cuda")
    Device('cuda:0')
    >>> cs.zeros(3, device="cpu").device == "cpu"
    True
)")
      .def(
          "__init__",
          [](Device* self, nb::handle name) { new (self) Device(device_argument("Device", name)); },
          nb::arg("name"), nb::sig("def __init__(self, name: Device | str) -> None"))
      .def_prop_ro(
          "type", [](Device self) { return self.is_cpu() ? "cpu" : "cuda"; }, R"("cpu" or "cuda".)",
          nb::sig("def type(self) -> Literal['cpu', 'cuda']"))
      .def_prop_ro("index", &Device::index, "Which GPU it is; 0 for the CPU.")
      .def("__str__", [](Device self) { return name(self); })
      .def("__repr__", [](Device self) { return "Device('" + name(self) + "')"; })
      .def("__hash__", [](Device self) { return nb::hash(nb::cast(name(self))); })
      .def("__eq__", equals, nb::arg().none(),
           nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__reduce__",
           [](Device self) {
             return nb::make_tuple(nb::type<Device>(), nb::make_tuple(name(self)));
           })
      .attr("__module__") = "cisoid";
}

struct EnteredStream {
  explicit EnteredStream(const Stream& stream) : address(&stream), scope(stream) {}

  const Stream* address;
  StreamScope scope;
};

// This thread's open `with` blocks, the innermost first.
std::list<EnteredStream>& entered_streams() {
  thread_local std::list<EnteredStream> streams;
  return streams;
}

void leave(const Stream& stream, const nb::args& /*exception*/) {
  const auto entry = std::ranges::find(entered_streams(), &stream, &EnteredStream::address);
  if (entry == entered_streams().end()) {
    throw std::runtime_error("Stream: this thread has not entered the stream");
  }
  entered_streams().erase(entry);
}

std::uintptr_t handle_of(const Stream& stream) {
  return reinterpret_cast<std::uintptr_t>(stream.handle());
}

void bind_stream(nb::module_& module) {
  nb::class_<Stream>(module, "Stream", nb::is_final(), R"(A queue of work on a GPU.

Inside `with stream:` this thread's calls go to it. Arrays move freely between streams. On the CPU,
where calls finish before they return, it does nothing.

Args:
    device: A Device or its name. By default, `default_device()`.

Examples:
    >>> with cs.Stream() as stream:
    ...     y = cs.ones(3) * 2
    >>> stream.synchronize()
)")
      .def(
          "__init__",
          [](Stream* self, nb::handle device) {
            new (self) Stream(Stream::create(device_argument("Stream", device)));
          },
          nb::arg("device").none() = nb::none(),
          nb::sig("def __init__(self, device: DeviceLike = None) -> None"))
      .def_static(
          "from_handle",
          [](std::uintptr_t handle, nb::handle device) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): Python passes streams as integers.
            return Stream(reinterpret_cast<CUstream_st*>(handle),
                          device_argument("Stream", device));
          },
          nb::arg("handle"), nb::arg("device").none() = nb::none(),
          nb::sig("def from_handle(handle: int, device: DeviceLike = None) -> Stream"),
          R"(Refers to another library's stream.

Args:
    handle: Its cudaStream_t, as an integer. The stream must outlive each `with` block.
    device: The device that it belongs to. By default, `default_device()`.

Returns:
    A Stream that does not own the handle.
)")
      .def_prop_ro("device", &Stream::device, "The device whose work it queues.")
      .def_prop_ro("handle", handle_of, "The cudaStream_t as an integer; 0 for the default stream.")
      .def("synchronize", &Stream::synchronize, nb::call_guard<WithoutGil>(),
           "Waits for the work queued so far.")
      .def("__cuda_stream__", [](const Stream& self) { return std::pair(0, handle_of(self)); })
      .def(
          "__enter__",
          [](nb::pointer_and_handle<Stream> self) {
            entered_streams().emplace_front(*self.p);
            return nb::borrow(self.h);
          },
          nb::sig("def __enter__(self) -> Self"))
      .def("__exit__", leave, nb::sig("def __exit__(self, *exception: object) -> None"))
      .def("__repr__",
           [](const Stream& self) {
             return nb::str("<Stream {:#x} on {}>").format(handle_of(self), name(self.device()));
           })
      .attr("__module__") = "cisoid";
}

}  // namespace

CISOID_BIND() {
  bind_device(module);
  bind_stream(module);

  const Rules on_device{.returns = Returns::arrays};
  def(
      module, "current_stream", "device", [](Device device) { return current_stream(device); },
      on_device);
  def(module, "synchronize", "device", [](Device device) { synchronize(device); }, on_device);
  def(module, "reset_peak_bytes", "device", reset_peak_bytes, on_device);
  def(module, "device_info", "device", device_info, on_device);
  def(module, "default_device", "", default_device, on_device);
  def(module, "available_devices", "", available_devices);
  def(module, "clear_caches", "", clear_caches);
  def(module, "clear_disk_cache", "", clear_disk_cache);
  def(module, "get_num_threads", "", get_num_threads);
  def(module, "set_num_threads", "count", set_num_threads);
  module.attr("version") = std::string(version());
}

}  // namespace cisoid::python
