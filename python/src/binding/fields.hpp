// The names of a struct's fields, found by the compiler, so that no binding lists them. A name is
// read from the text that g++ and clang give for a template whose argument is the field's address.
#pragma once

#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "platform/fields.hpp"

namespace cisoid::python {

// The last identifier in the text of the template's argument.
template <auto Argument>
constexpr auto last_name() {
  const std::string_view text = __PRETTY_FUNCTION__;
  const std::size_t last = text.find_last_not_of("])}*> ");
  const std::size_t before = text.find_last_of(":.)> ", last);
  return text.substr(before + 1, last - before);
}

// Gives a struct's fields addresses without constructing it.
template <typename Struct>
union Specimen {
  constexpr Specimen() noexcept {}
  constexpr ~Specimen() {}
  char unused = 0;
  Struct value;
};
template <typename Struct>
inline const Specimen<Struct> specimen;

// Before version 18, clang takes a field's address as a template's argument only inside a struct.
template <typename T>
struct Address {
  const T* of;
};

template <typename Struct, std::size_t I>
using FieldType = std::decay_t<decltype(std::get<I>(platform::fields_of(specimen<Struct>.value)))>;

template <typename Struct, std::size_t I>
inline constexpr std::string_view field_name = last_name<Address<FieldType<Struct, I>>{
    &std::get<I>(platform::fields_of(specimen<Struct>.value))}>();

template <typename T>
constexpr bool is_named_options() {
  return std::string_view(__PRETTY_FUNCTION__).ends_with("Options]");
}

// The struct of a function's optional arguments, such as WelchOptions.
template <typename T>
concept Options = is_named_options<T>();

}  // namespace cisoid::python
