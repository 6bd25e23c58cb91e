// The fields of a struct and their names, found by the compiler, so that no binding lists them.
//
// C++20 has no reflection. The count of fields is the most initialisers that the struct takes, a
// structured binding reaches them, and a name is read from the text that g++ and clang give for a
// template whose argument is the field's address.
#pragma once

#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace cisoid::python {

// These qualifiers keep it from tying with a field's own constructor templates.
struct AnyField {
  template <typename T>
  operator T() const&&;
};

template <typename Struct, typename... Counted>
constexpr std::size_t count_fields() {
  if constexpr (requires { Struct{Counted()..., AnyField()}; }) {
    return count_fields<Struct, Counted..., AnyField>();
  } else {
    return sizeof...(Counted);
  }
}

// A tuple of references to the fields.
template <typename Struct>
constexpr auto fields_of(const Struct& value) {
  constexpr std::size_t count = count_fields<Struct>();
  static_assert(count >= 1 && count <= 12, "add a line below for this many fields");
#define CISOID_FIELDS(n, ...)          \
  if constexpr (count == (n)) {        \
    const auto& [__VA_ARGS__] = value; \
    return std::tie(__VA_ARGS__);      \
  }
  CISOID_FIELDS(1, a)
  CISOID_FIELDS(2, a, b)
  CISOID_FIELDS(3, a, b, c)
  CISOID_FIELDS(4, a, b, c, d)
  CISOID_FIELDS(5, a, b, c, d, e)
  CISOID_FIELDS(6, a, b, c, d, e, f)
  CISOID_FIELDS(7, a, b, c, d, e, f, g)
  CISOID_FIELDS(8, a, b, c, d, e, f, g, h)
  CISOID_FIELDS(9, a, b, c, d, e, f, g, h, i)
  CISOID_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  CISOID_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  CISOID_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef CISOID_FIELDS
}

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
using FieldType = std::decay_t<decltype(std::get<I>(fields_of(specimen<Struct>.value)))>;

template <typename Struct, std::size_t I>
inline constexpr std::string_view field_name =
    last_name<Address<FieldType<Struct, I>>{&std::get<I>(fields_of(specimen<Struct>.value))}>();

template <typename T>
constexpr bool is_named_options() {
  return std::string_view(__PRETTY_FUNCTION__).ends_with("Options]");
}

// The struct of a function's optional arguments, such as WelchOptions.
template <typename T>
concept Options = is_named_options<T>();

}  // namespace cisoid::python
