// The fields of a struct, which C++20 has no reflection for. Their count is the most initialisers
// that the struct takes, and a structured binding reaches them. A wrong count fails to compile.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace cisoid::platform {

// Its qualifiers keep it from tying with a field's own converting constructor.
struct AnyField {
  template <typename T>
  operator T() const&&;
};

template <typename Struct, std::size_t Count = 12>
constexpr std::size_t field_count() {
  constexpr bool fits = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return requires { Struct{(void(Index), AnyField())...}; };
  }(std::make_index_sequence<Count>());
  if constexpr (fits || Count == 0) {
    return Count;
  } else {
    return field_count<Struct, Count - 1>();
  }
}

// A tuple of references to the fields.
template <typename Struct>
constexpr auto fields_of(const Struct& value) {
  constexpr std::size_t count = field_count<Struct>();
  if constexpr (std::is_empty_v<Struct>) return std::tuple();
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

}  // namespace cisoid::platform
