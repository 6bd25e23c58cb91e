#include "ops/operands.hpp"

#include <string>
#include <utility>

#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::ops {

DType own_type(const Operand& operand) {
  return operand.array() != nullptr ? operand.array()->dtype() : operand.scalar()->dtype();
}

DType common_type(const Operand& a, const Operand& b) {
  // One floating-point value sets no precision for integers, as a whole array of them does.
  const auto is_one_float = [](const Array* x) { return x->ndim() == 0 && is_inexact(x->dtype()); };
  if (a.array() != nullptr && b.array() != nullptr &&
      (is_one_float(a.array()) || is_one_float(b.array()))) {
    return value_preserving_type(own_type(a), own_type(b));
  }
  if ((a.array() == nullptr) == (b.array() == nullptr)) {
    return result_type(own_type(a), own_type(b));
  }
  const DType strong = own_type(a.array() != nullptr ? a : b);
  const DType weak = own_type(a.array() != nullptr ? b : a);
  if (core::kind_rank(weak) <= core::kind_rank(strong)) return strong;
  return strong == float32 ? complex64 : weak;
}

DType floating_type(DType dtype) {
  if (is_inexact(dtype)) return dtype;
  return itemsize(dtype) <= 2 ? float32 : float64;
}

DType value_preserving_type(DType a, DType b) {
  if (is_inexact(a) || is_inexact(b)) return result_type(floating_type(a), floating_type(b));
  return result_type(a, b);
}

bool fits(const Scalar& value, DType dtype) {
  if (!is_integer(value.dtype()) || !is_integer(dtype)) return true;
  if (value.dtype() == uint64) return dtype == uint64;
  const std::int64_t number = value.integer();
  const int bits = 8 * itemsize(dtype);
  if (is_unsigned(dtype)) return number >= 0 && (bits == 64 || number >> bits == 0);
  return number >> (bits - 1) == (number < 0 ? -1 : 0);
}

void check_cast(std::string_view function, DType from, DType to) {
  if (is_complex(from) && !is_complex(to) && to != bool_) {
    core::fail<DTypeError>(function,
                           "{} to {} would drop the imaginary part; take real or abs first",
                           name(from), name(to));
  }
}

void check_scalar(std::string_view function, const Scalar& value, DType dtype) {
  check_cast(function, value.dtype(), dtype);
  if (fits(value, dtype)) return;
  const std::string digits = value.dtype() == uint64
                                 ? std::to_string(static_cast<std::uint64_t>(value.integer()))
                                 : std::to_string(value.integer());
  core::fail<std::overflow_error>(function, "{} does not fit {}; use a wider type", digits,
                                  name(dtype));
}

void check_op_type(std::string_view function, Op op, DType dtype) {
  constexpr std::string_view letters = "bifc";
  constexpr std::string_view kinds[] = {"bool", "integer", "real floating-point", "complex"};
  const std::string_view allowed = backend::info(op).types;
  if (allowed.find(letters[core::kind_rank(dtype)]) != std::string_view::npos) return;
  std::string list;
  for (const char letter : allowed) {
    if (!list.empty()) list += letter == allowed.back() ? " or " : ", ";
    list += kinds[letters.find(letter)];
  }
  core::fail<DTypeError>(function, "not defined for {}; pass {} values", name(dtype), list);
}

Array as_type(const Array& x, DType dtype) {
  return x.dtype() == dtype ? x : graph::cast(x, dtype);
}

Array stretch(std::string_view function, const Array& x, const Shape& shape) {
  const auto refuse = [&] {
    core::fail(function, "shape {} does not broadcast to {}", core::format_shape(x.shape()),
               core::format_shape(shape));
  };
  if (x.shape().size() > shape.size()) refuse();
  core::Layout layout{shape, Strides(shape.size()), core::layout_of(x).offset};
  const std::size_t added = shape.size() - x.shape().size();
  for (std::size_t axis = 0; axis < x.shape().size(); ++axis) {
    if (x.shape()[axis] == shape[added + axis]) {
      layout.strides[added + axis] = x.strides()[axis];
    } else if (x.shape()[axis] != 1) {
      refuse();
    }
  }
  return core::with_layout(x, std::move(layout), false);
}

Array deliver(std::string_view function, const OutOptions& options,
              const std::function<Array()>& body) {
  if (!options.out) return graph::formula(body);
  graph::formulas_into(function, {*options.out}, [&] { return std::vector<Array>{body()}; });
  return *options.out;
}

Domain::Domain(std::string_view function, std::initializer_list<const Operand*> operands,
               const OutOptions& options)
    : function_(function) {
  const Array* first = nullptr;
  for (const Operand* operand : operands) {
    const Array* x = operand->array();
    if (x == nullptr) continue;
    if (first == nullptr) first = x;
    core::check_same_device(function, *first, *x);
    shape_ = core::check_broadcast(function, shape_, x->shape());
  }
  if (first == nullptr && options.out) first = &*options.out;
  device_ = first != nullptr ? first->device() : default_device();
}

Array Domain::lift(const Operand& operand, DType dtype) const {
  if (const Scalar* number = operand.scalar()) {
    check_scalar(function_, *number, dtype);
    return graph::constant(*number, dtype, shape_, *device_);
  }
  const Array x = as_type(*operand.array(), dtype);
  return x.shape() == shape_ ? x : stretch(function_, x, shape_);
}

}  // namespace cisoid::ops
