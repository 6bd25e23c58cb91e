// Turning pointwise nodes into a program.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "graph/plan/partition.hpp"
#include "graph/plan/place.hpp"

namespace cisoid::graph {

// Where a node's elements lie.
struct Storage {
  int buffer;
  int alignment;
  core::Layout layout;
};

class ProgramBuilder {
 public:
  // Gives a node's storage if its users are to load it, having first planned the work that fills
  // it.
  using FindStorage = std::function<std::optional<Storage>(NodeId)>;

  // The program runs over domain_of(shape).
  ProgramBuilder(const Graph& graph, const Shape& shape, FindStorage find_storage);

  // The value of a node at a place: loaded if it is stored, and otherwise computed.
  Value value_at(NodeId id, const Place& place);
  // The same, but computed even if it is stored.
  Value compute(NodeId id, const Place& place);
  // The value of each node of a region, from the program's inputs.
  std::map<NodeId, Value> compute_region(const Region& region);

  Value cast(Value value, DType dtype);
  void store(Value value, const Storage& storage, const Place& place);
  // The same place, moved along an axis of `length` elements to a computed position.
  Place at_position(Place place, int axis, Value position, std::int64_t length);

  // Drops the instructions that neither the result nor a store needs.
  backend::Program finish(Value result = no_value) &&;

 private:
  Value emit(const backend::Instruction& instruction);
  Value apply(Op op, DType dtype, Value a, Value b = no_value, Value c = no_value);
  Value integer(std::int64_t constant);
  Value value_of(const Coordinate& coordinate, DType dtype = int64);
  Value both(Value a, Value b);
  Value is_below(Value position, std::int64_t length);

  Coordinate combine(const Place& place, const Strides& weights, std::int64_t offset);
  Place with_axes(const Place& place, const Shape& shape);
  backend::Access access(const Storage& storage, const Place& place);

  Value compute(const kind::Constant& constant, const Node& node, const Place& place);
  Value compute(const kind::Iota& iota, const Node& node, const Place& place);
  Value compute(const kind::View& view, const Node& node, const Place& place);
  Value compute(const kind::Pad& pad, const Node& node, const Place& place);
  Value compute(const kind::Gather& gather, const Node& node, const Place& place);
  [[nodiscard]] std::optional<bool> known_truth(Value condition) const;
  Value elementwise(const Node& node, const std::function<Value(NodeId)>& operand);
  Value zero_outside(Value value, const Place& place);

  const Graph& graph_;
  FindStorage find_storage_;
  backend::Program program_;
  std::multimap<NodeId, std::pair<Place, Value>> known_;
};

}  // namespace cisoid::graph
