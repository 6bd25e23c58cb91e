#pragma once

#include <memory>
#include <utility>

#include "cisoid/array.hpp"
#include "core/buffer.hpp"
#include "core/layout.hpp"

namespace cisoid::detail {

// What a traced array and its views share in place of a buffer: the graph node that holds their
// elements, in row-major order. Writing to any of them moves it on to a new node.
struct TracedValue {
  int node;
};

// What an Array points to. It never changes, so handles are safe to share among threads.
struct ArrayState {
  DType dtype;
  Device device;
  core::Layout layout;
  bool writable = true;
  std::shared_ptr<core::Buffer> buffer{};  // One of buffer and value is set, unless it is empty.
  std::shared_ptr<TracedValue> value{};
  // The trace that it belongs to, or 0. A fused argument keeps its buffer.
  std::uint64_t trace = 0;

  static const ArrayState& of(const Array& x) { return *x.state_; }
  static Array make(ArrayState state) {
    return Array(std::make_shared<const ArrayState>(std::move(state)));
  }
};

}  // namespace cisoid::detail

namespace cisoid::core {

using detail::ArrayState;

inline const Layout& layout_of(const Array& x) { return ArrayState::of(x).layout; }

// Whether x belongs to a fused function, so that its values cannot be read.
inline bool is_traced(const Array& x) { return ArrayState::of(x).trace != 0; }

// A view of x's elements, traced or not. It is writable only if x is.
Array with_layout(const Array& x, Layout layout, bool writable = true);

// The first element's address. Only for an array with a buffer.
std::byte* address_of(const Array& x);

}  // namespace cisoid::core
