#include "binding.hpp"

#include <fmt/core.h>

#include <array>
#include <sstream>
#include <stdexcept>

namespace cisoid::python {
namespace {

constexpr std::size_t max_parameters = 20;

}  // namespace

Function::Function(std::string name, std::string_view parameters, std::size_t count,
                   Returns returns, const std::vector<bool>& is_device)
    : name_(std::move(name)), returns_(returns) {
  std::istringstream words{std::string(parameters)};
  for (std::string word; words >> word;) parameters_.push_back(word);
  if (parameters_.size() != count || count > max_parameters) {
    throw std::logic_error(fmt::format("{} is bound with {} parameters, but names {}", name_, count,
                                       parameters_.size()));
  }
  for (std::size_t k = 0; k < count; ++k) {
    if (is_device[k]) device_position_ = k;
  }
}

nb::object Function::operator()(std::span<PyObject* const> objects) const {
  if (objects.size() != parameters_.size()) {
    throw nb::type_error(
        fmt::format("{}: takes {} arguments, not {}", name_, parameters_.size(), objects.size())
            .c_str());
  }
  std::array<Argument, max_parameters> arguments;
  for (std::size_t k = 0; k < objects.size(); ++k) arguments[k] = {objects[k], parameters_[k]};

  Call call(name_, objects, returns_);
  if (device_position_ && objects[*device_position_] != Py_None) {
    call.choose_device(parse<Device>(call, arguments[*device_position_]));
  }
  if (!call.returns_numpy() || !Tracing::is_active()) return body_(call, arguments.data());

  // Host data gives a NumPy array inside a fused function too, and that needs values.
  nb::object result;
  detail::run_untraced([&] { result = body_(call, arguments.data()); });
  return result;
}

void add_function(nb::module_& module, const char* name, Function function) {
  module.def(name, [function = std::move(function)](const nb::args& arguments) {
    return function(items_of(arguments));
  });
}

}  // namespace cisoid::python
