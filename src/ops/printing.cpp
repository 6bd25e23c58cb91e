#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/reduction.hpp"
#include "core/array_state.hpp"
#include "core/dtypes.hpp"
#include "graph/run/memory.hpp"

namespace cisoid {
namespace {

constexpr std::int64_t most_shown_in_full = 1000;
constexpr std::int64_t shown_at_each_end = 3;

bool is_abridged(const Array& x, int axis) {
  return x.size() > most_shown_in_full && x.shape()[axis] > 2 * shown_at_each_end;
}

// A view of the elements that are printed, in their order.
Array shown_elements(const Array& x) {
  core::Layout layout{{}, {}, core::layout_of(x).offset};
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const std::int64_t n = x.shape()[axis];
    const std::int64_t stride = x.strides()[axis];
    if (is_abridged(x, axis)) {
      layout.shape.insert(layout.shape.end(), {2, shown_at_each_end});
      layout.strides.insert(layout.strides.end(), {(n - shown_at_each_end) * stride, stride});
    } else if (n != 1) {
      layout.shape.push_back(n);
      layout.strides.push_back(stride);
    }
  }
  return core::with_layout(x, layout);
}

template <typename T>
std::string format_number(T value) {
  if constexpr (is_complex(dtype_of<T>)) {
    const std::string imaginary = format_number(value.imag());
    return format_number(value.real()) + (imaginary.front() == '-' ? "" : "+") + imaginary + "i";
  } else {
    // A NaN's sign differs between devices and means nothing.
    return std::isnan(value) ? "nan" : fmt::to_string(value);
  }
}

std::vector<std::string> format_elements(const Array& x) {
  return core::visit_dtype(x.dtype(), [&]<typename T>(std::type_identity<T>) {
    const auto count = static_cast<std::size_t>(x.size());
    const auto values = std::make_unique<T[]>(count);
    graph::download("to_string", x, values.get(), x.dtype());
    std::vector<std::string> words(count);
    for (std::size_t k = 0; k < count; ++k) words[k] = format_number(values[k]);
    return words;
  });
}

// Appends one sub-array, from `axis` inwards, and moves `word` past its elements.
void append_nested(std::string& text, const Array& x, int axis, const std::string*& word) {
  if (axis == x.ndim()) {
    text += *word++;
    return;
  }
  const int inner_axes = x.ndim() - 1 - axis;
  const std::string separator =
      inner_axes == 0 ? ", " : "," + std::string(inner_axes, '\n') + std::string(axis + 1, ' ');
  const bool abridged = is_abridged(x, axis);
  text += '[';
  for (std::int64_t k = 0; k < (abridged ? 2 * shown_at_each_end : x.shape()[axis]); ++k) {
    if (k != 0) text += separator;
    if (abridged && k == shown_at_each_end) text += "..." + separator;
    append_nested(text, x, axis + 1, word);
  }
  text += ']';
}

}  // namespace

std::string to_string(const Array& x) {
  const std::vector<std::string> words = format_elements(shown_elements(x));
  if (words.empty()) return "[]";
  std::string text;
  const std::string* word = words.data();
  append_nested(text, x, 0, word);
  return text;
}

std::ostream& operator<<(std::ostream& stream, const Array& x) { return stream << to_string(x); }

std::ostream& operator<<(std::ostream& stream, const ScaledProduct& product) {
  std::string mantissa = to_string(product.mantissa);
  if (product.mantissa.ndim() == 0 && is_complex(product.mantissa.dtype())) {
    mantissa = "(" + mantissa + ")";
  }
  return stream << mantissa + " * 2^" + to_string(product.exponent);
}

}  // namespace cisoid
