#include "cisoid/creation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "cisoid/elementwise.hpp"
#include "core/check.hpp"
#include "graph/run/memory.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "platform/wide.hpp"

namespace cisoid {
namespace {

using platform::Int128;

// Not value_or, which would start the default device even when another is named.
Device chosen(const std::optional<Device>& device) { return device ? *device : default_device(); }

Array filled(std::string_view function, const Shape& shape, const Scalar& value, DType dtype,
             Device device) {
  core::check_shape(function, shape);
  ops::check_scalar(function, value, dtype);
  return graph::constant(value, dtype, shape, device);
}

Array filled_like(std::string_view function, const Array& x, const Scalar& value,
                  const ArrayOptions& options) {
  return filled(function, x.shape(), value, options.dtype.value_or(x.dtype()),
                options.device.value_or(x.device()));
}

void check_memory(std::string_view function, const void* data, const Shape& shape) {
  core::check_shape(function, shape);
  if (data == nullptr && core::element_count(shape) != 0) {
    core::fail(function, "the pointer is null, but shape {} has elements",
               core::format_shape(shape));
  }
}

void check_strides(const Shape& shape, const Strides& strides) {
  if (strides.size() != shape.size()) {
    core::fail("wrap", "shape {} needs one stride for each axis, but the strides are {}",
               core::format_shape(shape), core::format_shape(strides));
  }
  double reach = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    reach += std::abs(static_cast<double>(strides[axis])) *
             static_cast<double>(std::max<std::int64_t>(shape[axis] - 1, 1));
  }
  if (reach > static_cast<double>(core::max_elements)) {
    core::fail("wrap", "strides {} of shape {} reach over the limit of 2^58 elements",
               core::format_shape(strides), core::format_shape(shape));
  }
}

Array wrap_memory(void* data, DType dtype, const Shape& shape, const WrapOptions& options,
                  bool writable) {
  check_memory("wrap", data, shape);
  if (options.strides) check_strides(shape, *options.strides);
  return graph::adopt(data, dtype, shape, options, writable);
}

Int128 exact_value(const Scalar& number) {
  if (number.dtype() == uint64) return static_cast<std::uint64_t>(number.integer());
  return number.integer();
}

// For a value that int64 or uint64 holds.
Scalar scalar_of(Int128 value) {
  if (value < 0) return static_cast<std::int64_t>(value);
  return static_cast<std::uint64_t>(value);
}

Array integer_range(const Scalar& start, const Scalar& stop, const Scalar& step, DType dtype,
                    Device device) {
  const Int128 stride = exact_value(step);
  const Int128 span = exact_value(stop) - exact_value(start);
  const Int128 count = std::max<Int128>((span + stride - (stride > 0 ? 1 : -1)) / stride, 0);
  if (count > core::max_elements) {
    core::fail("arange", "{} elements are over the limit of 2^58", static_cast<double>(count));
  }
  const Shape shape{static_cast<std::int64_t>(count)};
  if (count == 0) return graph::constant(0, dtype, shape, device);

  const Scalar last = scalar_of(exact_value(start) + (count - 1) * stride);
  const auto holds = [&](DType type) { return ops::fits(start, type) && ops::fits(last, type); };
  const DType work = holds(int32) && ops::fits(shape[0], int32) ? int32
                     : holds(int64)                             ? int64
                                                                : uint64;
  for (const DType type : {dtype, work}) {
    ops::check_scalar("arange", start, type);
    ops::check_scalar("arange", last, type);
  }
  return graph::formula([&] {
    // A product may wrap, but the sums are in range, so they come out right.
    Array values = ops::as_type(graph::iota(shape, 0, work == int32 ? int32 : int64, device), work);
    if (stride != 1) values = values * graph::constant(step, work, shape, device);
    if (start.integer() != 0) values = values + start;
    return ops::as_type(values, dtype);
  });
}

Array real_range(double start, double stop, double step, DType dtype, Device device) {
  double count = std::ceil((stop - start) / step);
  if (count == 0 && (step > 0 ? start < stop : start > stop)) count = 1;  // It underflowed.
  if (!std::isfinite(step) || !(count <= static_cast<double>(core::max_elements))) {
    core::fail("arange", "{} to {} in steps of {} must be finite, with at most 2^58 elements",
               start, stop, step);
  }
  const auto length = static_cast<std::int64_t>(std::max(count, 0.0));
  return graph::formula(
      [&] { return ops::as_type(ops::positions(length, device) * step + start, dtype); });
}

Array mixed_array(std::span<const Scalar> numbers, const Shape& shape,
                  const ArrayOptions& options) {
  DType common = int64;
  for (const Scalar& number : numbers) common = result_type(common, number.dtype());
  const auto gather = [&](auto value_of) {
    std::vector<decltype(value_of(numbers[0]))> values(numbers.size());
    std::ranges::transform(numbers, values.begin(), value_of);
    return array(values.data(), common, shape, options);
  };
  if (common == int64) return gather([](const Scalar& number) { return number.integer(); });
  if (common == float64) return gather([](const Scalar& number) { return number.value().real(); });
  return gather([](const Scalar& number) { return number.value(); });
}

}  // namespace

