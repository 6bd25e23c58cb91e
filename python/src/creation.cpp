#include "binding.hpp"
#include "modules.hpp"
#include "numpy.hpp"

namespace cisoid::python {
namespace {

using OptionalType = std::optional<DType>;

// An object's values, and whether they are still in the object's own memory.
struct Source {
  Array values;
  bool is_shared;
};

Array converted(const Source& source, OptionalType dtype, Device device, std::optional<bool> copy) {
  const Array& x = source.values;
  const DType target = dtype.value_or(x.dtype());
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

}  // namespace

template <>
Source Parser<Source>::parse(Call& call, const Argument& argument) {
  const nb::handle object = argument.object;
  const bool is_new = is_list_or_tuple(object) || is_plain_number(object) ||
                      is_numpy_scalar(object) ||
                      (is_numpy_array(object) && !is_read_in_place(object));
  return {call.unmoved_input(argument), !is_new};
}

void bind_creation(nb::module_& module) {
  const auto def_creator = [&](const char* name, std::string_view parameters, auto function) {
    def(module, name, parameters, function, Returns::arrays);
  };
  def_creator("asarray", "a dtype device copy", converted);

  for (const auto& [name, create] :
       {std::pair("empty", &empty), {"zeros", &zeros}, {"ones", &ones}}) {
    def_creator(name, "shape dtype device",
                [create = create](const Shape& shape, OptionalType dtype, Device device) {
                  return create(shape, {dtype, device});
                });
  }
  def_creator("full", "shape fill_value dtype device",
              [](const Shape& shape, const Scalar& value, OptionalType dtype, Device device) {
                return full(shape, value, {dtype, device});
              });
  def_creator("empty_like", "a dtype device",
              [](const Unmoved& a, OptionalType dtype, Device device) {
                return empty(a.array.shape(), {dtype.value_or(a.array.dtype()), device});
              });
  def_creator("full_like", "a fill_value dtype device",
              [](const Unmoved& a, const Scalar& value, OptionalType dtype, Device device) {
                return full_like(a.array, value, {dtype, device});
              });
  def_creator("arange", "start stop step dtype device",
              [](const Scalar& start, const Scalar& stop, const Scalar& step, OptionalType dtype,
                 Device device) { return arange(start, stop, step, {dtype, device}); });
  def_creator("linspace", "start stop num endpoint dtype device",
              [](double start, double stop, std::int64_t num, bool endpoint, OptionalType dtype,
                 Device device) { return linspace(start, stop, num, {endpoint, dtype, device}); });
}

}  // namespace cisoid::python
