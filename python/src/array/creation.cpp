#include "cisoid/creation.hpp"

#include "binding/binding.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"
#include "interop/foreign.hpp"
#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

// An object's values, and whether they are still in the object's own memory.
struct Source {
  Array values;
  bool is_shared;
};

Array converted(const Source& source, std::optional<bool> copy, const ArrayOptions& options) {
  const Array& x = source.values;
  const Device device = *options.device;
  const DType target = options.dtype.value_or(x.dtype());
  if (source.is_shared && target == x.dtype() && device == x.device()) {
    return copy == true ? cisoid::copy(x) : x;
  }
  if (copy == false) {
    throw std::invalid_argument(
        "asarray: the values need a copy to change their type, layout or device; allow one");
  }
  Array moved = x;
  if (!source.is_shared) detail::run_untraced([&] { moved = x.to(device); });
  moved = moved.to(device);
  // A fused function may write only to what it has computed.
  return target != x.dtype() || Tracing::is_active() ? astype(moved, target) : moved;
}

Array empty_like(const Array& a, const ArrayOptions& options) {
  return empty(a.shape(), {options.dtype.value_or(a.dtype()), options.device});
}

Array range(const Scalar& start, const Scalar& stop, const Scalar& step,
            const ArrayOptions& options) {
  return arange(start, stop, step, options);
}

}  // namespace

template <>
Source Parser<Source>::parse(Call& call, const Argument& argument) {
  const nb::handle object = argument.object;
  if (is_foreign_array(object)) {
    const ForeignMemory memory = import_foreign(call.function(), object);
    return {memory.values(), !memory.is_half};
  }
  const bool is_new = is_list_or_tuple(object) || is_python_number(object) ||
                      is_numpy_scalar(object) ||
                      (is_numpy_array(object) && !is_read_in_place(object));
  return {call.unmoved_input(argument), !is_new};
}

CISOID_BIND() {
  const Rules fresh{.returns = Returns::arrays};
  def(module, "asarray", "a copy", converted, fresh);
  def(module, "empty", "shape", empty, fresh);
  def(module, "zeros", "shape", zeros, fresh);
  def(module, "ones", "shape", ones, fresh);
  def(module, "full", "shape fill_value", full, fresh);
  def(module, "arange", "start stop step", range, fresh);
  def(module, "linspace", "start stop num", linspace, fresh);

  const Rules like{.returns = Returns::arrays, .unmoved = "a"};
  def(module, "empty_like", "a", empty_like, like);
  def(module, "full_like", "a fill_value", full_like, like);
}

}  // namespace cisoid::python
