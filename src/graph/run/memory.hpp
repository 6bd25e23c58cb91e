// Arrays with memory behind them, and the way in and out for host data.
#pragma once

#include <string_view>

#include "backend/backend.hpp"
#include "cisoid/creation.hpp"

namespace cisoid::graph {

// Throws DeviceError if the device is absent or unusable.
backend::Backend& backend_for(Device device);

// A contiguous array whose elements are not set. It is an outside array even within a formula.
Array allocate(const Shape& shape, DType dtype, Device device);

// A copy of row-major host memory. Within a formula it is traced, and so may be written to.
Array upload(const void* values, DType dtype, const Shape& shape, Device device);

// Copies x to the host in row-major order, converted as by cast. Throws TraceError if x is traced.
void download(std::string_view function, const Array& x, void* destination, DType dtype);

// An array over the user's memory. The shape, and the strides if there are any, are checked.
Array adopt(void* data, DType dtype, const Shape& shape, const WrapOptions& options, bool writable);

// Whether a function may look at values to choose its method. In a formula or a CUDA graph, the
// values that count are those of some later time.
bool can_read_now(Device device);

// x's address, ordered for use on the current stream. Throws TraceError if x is traced.
void* expose(std::string_view function, const Array& x, core::Use use);

}  // namespace cisoid::graph
