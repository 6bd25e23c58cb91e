#include "binding/call.hpp"

#include <algorithm>

#include "binding/arguments.hpp"
#include "binding/gil.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/embedding.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"
#include "interop/foreign.hpp"
#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

constexpr const char* value_mark = "_is_value";

bool is_host_data(nb::handle object) {
  return array_in(object) == nullptr && !is_foreign_array(object);
}

bool holds_arrays(nb::handle object) {
  return is_list_or_tuple(object) && !std::ranges::all_of(nb::tuple(object), is_host_data);
}

// Dense memory goes up as it lies, whatever the order of its axes; the CPU gathers any other.
Array upload(const Array& host, Device device) {
  const Array reversed = transpose(host);
  if (!host.is_contiguous() && reversed.is_contiguous()) return transpose(reversed.to(device));
  return host.to(device);
}

}  // namespace

const Array* array_in(nb::handle object) {
  static const nb::handle type = nb::type<Array>();
  return object.type().is(type) && nb::inst_ready(object) ? nb::inst_ptr<Array>(object) : nullptr;
}

void mark_as_value(nb::handle array) {
  // Past Array.__setattr__, which refuses every name.
  if (PyObject_GenericSetAttr(array.ptr(), nb::str(value_mark).ptr(), Py_True) != 0)
    throw nb::python_error();
}

bool is_value(nb::handle array) {
  const Array& x = *array_in(array);
  return x.ndim() == 0 && (!x.is_writable() || nb::hasattr(array, value_mark));
}

int& Tracing::depth() {
  thread_local int count = 0;
  return count;
}

Call::Call(std::string_view function, std::span<PyObject* const> arguments, Returns returns)
    : function_(function),
      returns_numpy_(returns != Returns::arrays),
      returns_values_(returns == Returns::like_arguments) {
  for (const nb::handle argument : arguments) {
    if (is_list_or_tuple(argument)) {
      for (const nb::handle item : nb::tuple(argument)) note_device_of(item);
    } else {
      note_device_of(argument);
    }
  }
}

void Call::note_device_of(nb::handle object) {
  if (is_host_data(object)) return;
  returns_numpy_ = false;
  // A GPU wins, since taps on the CPU may meet a signal there.
  if (device_ && device_->is_cuda()) return;
  const Array* x = array_in(object);
  device_ = x != nullptr ? x->device() : foreign_device(function_, object);
}

Device Call::device() {
  if (!device_) device_ = default_device();
  return *device_;
}

void Call::choose_device(Device device) {
  device_ = device;
  returns_numpy_ = false;
}

Array Call::unmoved_input(const Argument& argument) {
  if (const Array* x = array_in(argument.object)) return *x;
  if (is_foreign_array(argument.object)) return import_foreign(function_, argument.object).values();
  if (holds_arrays(argument.object)) {
    if (++nesting_ > max_ndim) {
      throw std::invalid_argument(std::string(function_) + ": the lists are nested too deeply");
    }
    std::vector<Array> layers;
    for (const nb::handle item : nb::tuple(argument.object)) {
      layers.push_back(input({item, argument.name}));
    }
    --nesting_;
    const WithoutGil unlocked;
    return stack(layers);
  }
  Array host = wrap_host_data(function_, argument);
  // A fused function reads its inputs when it ends, and by then the caller may have changed them.
  if (Tracing::is_active() && !returns_numpy_) detail::run_untraced([&] { host = copy(host); });
  return host;
}

Array Call::input(const Argument& argument) {
  if (const Array* x = array_in(argument.object)) {
    // In a fused function of host data, traced arrays stand for that data, and move as it would.
    return Tracing::is_active() && detail::HostDataScope::is_active() ? x->to(device()) : *x;
  }
  if (!is_host_data(argument.object) || holds_arrays(argument.object) || device().is_cpu()) {
    return unmoved_input(argument);
  }
  const Array host = wrap_host_data(function_, argument);
  Array uploaded;
  const WithoutGil unlocked;
  detail::run_untraced([&] { uploaded = upload(host, device()); });
  return uploaded;
}

Array Call::output(const Argument& argument) {
  if (!is_host_data(argument.object)) {
    outputs_.push_back({argument.object, false});
    if (!is_foreign_array(argument.object)) return unmoved_input(argument);
    const ForeignMemory memory = import_foreign(function_, argument.object);
    if (memory.is_half)
      throw DTypeError(std::string(function_) + ": out is float16; give one of float32");
    return memory.elements;
  }
  if (!is_numpy_array(argument.object)) refuse(*this, argument, "an array");
  if (!nb::cast<bool>(argument.object.attr("flags").attr("writeable"))) {
    throw std::invalid_argument(std::string(function_) + ": out is read-only; write to a copy");
  }
  const Array host = wrap_host_data(function_, argument);
  const bool is_staged = !device().is_cpu() || !is_read_in_place(argument.object);
  outputs_.push_back({argument.object, is_staged});
  return is_staged ? empty(host.shape(), {host.dtype(), device()}) : host;
}

nb::object Call::result(const Array& x) {
  if (result_count_ < outputs_.size()) {
    const auto [object, is_staged] = outputs_[result_count_++];
    if (is_staged) object[nb::ellipsis()] = to_numpy(x);
    // Another library's array comes back as ours, which knows the stream that is writing it.
    if (!is_foreign_array(object)) return nb::borrow(object);
  }
  if (!returns_numpy_) {
    nb::object ours = nb::cast(x, nb::rv_policy::copy);
    if (x.ndim() == 0 && returns_values_ && outputs_.empty()) mark_as_value(ours);
    return ours;
  }
  const nb::object array = to_numpy(x);
  return x.ndim() == 0 ? nb::object(array[nb::tuple()]) : array;
}

}  // namespace cisoid::python
