// How a library function becomes a Python one.
//
//     def(module, "hilbert", "x N axis",
//         [](const Array& x, std::optional<std::int64_t> N, int axis) {
//           return hilbert(x, {N, axis});
//         });
//
// That makes a private function of positional arguments, whose names are given for error messages.
// A typed function in python/cisoid holds the public signature, the defaults and the docstring:
//
//     def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> Result:
//         """..."""
//         return _core.signal.hilbert(x, N, axis)
//
// A call picks its device (call.hpp), converts each argument to its parameter's type
// (arguments.hpp lists the types), runs the lambda without the GIL, and converts the result: an
// Array, a number, a string, nothing, or a vector, tuple, pair or optional of those. Arrays come
// back as NumPy's if every argument was host data. errors.cpp maps the exceptions.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "call.hpp"
#include "cisoid/cisoid.hpp"
#include "gil.hpp"
#include "numpy.hpp"

namespace cisoid::python {

template <typename T>
nb::object to_python(Call& call, const T& value) {
  if constexpr (std::is_same_v<T, Array>) {
    return call.result(value);
  } else if constexpr (std::is_same_v<T, DType>) {
    return dtype_to_python(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return nb::str(value.data(), value.size());
  } else if constexpr (requires { value.has_value(); }) {
    return value.has_value() ? to_python(call, *value) : nb::none();
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return std::apply(
        [&](const auto&... parts) { return nb::make_tuple(to_python(call, parts)...); }, value);
  } else if constexpr (requires { value.begin(); }) {
    nb::list parts;
    for (const auto& part : value) parts.append(to_python(call, part));
    return nb::tuple(parts);
  } else {
    return nb::cast(value);
  }
}

// Braces convert from left to right.
template <typename... T, std::size_t... I>
std::tuple<T...> parse_all([[maybe_unused]] Call& call, [[maybe_unused]] const Argument* arguments,
                           std::index_sequence<I...> /*positions*/) {
  return {parse<T>(call, arguments[I])...};
}

// A C++ function that takes and returns Python objects by the rules above.
class Function {
 public:
  template <typename Result, typename... Parameters>
  Function(std::string name, std::string_view parameters,
           std::function<Result(Parameters...)> function, Returns returns)
      : Function(std::move(name), parameters, sizeof...(Parameters), returns,
                 {std::is_same_v<std::decay_t<Parameters>, Device>...}) {
    body_ = [function = std::move(function)](Call& call, const Argument* arguments) -> nb::object {
      // The values outlive the GIL's release, since some hold Python objects.
      auto values = parse_all<std::decay_t<Parameters>...>(
          call, arguments, std::index_sequence_for<Parameters...>());
      const auto run = [&] {
        const WithoutGil unlocked;
        return std::apply(function, values);
      };
      if constexpr (std::is_void_v<Result>) {
        run();
        return nb::none();
      } else {
        return to_python(call, run());
      }
    };
  }

  nb::object operator()(std::span<PyObject* const> objects) const;

 private:
  Function(std::string name, std::string_view parameters, std::size_t count, Returns returns,
           const std::vector<bool>& is_device);

  std::string name_;
  std::vector<std::string> parameters_;
  std::optional<std::size_t> device_position_;
  Returns returns_;
  std::function<nb::object(Call&, const Argument*)> body_;
};

template <typename Lambda>
Function make_function(const char* name, std::string_view parameters, Lambda lambda,
                       Returns returns = Returns::like_arguments) {
  return {name, parameters, std::function(std::move(lambda)), returns};
}

void add_function(nb::module_& module, const char* name, Function function);

template <typename Lambda>
void def(nb::module_& module, const char* name, std::string_view parameters, Lambda lambda,
         Returns returns = Returns::like_arguments) {
  add_function(module, name, make_function(name, parameters, std::move(lambda), returns));
}

}  // namespace cisoid::python
