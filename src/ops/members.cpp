// The members of Array that write, move or hand out its elements.
#include <utility>

#include "cisoid/elementwise.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/memory.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/trace.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

bool are_same_computed_elements(const Array& a, const Array& b) {
  const auto& value = core::ArrayState::of(a).value;
  if (value == nullptr || value != core::ArrayState::of(b).value || !graph::is_tracing())
    return false;
  graph::Trace::current()->check_member(a);
  return core::layout_of(a) == core::layout_of(b);
}

}  // namespace

void Array::assign(const Operand& source) {
  core::check_writable("assign", *this);
  // Python's `y[a:b] += x` ends by assigning y[a:b] to itself.
  if (source.array() != nullptr && are_same_computed_elements(*this, *source.array())) return;
  ops::deliver("assign", {.out = *this}, [&] {
    if (const Scalar* number = source.scalar()) {
      ops::check_scalar("assign", *number, dtype());
      return graph::constant(*number, dtype(), shape(), device());
    }
    Array values = *source.array();
    core::check_same_device("assign", *this, values);
    ops::check_cast("assign", values.dtype(), dtype());
    while (values.ndim() > ndim() && values.shape().front() == 1) values = values[0];
    return ops::stretch("assign", ops::as_type(values, dtype()), shape());
  });
}

Array& Array::operator+=(const Operand& other) {
  add(*this, other, {.out = *this});
  return *this;
}

Array& Array::operator-=(const Operand& other) {
  subtract(*this, other, {.out = *this});
  return *this;
}

Array& Array::operator*=(const Operand& other) {
  multiply(*this, other, {.out = *this});
  return *this;
}

Array& Array::operator/=(const Operand& other) {
  divide(*this, other, {.out = *this});
  return *this;
}

Array Array::to(Device device) const {
  return device == this->device() ? *this : graph::transfer(*this, device);
}

void Array::copy_to_host(void* destination, DType dtype) const {
  ops::check_cast("copy_to_host", this->dtype(), dtype);
  if (destination == nullptr && size() != 0) core::fail("copy_to_host", "the destination is null");
  graph::download("copy_to_host", *this, destination, dtype);
}

std::int64_t Array::unsigned_position(std::uint64_t position) {
  // As an int64 it would be negative, and count from the end.
  if (!std::in_range<std::int64_t>(position)) {
    core::fail<std::out_of_range>(
        "index", "{} is out of range; to count from the end, use a signed type", position);
  }
  return static_cast<std::int64_t>(position);
}

void Array::check_single() const {
  if (size() != 1) {
    core::fail("item", "shape {} has {} elements, not 1; index it, or use to_vector",
               core::format_shape(shape()), size());
  }
}

std::int64_t Array::integer_item(DType wanted) const {
  // It is widened on the host, which takes no kernel.
  const std::int64_t bits = core::visit_dtype(dtype(), [&]<typename T>(std::type_identity<T>) {
    T value{};
    copy_to_host(&value, dtype());
    if constexpr (std::is_integral_v<T>) return static_cast<std::int64_t>(value);
    return std::int64_t{0};
  });
  const Scalar number = dtype() == uint64 ? Scalar(static_cast<std::uint64_t>(bits)) : Scalar(bits);
  ops::check_scalar("item", number, wanted);
  return bits;
}

void* Array::expose(std::optional<DType> dtype, std::optional<int> ndim, bool for_writing) const {
  const std::string_view function = ndim ? "view" : "data";
  if (dtype && *dtype != this->dtype()) {
    core::fail<DTypeError>(function, "the array is {}, not {}; convert it with astype",
                           name(this->dtype()), name(*dtype));
  }
  if (ndim && *ndim != this->ndim()) {
    core::fail(function, "shape {} has {} axes, not {}", core::format_shape(shape()), this->ndim(),
               *ndim);
  }
  if (for_writing && !is_writable()) {
    core::fail(function, "the array is read-only; ask for a const type, or copy it");
  }
  return graph::expose(function, *this, for_writing ? core::Use::write : core::Use::read);
}

}  // namespace cisoid