Array array(const void* values, DType dtype, const ShapeLike& shape, const ArrayOptions& options) {
  check_memory("array", values, shape);
  const DType target = options.dtype.value_or(dtype);
  ops::check_cast("array", dtype, target);
  return ops::as_type(graph::upload(values, dtype, shape, chosen(options.device)), target);
}

Array array(std::initializer_list<Scalar> values, const ArrayOptions& options) {
  return mixed_array(values, {std::ssize(values)}, options);
}

Array array(std::initializer_list<std::initializer_list<Scalar>> rows,
            const ArrayOptions& options) {
  const std::int64_t width = rows.size() == 0 ? 0 : std::ssize(*rows.begin());
  std::vector<Scalar> values;
  for (const auto& row : rows) {
    if (std::ssize(row) != width) core::fail("array", "the rows differ in length");
    values.insert(values.end(), row);
  }
  return mixed_array(values, {std::ssize(rows), width}, options);
}

Array wrap(void* data, DType dtype, const ShapeLike& shape, const WrapOptions& options) {
  return wrap_memory(data, dtype, shape, options, true);
}

Array wrap(const void* data, DType dtype, const ShapeLike& shape, const WrapOptions& options) {
  return wrap_memory(const_cast<void*>(data), dtype, shape, options, false);
}

Array empty(const ShapeLike& shape, const ArrayOptions& options) {
  core::check_shape("empty", shape);
  // A fused function may write only to traced arrays.
  if (graph::is_tracing()) return zeros(shape, options);
  return graph::allocate(shape, options.dtype.value_or(float64), chosen(options.device));
}

Array zeros(const ShapeLike& shape, const ArrayOptions& options) {
  return filled("zeros", shape, 0, options.dtype.value_or(float64), chosen(options.device));
}

Array ones(const ShapeLike& shape, const ArrayOptions& options) {
  return filled("ones", shape, 1, options.dtype.value_or(float64), chosen(options.device));
}

Array full(const ShapeLike& shape, const Scalar& fill_value, const ArrayOptions& options) {
  return filled("full", shape, fill_value, options.dtype.value_or(fill_value.dtype()),
                chosen(options.device));
}

Array zeros_like(const Array& x, const ArrayOptions& options) {
  return filled_like("zeros_like", x, 0, options);
}

Array ones_like(const Array& x, const ArrayOptions& options) {
  return filled_like("ones_like", x, 1, options);
}

Array full_like(const Array& x, const Scalar& fill_value, const ArrayOptions& options) {
  return filled_like("full_like", x, fill_value, options);
}

Array arange(const Scalar& stop, const ArrayOptions& options) {
  return arange(0, stop, 1, options);
}

Array arange(const Scalar& start, const Scalar& stop, const ArrayOptions& options) {
  return arange(start, stop, 1, options);
}

Array arange(const Scalar& start, const Scalar& stop, const Scalar& step,
             const ArrayOptions& options) {
  const DType widest = std::max({start.dtype(), stop.dtype(), step.dtype()});
  if (is_complex(widest)) core::fail<DTypeError>("arange", "start, stop and step must be real");
  if (step.value() == 0.0) core::fail("arange", "step must not be 0");
  if (!is_inexact(widest)) {
    return integer_range(start, stop, step, options.dtype.value_or(int64), chosen(options.device));
  }
  return real_range(start.value().real(), stop.value().real(), step.value().real(),
                    options.dtype.value_or(float64), chosen(options.device));
}

Array linspace(double start, double stop, Count num, const LinspaceOptions& options) {
  if (num < 0) core::fail("linspace", "num is {}, but must not be negative", num);
  core::check_shape("linspace", {num});
  const DType dtype = options.dtype.value_or(float64);
  const std::int64_t intervals = num - (options.endpoint ? 1 : 0);
  const double step = intervals > 0 ? (stop - start) / static_cast<double>(intervals) : 0;
  return graph::formula([&] {
    const Array k = ops::positions(num, chosen(options.device));
    Array values = k * step + start;
    if (options.endpoint && num > 1) values = where(k == intervals, stop, values);
    return ops::as_type(is_integer(dtype) ? floor(values) : values, dtype);
  });
}

}  // namespace cisoid
