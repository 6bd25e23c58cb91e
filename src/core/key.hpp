// Cache keys, derived from values so that no field can be forgotten.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

namespace cisoid::core {

// Stands for any field of a struct, to count them. Its qualifiers settle the choice between it and
// a field's own converting constructor.
struct AnyField {
  template <typename T>
  operator T() const&&;
};

template <typename Struct, std::size_t... Index>
constexpr std::size_t field_count(std::index_sequence<Index...> /*fields*/) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
  if constexpr (sizeof...(Index) == 0 || requires { Struct{(void(Index), AnyField())...}; }) {
#pragma GCC diagnostic pop
    return sizeof...(Index);
  } else {
    return field_count<Struct>(std::make_index_sequence<sizeof...(Index) - 1>());
  }
}

// The bytes of numbers, options, lists, variants and structs of those, to any depth. Equal keys
// mean equal values. Any other type fails to compile.
class Key {
 public:
  template <typename... Parts>
  explicit Key(const Parts&... parts) {
    (add(parts), ...);
  }

  template <typename T>
  void add(const T& part) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&part), sizeof part);
    } else if constexpr (std::ranges::sized_range<T>) {
      add(std::ranges::size(part));
      if constexpr (std::is_arithmetic_v<std::ranges::range_value_t<T>>) {
        bytes_.append(reinterpret_cast<const char*>(std::data(part)),
                      std::size(part) * sizeof *std::data(part));
      } else {
        for (const auto& element : part) add(element);
      }
    } else if constexpr (requires { part.has_value(); }) {
      add(part.has_value());
      if (part.has_value()) add(part.value());
    } else if constexpr (requires { part.parameters(); }) {  // A window.
      add_all(part.name(), part.parameters());
    } else {
      static_assert(std::is_aggregate_v<T>, "this type has no key");
      add_fields(part);
    }
  }
  void add(Count part) { add<std::int64_t>(part); }
  void add(Flag part) { add<bool>(part); }
  void add(const Scalar& part) {
    add_all(part.dtype(), part.integer(), part.value().real(), part.value().imag());
  }
  void add(Device part) { add(part.is_cuda() ? part.index() : -1); }
  template <typename Enum>
  void add(const Choice<Enum>& part) {
    add(static_cast<Enum>(part));
  }
  template <typename... Types>
  void add(const std::variant<Types...>& part) {
    add(part.index());
    std::visit([&](const auto& value) { add(value); }, part);
  }
  void add(const Array& /*part*/) { is_whole_ = false; }
  template <typename Signature>
  void add(const std::function<Signature>& /*part*/) {
    is_whole_ = false;
  }

  void add_all(const auto&... parts) { (add(parts), ...); }

  // False once it has met an array or a function, which no bytes can stand for. Nothing is kept
  // under such a key.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  // A wrong count fails to compile.
  template <typename Struct>
  void add_fields([[maybe_unused]] const Struct& all) {
    constexpr std::size_t count = field_count<Struct>(std::make_index_sequence<12>());
    static_assert((count == 0) == std::is_empty_v<Struct>);
#define CISOID_FIELDS(number, ...)   \
  if constexpr (count == (number)) { \
    const auto& [__VA_ARGS__] = all; \
    add_all(__VA_ARGS__);            \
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

  std::string bytes_;
  bool is_whole_ = true;
};

}  // namespace cisoid::core
