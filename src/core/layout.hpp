// Shapes and strides, apart from any memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "cisoid/array.hpp"

namespace cisoid::core {

// Element `index` lies at offset + sum(index[k] * strides[k]), counted in elements.
struct Layout {
  Shape shape;
  Strides strides;
  std::int64_t offset = 0;

  bool operator==(const Layout&) const = default;
};

std::int64_t element_count(std::span<const std::int64_t> shape);
Strides contiguous_strides(const Shape& shape);
Layout contiguous_layout(const Shape& shape);
bool is_contiguous(const Layout& layout);

// The same elements in the same order under a shape of equal size, if strides can say so.
std::optional<Layout> reshaped(const Layout& layout, const Shape& shape);

// Python's spelling: "(3,)", "(2, 3)".
std::string format_shape(std::span<const std::int64_t> shape);

// For a >= 0 and b > 0.
constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return a / b + (a % b == 0 ? 0 : 1);
}

}  // namespace cisoid::core
