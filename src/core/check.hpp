// Argument checks. Every message starts with the public function's name.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

namespace cisoid::core {

// The most elements that an array may have. It keeps byte counts and index sums inside int64.
inline constexpr std::int64_t max_elements = std::int64_t{1} << 58;

// Throws Error("function: message").
template <typename Error = std::invalid_argument, typename... Values>
[[noreturn]] void fail(std::string_view function, fmt::format_string<Values...> message,
                       Values&&... values) {
  throw Error(
      fmt::format("{}: {}", function, fmt::format(message, std::forward<Values>(values)...)));
}

// The axis counted from the front. Throws AxisError.
int check_axis(std::string_view function, int ndim, int axis);
inline int check_axis(std::string_view function, const Array& x, int axis) {
  return check_axis(function, x.ndim(), axis);
}

// The axes counted from the front, in the order given; all of them for none. Refuses repeats.
std::vector<int> check_axes(std::string_view function, int ndim, const Axes& axes);

// Refuses negative lengths, more than max_ndim axes and more than max_elements.
void check_shape(std::string_view function, const Shape& shape);

// Returns a length from 1 to max_elements, and refuses any other.
std::int64_t check_length(std::string_view function, std::string_view argument,
                          std::int64_t length);

// Throws DTypeError if x is complex.
void check_real(std::string_view function, const Array& x);

void check_same_device(std::string_view function, const Array& a, const Array& b);

// Taps, windows and the like may come from the CPU to meet x, but not from another GPU.
void check_can_join(std::string_view function, const Array& x, const Array& other);

// The device that both go to: an operand on the CPU may join one on a GPU if it is not the larger.
Device common_device(std::string_view function, const Array& a, const Array& b);

// Refuses a destination that is read-only.
void check_writable(std::string_view function, const Array& destination);

// Checks an `out` array: writable, with the result's shape and device, and a dtype that is not of a
// narrower kind.
void check_out(std::string_view function, const Array& out, const Array& result);

// The shape that two shapes broadcast to.
Shape check_broadcast(std::string_view function, const Shape& a, const Shape& b);

}  // namespace cisoid::core

template <>
struct fmt::formatter<cisoid::Count> : fmt::formatter<std::int64_t> {};
template <>
struct fmt::formatter<cisoid::Number> : fmt::formatter<double> {};
