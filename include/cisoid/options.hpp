// The types that fields of options structs are made of.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "cisoid/standard.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// None, one number or several: `.axes = 0` and `.axes = {-2, -1}` both compile. Empty braces mean
/// none; an empty std::vector means an empty list.
template <typename T>
class OptionalList {
 public:
  OptionalList() = default;
  OptionalList(std::nullopt_t /*none*/) {}
  OptionalList(T value) : values_(std::vector<T>{value}) {}
  OptionalList(std::initializer_list<T> values) : values_(values) {}
  /// A list of whole numbers takes no fraction.
  template <std::floating_point Real>
    requires std::integral<T>
  OptionalList(Real value) = delete;
  template <std::floating_point Real>
    requires std::integral<T>
  OptionalList(std::initializer_list<Real> values) = delete;
  OptionalList(std::vector<T> values) : values_(std::move(values)) {}

  [[nodiscard]] bool has_value() const { return values_.has_value(); }
  [[nodiscard]] const std::vector<T>& value() const { return values_.value(); }

 private:
  std::optional<std::vector<T>> values_;
};

using Axes = OptionalList<int>;
using Lengths = OptionalList<std::int64_t>;

/// true or false, and no number. So `max(x, {0, 1})` does not compile, where a bool would take the
/// 1 for `keepdims`.
class Flag {
 public:
  constexpr Flag() = default;
  constexpr Flag(std::same_as<bool> auto value) : value_(value) {}
  constexpr operator bool() const { return value_; }

 private:
  bool value_ = false;
};

/// A whole number. A fraction does not compile, where an integer type would truncate it.
class Count {
 public:
  constexpr Count() = default;
  template <typename Whole>
    requires std::integral<Whole> || std::is_enum_v<Whole>
  constexpr Count(Whole value) : value_(static_cast<std::int64_t>(value)) {}
  constexpr operator std::int64_t() const { return value_; }

 private:
  std::int64_t value_ = 0;
};

/// A Count or none. It reads as a std::optional<std::int64_t> does.
class OptionalCount {
 public:
  constexpr OptionalCount() = default;
  constexpr OptionalCount(std::nullopt_t /*none*/) {}
  constexpr OptionalCount(const std::convertible_to<Count> auto& count) : count_(Count(count)) {}
  template <std::convertible_to<Count> Whole>
  constexpr OptionalCount(std::optional<Whole> count) : count_(count) {}

  constexpr operator std::optional<std::int64_t>() const { return count_; }
  constexpr explicit operator bool() const { return has_value(); }
  constexpr std::int64_t operator*() const { return *count_; }
  [[nodiscard]] constexpr bool has_value() const { return count_.has_value(); }
  [[nodiscard]] constexpr std::int64_t value() const { return count_.value(); }
  [[nodiscard]] constexpr std::int64_t value_or(std::int64_t other) const {
    return count_.value_or(other);
  }
  constexpr void reset() { count_.reset(); }
  bool operator==(const OptionalCount&) const = default;

 private:
  std::optional<std::int64_t> count_;
};

/// A double that braces may also fill from an integer variable, as in `{.fs = rate}`. C++ forbids
/// that for a plain double.
class Number {
 public:
  constexpr Number() = default;
  template <typename T>
    requires std::is_arithmetic_v<T>
  constexpr Number(T value) : value_(static_cast<double>(value)) {}
  constexpr Number(Count count) : Number(std::int64_t{count}) {}
  constexpr operator double() const { return value_; }

  constexpr Number& operator+=(double other) { return *this = value_ + other; }
  constexpr Number& operator-=(double other) { return *this = value_ - other; }
  constexpr Number& operator*=(double other) { return *this = value_ * other; }
  constexpr Number& operator/=(double other) { return *this = value_ / other; }

 private:
  double value_ = 0;
};

/// Specialised for each enumeration that has SciPy's spellings: `argument` names the option, and
/// `names` lists the enumerators in order.
template <typename Enum>
struct ChoiceNames;

namespace detail {
std::size_t find_choice(std::string_view argument, std::string_view text,
                        std::span<const std::string_view> names);
}

/// An enumerator or its name: `.mode = Mode::same` or `.mode = "same"`. An unknown name throws
/// std::invalid_argument.
template <typename Enum>
class Choice {
 public:
  constexpr Choice(Enum value) : value_(value) {}
  template <std::convertible_to<std::string_view> Text>
  Choice(const Text& text)
      : value_(static_cast<Enum>(
            detail::find_choice(ChoiceNames<Enum>::argument, text, ChoiceNames<Enum>::names))) {}

  constexpr operator Enum() const { return value_; }
  [[nodiscard]] constexpr std::string_view name() const {
    return ChoiceNames<Enum>::names[static_cast<std::size_t>(value_)];
  }

 private:
  Enum value_;
};

}  // namespace cisoid
#pragma GCC visibility pop
