// Following a point of a kernel through views and pads, in both directions.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backend/program.hpp"
#include "graph/trace/graph.hpp"

namespace cisoid::graph {

using backend::Affine;
using backend::Bound;
using backend::no_value;
using backend::Value;

struct Coordinate {
  Affine index;
  Value extra = no_value;  // An int64 that is computed, and added to the index.

  bool operator==(const Coordinate&) const = default;
};

// The element of a node that each point of a kernel stands for. Where the bounds or the predicate
// fail, it stands for none.
struct Place {
  std::vector<Coordinate> coordinates;
  bool flat = false;  // The one coordinate counts through the node in row-major order.
  std::vector<Bound> bounds{};
  Value predicate = no_value;

  bool operator==(const Place&) const = default;
};

// The points of a kernel over a shape. They have one more axis, of length 1, so that even a 0-D
// array has one.
Shape domain_of(const Shape& shape);

// A place may use that extra axis, as if its length were 2, to stand for a pair of elements at each
// point.
bool is_paired(const Place& place);
// Makes it stand for the first or the second of them.
void choose_element(Place& place, int element);

// Each point of domain_of(shape) stands for the element with its own coordinates.
Place identity_place(const Shape& shape);

// offset + sum(weights[k] * coordinates[k].index), over a domain of `rank` axes.
Affine weighted_sum(std::span<const Coordinate> coordinates, std::span<const std::int64_t> weights,
                    std::int64_t offset, std::size_t rank);

// Adds a bound, unless it holds all over the domain.
void restrict_to(std::vector<Bound>& bounds, const Bound& bound, const Shape& domain);

// For each axis of a row-major base: the view's coordinates, weighted by `strides` and added to
// `offset`, give the coordinate on that axis. Nothing if no such sums exist, as when the view has
// merged two axes.
std::optional<std::vector<backend::Affine>> base_coordinates(const core::Layout& view,
                                                             const Shape& base);

// Given the place in a view's input, the place in the view. Nothing unless each element of the view
// is a different one of the input, found by cropping, flipping, permuting and merging axes. One
// axis may also repeat each element twice, which makes pairs.
std::optional<Place> place_in_view(const Place& in_base, const core::Layout& view,
                                   const Shape& base, Shape domain);

}  // namespace cisoid::graph
