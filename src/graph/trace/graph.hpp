// A traced expression: everything that a plan depends on, and no memory or values.
#pragma once

#include <cstdint>
#include <vector>

#include "core/cache.hpp"
#include "core/layout.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid::graph {

// A node's position in its graph. Inputs come before their users.
using NodeId = int;

// See nodes.hpp. Those up to `gather` can be computed at any point asked for, inside a program.
enum class Kind : std::uint8_t {
  leaf,  // An array in memory.
  constant,
  iota,
  cast,
  apply,
  view,  // `layout` over the input's elements in row-major order.
  pad,
  gather,
  second,  // The second value of its input, a reduction.
  reduce,
  scan,
  transform,
  polyphase,
  scatter,
  assemble,
  transfer,
};

constexpr bool is_pointwise(Kind kind) { return kind <= Kind::gather; }

// Whether a primitive computes it, and can go on to compute its users before storing anything.
constexpr bool has_epilogue(Kind kind) { return kind >= Kind::reduce && kind <= Kind::polyphase; }

// No node is empty.
struct Node {
  Kind kind;
  DType dtype;
  Device device;
  Shape shape;
  std::vector<NodeId> inputs{};

  int slot = 0;           // leaf, constant: its place among the run-time arrays or scalars
  int alignment = 0;      // leaf: of its first element, in bytes
  int axis = 0;           // iota, gather, scan, polyphase
  bool inverse = false;   // transform
  bool is_real = false;   // transform: its last axis of `axes` has only the bins up to n / 2
  bool is_plain = false;  // scan
  Op op{};                // apply
  Reduction reduction{};  // reduce
  PolyphaseRates rates{};
  std::vector<int> axes{};  // reduce, transform
  Shape before{};           // pad
  // leaf: one, in memory. view: one, over the input. assemble: one for each input, over the result.
  std::vector<core::Layout> layouts{};

  [[nodiscard]] const core::Layout& layout() const { return layouts.front(); }
  [[nodiscard]] std::int64_t size() const { return core::element_count(shape); }
};

inline constexpr NodeId no_node = -1;

struct Output {
  NodeId node;
  // A leaf to write to, in place of a new array. `node` then has no users.
  NodeId destination = no_node;
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Output> outputs;
  int leaf_count = 0;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes.size()); }

  // Which nodes the outputs' values depend on.
  [[nodiscard]] std::vector<bool> live_nodes() const;
  // Equal for graphs that can share a plan.
  [[nodiscard]] core::Key key() const;
};

}  // namespace cisoid::graph
