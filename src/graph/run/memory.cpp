#include "graph/run/memory.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/array_state.hpp"
#include "core/check.hpp"
#include "cuda/backend.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::graph {
namespace {

using core::ArrayState;

void check_readable(std::string_view function, const Array& x) {
  if (core::is_traced(x)) {
    core::fail<TraceError>(function,
                           "a traced array has no values to read; return it from the fused "
                           "function, and read the result");
  }
}

// Whether no two elements share an address, by a test that is sufficient but not necessary.
bool has_distinct_elements(const core::Layout& layout) {
  std::vector<std::pair<std::int64_t, std::int64_t>> steps;
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    if (layout.shape[axis] > 1)
      steps.emplace_back(std::abs(layout.strides[axis]), layout.shape[axis]);
  }
  std::ranges::sort(steps);
  std::int64_t reach = 0;
  for (const auto& [stride, length] : steps) {
    if (stride <= reach) return false;
    reach += stride * (length - 1);
  }
  return true;
}

}  // namespace

Array allocate(const Shape& shape, DType dtype, Device device) {
  backend::Backend& backend = backend_for(device);
  ArrayState state{dtype, device, core::contiguous_layout(shape)};
  const std::int64_t bytes = core::element_count(shape) * itemsize(dtype);
  if (bytes != 0) state.buffer = backend.allocate(bytes);
  return ArrayState::make(std::move(state));
}

Array upload(const void* values, DType dtype, const Shape& shape, Device device) {
  Array x = allocate(shape, dtype, device);
  if (x.size() == 0) return x;
  backend_for(device).upload(core::address_of(x), values, x.size() * itemsize(dtype));
  Trace* trace = Trace::current();
  return trace == nullptr ? x : trace->array_of(trace->node_of(x));
}

void download(std::string_view function, const Array& x, void* destination, DType dtype) {
  check_readable(function, x);
  if (x.size() == 0) return;
  const Untraced eager;
  const Array dense = x.is_contiguous() && x.dtype() == dtype ? x : cast(x, dtype);
  backend_for(x.device())
      .download(destination, expose(function, dense, core::Use::read), x.size() * itemsize(dtype));
}

Array adopt(void* data, DType dtype, const Shape& shape, const WrapOptions& options,
            bool writable) {
  core::Layout layout{shape, options.strides ? *options.strides : core::contiguous_strides(shape)};
  if (core::element_count(shape) == 0) {
    return allocate(shape, dtype, options.device ? *options.device : default_device());
  }
  if (data == nullptr) core::fail("wrap", "the pointer is null");

  const Device device = cuda::locate(data, options.device);
  const Stream* producer = options.stream ? &*options.stream : nullptr;
  if (producer != nullptr && device.is_cuda() && producer->device() != device) {
    core::fail("wrap", "the memory is on {}, but the stream is on {}", name(device),
               name(producer->device()));
  }
  // The CPU's work is not queued, so it cannot wait later.
  if (producer != nullptr && device.is_cpu()) producer->synchronize();
  writable = writable && (!options.strides || has_distinct_elements(layout));
  return ArrayState::make({dtype, device, std::move(layout), writable,
                           backend_for(device).adopt(data, producer, options.owner)});
}

bool can_read_now(Device device) {
  return !is_tracing() && (device.is_cpu() || !cuda::is_captured(device.index()));
}

void* expose(std::string_view function, const Array& x, core::Use use) {
  check_readable(function, x);
  if (x.size() == 0) return nullptr;
  ArrayState::of(x).buffer->acquire(use);
  return core::address_of(x);
}

}  // namespace cisoid::graph
