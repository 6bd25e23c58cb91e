// How a library function becomes a Python one. Any file under python/src may hold a block such as
//
//     CISOID_BIND(signal) {
//       def(module, "hilbert", "x", hilbert);
//       def(module, "firwin", "numtaps cutoff", firwin, {.defaulted = "fs", .whole = "numtaps"});
//     }
//
// The string names the operands. A parameter whose type's name ends in Options is not in it: each
// of its fields becomes a keyword-only argument of the field's own name. No argument has a default,
// so one that is misspelt or missing is a TypeError. An overloaded function is bound as a lambda.
//
// A typed function in python/cisoid holds the public signature, the defaults and the docstring.
// `compiled`, in _binding.py, gives it a body that passes each argument on by name:
//
//     @compiled
//     def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> Result:
//         """..."""
//
// One that has work of its own to do calls `_core.signal.hilbert(**locals())` instead.
//
// A call picks its device (call.hpp), converts each argument to its parameter's type
// (arguments.hpp lists the types), runs the function without the GIL, and converts the result: an
// Array, a number, a string or nothing, or an optional, vector, tuple, pair, map or struct of
// those. A map becomes a dict, and the others tuples. Arrays come back as NumPy's if every argument
// was host data. errors.cpp maps the exceptions.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "binding/arguments.hpp"
#include "binding/call.hpp"
#include "binding/fields.hpp"
#include "binding/gil.hpp"
#include "binding/module.hpp"
#include "interop/numpy.hpp"

namespace cisoid::python {

// Where a function departs from the usual. Each string holds the names of operands or options, with
// spaces between them. Manner, in call.hpp, says what each means.
struct Rules {
  std::string_view checked{};
  std::string_view defaulted{};
  std::string_view flattened{};
  Returns returns = Returns::like_arguments;
  std::string_view truncated{};
  std::string_view unmoved{};
  std::string_view whole{};
};

template <typename T>
nb::object to_python(Call& call, const T& value) {
  if constexpr (std::is_same_v<T, Array>) {
    return call.result(value);
  } else if constexpr (std::is_same_v<T, DType>) {
    return dtype_to_python(value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return nb::bytes(value.text.data(), value.text.size());
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return nb::str(value.data(), value.size());
  } else if constexpr (requires { value.imag(); }) {
    return nb::steal(PyComplex_FromDoubles(value.real(), value.imag()));
  } else if constexpr (requires { value.has_value(); }) {
    return value.has_value() ? to_python(call, *value) : nb::none();
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return std::apply(
        [&](const auto&... parts) { return nb::make_tuple(to_python(call, parts)...); }, value);
  } else if constexpr (requires { typename T::mapped_type; }) {
    nb::dict entries;
    for (const auto& [key, part] : value) entries[to_python(call, key)] = to_python(call, part);
    return entries;
  } else if constexpr (requires { value.begin(); }) {
    nb::list parts;
    for (const auto& part : value) parts.append(to_python(call, part));
    return nb::tuple(parts);
  } else if constexpr (std::is_aggregate_v<T>) {
    return to_python(call, platform::fields_of(value));
  } else {
    return nb::cast(value);
  }
}

// How many of Python's arguments a parameter stands for.
template <typename T>
constexpr std::size_t argument_count = 1;
template <Options T>
constexpr std::size_t argument_count<T> = platform::field_count<T>();

// A C++ function that takes and returns Python objects by the rules above.
class Function {
 public:
  template <typename Result, typename... Parameters>
  Function(std::string name, std::string_view operands,
           std::function<Result(Parameters...)> function, const Rules& rules = {})
      : Function(std::move(name), operands, {option_names<std::decay_t<Parameters>>()...}, rules) {
    body_ = [function = std::move(function)](Call& call, Cursor& cursor) -> nb::object {
      // Braces convert from left to right. The values outlive the GIL's release, since some hold
      // Python objects.
      const std::tuple<std::decay_t<Parameters>...> values{
          read<std::decay_t<Parameters>>(call, cursor)...};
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

  [[nodiscard]] const char* name_at(std::size_t k) const { return parameters_[k].name.c_str(); }

  // Takes an object for each operand and option, in the order in which C++ declares them.
  template <typename... Handles>
  nb::object operator()(Handles... objects) const {
    return call(std::array<PyObject*, sizeof...(objects)>{objects.ptr()...});
  }

 private:
  using Names = std::vector<std::string_view>;

  struct Parameter {
    std::string name;
    Manner manner;
  };

  struct Cursor {
    Argument next() {
      const Parameter& parameter = *parameters++;
      return {*objects++, parameter.name, parameter.manner};
    }

    PyObject* const* objects;
    const Parameter* parameters;
  };

  Function(std::string name, std::string_view operands, const std::vector<Names>& options,
           const Rules& rules);

  // None for an operand.
  template <typename T>
  static Names option_names() {
    if constexpr (Options<T>) {
      return []<std::size_t... I>(std::index_sequence<I...>) {
        return Names{field_name<T, I>...};
      }(std::make_index_sequence<argument_count<T>>());
    }
    return {};
  }

  template <typename T, std::size_t I>
  static FieldType<T, I> read_option(Call& call, const Argument& argument) {
    if (argument.manner.defaulted && argument.object.is_none())
      return std::get<I>(platform::fields_of(T{}));
    return parse<FieldType<T, I>>(call, argument);
  }

  template <typename T>
  static T read(Call& call, Cursor& cursor) {
    if constexpr (Options<T>) {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return T{read_option<T, I>(call, cursor.next())...};
      }(std::make_index_sequence<argument_count<T>>());
    } else {
      return parse<T>(call, cursor.next());
    }
  }

  [[nodiscard]] nb::object call(std::span<PyObject* const> objects) const;

  std::string name_;
  std::vector<Parameter> parameters_;
  std::optional<std::size_t> device_position_;
  Returns returns_;
  std::function<nb::object(Call&, Cursor&)> body_;
};

template <std::size_t>
using HandleAt = nb::handle;

// I counts the arguments that may be given by position, and J those that follow them.
template <std::size_t... I, std::size_t... J>
void add_function(nb::module_& module, const char* name, const Function& function,
                  std::index_sequence<I...> /*operands*/, std::index_sequence<J...> /*options*/) {
  const auto call = [function](HandleAt<I>... operands, HandleAt<J>... options) {
    return function(operands..., options...);
  };
  if constexpr (sizeof...(J) == 0) {
    module.def(name, call, nb::arg(function.name_at(I)).none()...);
  } else {
    module.def(name, call, nb::arg(function.name_at(I)).none()..., nb::kw_only(),
               nb::arg(function.name_at(sizeof...(I) + J)).none()...);
  }
}

template <typename Callable>
void def(nb::module_& module, const char* name, std::string_view operands, Callable callable,
         const Rules& rules = {}) {
  [&]<typename Result, typename... Parameters>(const std::function<Result(Parameters...)>& typed) {
    constexpr std::size_t all = (argument_count<std::decay_t<Parameters>> + ... + 0);
    constexpr std::size_t positional = (!Options<std::decay_t<Parameters>> + ... + 0);
    add_function(module, name, Function(name, operands, typed, rules),
                 std::make_index_sequence<positional>(),
                 std::make_index_sequence<all - positional>());
  }(std::function(std::move(callable)));
}

}  // namespace cisoid::python
