#include "binding/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "cisoid/embedding.hpp"
#include "cisoid/fuse.hpp"

namespace cisoid::python {

Function::Function(std::string name, std::string_view operands, const std::vector<Names>& options,
                   const Rules& rules)
    : name_(std::move(name)), returns_(rules.returns) {
  const auto fail = [&](std::string_view problem) {
    throw std::logic_error(fmt::format("the binding of {} {}", name_, problem));
  };
  std::istringstream unused{std::string(operands)};
  std::string word;
  for (const Names& fields : options) {
    for (const std::string_view field : fields) parameters_.push_back({std::string(field), {}});
    if (!fields.empty()) continue;
    if (!(unused >> word)) fail("names too few operands");
    parameters_.push_back({word, {}});
  }
  if (unused >> word) fail("names too many operands");

  for (const auto& [names, rule] : {std::pair(rules.checked, &Manner::checked),
                                    {rules.defaulted, &Manner::defaulted},
                                    {rules.flattened, &Manner::flattened},
                                    {rules.truncated, &Manner::truncated},
                                    {rules.unmoved, &Manner::unmoved},
                                    {rules.whole, &Manner::whole}}) {
    for (std::istringstream words{std::string(names)}; words >> word;) {
      const auto parameter = std::ranges::find(parameters_, word, &Parameter::name);
      if (parameter == parameters_.end()) fail("has a rule for " + word + ", but no such argument");
      parameter->manner.*rule = true;
    }
  }
  for (std::size_t k = 0; k < parameters_.size(); ++k) {
    parameters_[k].manner.written = parameters_[k].name == "out";
    if (parameters_[k].name == "device") device_position_ = k;
  }
}

nb::object Function::call(std::span<PyObject* const> objects) const {
  Call call(name_, objects, returns_);
  if (device_position_ && objects[*device_position_] != Py_None) {
    call.choose_device(parse<Device>(call, {objects[*device_position_], "device"}));
  }
  Cursor cursor{objects.data(), parameters_.data()};
  if (!call.returns_numpy()) {
    // Where arrays may move to meet (see Call::input), they meet at the one that is written.
    for (std::size_t k = 0; Tracing::is_active() && k < objects.size(); ++k) {
      const Array* out = parameters_[k].manner.written ? array_in(objects[k]) : nullptr;
      if (out != nullptr && detail::HostDataScope::is_active()) call.choose_device(out->device());
    }
    return body_(call, cursor);
  }
  const detail::HostDataScope on_host_data;
  if (!Tracing::is_active()) return body_(call, cursor);

  // Host data gives a NumPy array inside a fused function too, and that needs values.
  nb::object result;
  detail::run_untraced([&] { result = body_(call, cursor); });
  return result;
}

}  // namespace cisoid::python
