// The kinds of node, each with its parameters. nodes.hpp says what they compute.
//
// A plan's key is derived from these fields. The planner has an overload for each kind, so a new
// one fails to compile until it is handled.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "core/layout.hpp"
#include "graph/trace/host_table.hpp"
#include "graph/trace/matmul.hpp"
#include "graph/trace/nodes.hpp"
#include "graph/trace/order.hpp"
#include "graph/trace/role.hpp"

namespace cisoid::graph::kind {

// An array in memory.
struct Leaf {
  static constexpr Role role = Role::given;
  int slot;       // Its place among the run-time arrays.
  int alignment;  // Of its first element, in bytes.
  Strides strides;
};

// A further result of its input, a primitive. Results of one shape share an epilogue.
struct Result {
  static constexpr Role role = Role::given;
  int input;  // Which input of that epilogue's program it is.
};

struct Constant {
  static constexpr Role role = Role::elementwise;
  int slot;  // Its place among the run-time scalars.
};

struct Iota {
  static constexpr Role role = Role::elementwise;
  int axis;
};

struct Cast {
  static constexpr Role role = Role::elementwise;
};

struct Stored {
  static constexpr Role role = Role::elementwise;
};

struct Apply {
  static constexpr Role role = Role::elementwise;
  Op op;
};

struct View {
  static constexpr Role role = Role::indexing;
  core::Layout layout;  // Over the input's elements in row-major order.
};

struct Pad {
  static constexpr Role role = Role::indexing;
  Shape before;
};

struct Gather {
  static constexpr Role role = Role::indexing;
  int axis;
};

struct Reduce {
  static constexpr Role role = Role::primitive;
  Reduction reduction;
  std::vector<int> axes;
};

struct Scan {
  static constexpr Role role = Role::primitive;
  int axis;
  bool is_naive;
};

struct Transform {
  static constexpr Role role = Role::primitive;
  std::vector<int> axes;
  bool inverse;
  bool is_real = false;  // The last of the axes has only the bins up to n / 2.

  bool operator==(const Transform&) const = default;
};

struct Polyphase {
  static constexpr Role role = Role::primitive;
  int axis;
  PolyphaseRates rates;
};

struct Recurrence {
  static constexpr Role role = Role::primitive;
  int axis;
};

struct Scatter {
  static constexpr Role role = Role::copy;
};

struct Assemble {
  static constexpr Role role = Role::copy;
  std::vector<core::Layout> places;  // Of each input, over the result.
};

struct Transfer {
  static constexpr Role role = Role::copy;
};

struct HostTable {
  static constexpr Role role = Role::copy;
  std::uintptr_t maker;  // A TableMaker.
  TableRequest request;
};

using Any = std::variant<Leaf, Result, Constant, Iota, Cast, Stored, Apply, View, Pad, Gather,
                         Reduce, Scan, Transform, Polyphase, Recurrence, Order, Matmul, Scatter,
                         Assemble, Transfer, HostTable>;

template <typename Kind>
concept Pointwise = Kind::role == Role::elementwise || Kind::role == Role::indexing;

}  // namespace cisoid::graph::kind
