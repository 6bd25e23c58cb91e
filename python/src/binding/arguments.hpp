// The types that a bound function's parameters may have, and what each takes from Python.
//
//   Array               an Array, a DLPack producer, or host data: a NumPy array, list or number
//   Operand             the same, but a Python number stays a number
//   Device              a Device or its name, which makes the results Arrays. None is the call's
//                       device, or the CPU if the results are going to NumPy
//   DType               whatever numpy.dtype takes, so None is float64
//   Scalar, Flag, Count, OptionalCount, Number, Choice<Enum>, Bytes
//   bool, int, std::int64_t, double, std::complex<double>, std::string
//   T*                  an object of a class that nanobind knows
//   std::optional<T>    None or a T
//   std::vector<T>      a sequence of T, or one T; ShapeLike is one
//   OptionalList<T>     the same, or None; Axes and Lengths are these
//   std::pair<A, B>     a sequence of two
//
// signal/common/arguments.hpp has more. To add a type, specialise Parser, which holds the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <complex>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "binding/call.hpp"
#include "cisoid/options.hpp"

namespace cisoid::python {

// Python's bytes, for text that need not be UTF-8.
struct Bytes {
  std::string text;
};

// Raises TypeError: "fft: n must be an integer, not float".
[[noreturn]] void refuse(const Call& call, const Argument& argument, std::string_view expected);

// Such as "float" or "numpy.ndarray".
std::string type_name_of(nb::handle object);

// Whether an object has items to iterate over. Strings and 0-D arrays do not count.
bool is_sequence(nb::handle object);

// Whether an object is a Python number, which has no width of its own. NumPy's scalars do.
bool is_python_number(nb::handle object);

template <typename T>
struct Parser {
  static T parse(Call& call, const Argument& argument);
};

template <typename T>
T parse(Call& call, const Argument& argument) {
  try {
    return Parser<T>::parse(call, argument);
  } catch (const nb::builtin_exception& error) {
    if (argument.manner.checked) throw std::invalid_argument(error.what());
    throw;
  }
}

// clang-format off
template <> Array Parser<Array>::parse(Call&, const Argument&);
template <> Operand Parser<Operand>::parse(Call&, const Argument&);
template <> Device Parser<Device>::parse(Call&, const Argument&);
template <> DType Parser<DType>::parse(Call&, const Argument&);
template <> Scalar Parser<Scalar>::parse(Call&, const Argument&);
template <> Count Parser<Count>::parse(Call&, const Argument&);
template <> Bytes Parser<Bytes>::parse(Call&, const Argument&);
template <> bool Parser<bool>::parse(Call&, const Argument&);
template <> int Parser<int>::parse(Call&, const Argument&);
template <> std::int64_t Parser<std::int64_t>::parse(Call&, const Argument&);
template <> double Parser<double>::parse(Call&, const Argument&);
template <> std::complex<double> Parser<std::complex<double>>::parse(Call&, const Argument&);
template <> std::string Parser<std::string>::parse(Call&, const Argument&);
// clang-format on

// The text of a string, or the repr of anything else, so that every bad choice is a ValueError.
std::string choice_text(nb::handle object);

template <typename Enum>
struct Parser<Choice<Enum>> {
  static Choice<Enum> parse(Call& call, const Argument& argument) {
    try {
      return choice_text(argument.object);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(std::string(call.function()) + ": " + error.what());
    }
  }
};

template <typename T>
struct Parser<std::optional<T>> {
  static std::optional<T> parse(Call& call, const Argument& argument) {
    if (argument.object.is_none()) return std::nullopt;
    return Parser<T>::parse(call, argument);
  }
};

template <>
struct Parser<std::optional<Device>> : Parser<Device> {};
template <>
struct Parser<OptionalCount> : Parser<std::optional<Count>> {};
template <>
struct Parser<Flag> : Parser<bool> {};
template <>
struct Parser<Number> : Parser<double> {};

template <typename T>
struct Parser<T*> {
  static T* parse(Call& /*call*/, const Argument& argument) {
    return &nb::cast<T&>(argument.object);
  }
};

// Appends the real numbers in an object that is nested to any depth.
void flatten(Call& call, const Argument& argument, std::vector<double>& values, int depth = 0);
std::vector<double> parse_flattened(Call& call, const Argument& argument);

template <typename T>
struct Parser<std::vector<T>> {
  static std::vector<T> parse(Call& call, const Argument& argument) {
    if constexpr (std::is_same_v<T, double>) {
      if (argument.manner.flattened) return parse_flattened(call, argument);
    }
    if (!is_sequence(argument.object)) return {Parser<T>::parse(call, argument)};
    std::vector<T> values;
    for (const nb::handle item : nb::tuple(argument.object)) {
      values.push_back(Parser<T>::parse(call, {item, argument.name}));
    }
    return values;
  }
};

template <>
struct Parser<ShapeLike> : Parser<Shape> {};

template <typename T>
struct Parser<OptionalList<T>> {
  static OptionalList<T> parse(Call& call, const Argument& argument) {
    if (argument.object.is_none()) return std::nullopt;
    return Parser<std::vector<T>>::parse(call, argument);
  }
};

template <typename First, typename Second>
struct Parser<std::pair<First, Second>> {
  static std::pair<First, Second> parse(Call& call, const Argument& argument) {
    const nb::tuple items = is_sequence(argument.object) ? nb::tuple(argument.object) : nb::tuple();
    if (items.size() != 2) refuse(call, argument, "a pair");
    return {Parser<First>::parse(call, {items[0], argument.name}),
            Parser<Second>::parse(call, {items[1], argument.name})};
  }
};

}  // namespace cisoid::python
