// Cache keys, derived from values so that no field can be forgotten.
#pragma once

#include <functional>
#include <ranges>
#include <string>
#include <type_traits>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "platform/fields.hpp"

namespace cisoid::core {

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
      std::apply([this](const auto&... fields) { this->add_all(fields...); },
                 platform::fields_of(part));
    }
  }
  void add(Count part) { add<std::int64_t>(part); }
  void add(Number part) { add<double>(part); }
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
  std::string bytes_;
  bool is_whole_ = true;
};

}  // namespace cisoid::core
