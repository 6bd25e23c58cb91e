#include "graph/plan/place.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace cisoid::graph {

Shape domain_of(const Shape& shape) {
  Shape domain = shape;
  domain.push_back(1);
  return domain;
}

bool is_paired(const Place& place) {
  const auto uses_it = [](const Affine& index) { return index.strides.back() != 0; };
  return std::ranges::any_of(place.coordinates, uses_it, &Coordinate::index) ||
         std::ranges::any_of(place.bounds, uses_it, &Bound::index);
}

void choose_element(Place& place, int element) {
  const auto fix = [&](Affine& index) {
    index.offset += element * std::exchange(index.strides.back(), 0);
  };
  for (Coordinate& coordinate : place.coordinates) fix(coordinate.index);
  for (Bound& bound : place.bounds) fix(bound.index);
}

Place identity_place(const Shape& shape) {
  Place place;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    Affine index{0, Strides(shape.size() + 1)};
    index.strides[axis] = shape[axis] > 1 ? 1 : 0;
    place.coordinates.push_back({std::move(index)});
  }
  return place;
}

Affine weighted_sum(std::span<const Coordinate> coordinates, std::span<const std::int64_t> weights,
                    std::int64_t offset, std::size_t rank) {
  Affine sum{offset, Strides(rank)};
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    const Affine& term = coordinates[k].index;
    sum.offset += weights[k] * term.offset;
    for (std::size_t axis = 0; axis < rank; ++axis)
      sum.strides[axis] += weights[k] * term.strides[axis];
  }
  return sum;
}

void restrict_to(std::vector<Bound>& bounds, const Bound& bound, const Shape& domain) {
  const backend::Extent range = backend::extent(bound.index, domain);
  if (range.low >= 0 && range.high < bound.size) return;
  if (std::ranges::count(bounds, bound) == 0) bounds.push_back(bound);
}

std::optional<std::vector<Affine>> base_coordinates(const core::Layout& view, const Shape& base) {
  const Strides base_strides = core::contiguous_strides(base);
  std::vector<Affine> sums;
  for (std::size_t axis = 0; axis < base.size(); ++axis) {
    const auto coordinate = [&](std::int64_t element) {
      return element / base_strides[axis] % base[axis];
    };
    // The first step along each axis of the view fixes the sum. It is right for every element if it
    // never leaves this axis, since nothing then carries into the next.
    Affine sum{coordinate(view.offset), Strides(view.shape.size())};
    for (std::size_t k = 0; k < view.shape.size(); ++k) {
      if (view.shape[k] > 1)
        sum.strides[k] = coordinate(view.offset + view.strides[k]) - sum.offset;
    }
    const backend::Extent range = backend::extent(sum, view.shape);
    if (range.low < 0 || range.high >= base[axis]) return std::nullopt;
    sums.push_back(std::move(sum));
  }
  return sums;
}

std::optional<Place> place_in_view(const Place& in_base, const core::Layout& view,
                                   const Shape& base, Shape domain) {
  domain.back() = 2;
  const Strides base_strides = core::contiguous_strides(base);
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(view.shape); ++axis) {
    if (view.shape[axis] > 1) axes.push_back(axis);
  }
  std::ranges::sort(axes, std::greater(), [&](int axis) { return std::abs(view.strides[axis]); });

  Place place{std::vector(view.shape.size(), Coordinate{{0, Strides(domain.size())}})};
  place.bounds = in_base.bounds;

  // Each axis of the view runs along a group of neighbouring base axes, merged. The group ends at
  // the base axis with the same stride.
  std::size_t next = 0;
  std::int64_t outer_stride = core::element_count(base);
  const auto along_group = [&](std::int64_t stride, std::int64_t length) -> std::optional<Affine> {
    const std::int64_t step = std::abs(stride);
    const std::int64_t sign = stride < 0 ? -1 : 1;
    if (step == 0 || (step != outer_stride && std::ranges::count(base_strides, step) == 0))
      return std::nullopt;
    Strides weights(base.size());
    for (; next < base.size() && base_strides[next] >= step; ++next) {
      weights[next] = sign * (base_strides[next] / step);
    }
    const std::int64_t first = view.offset % outer_stride / step;
    const std::int64_t last = first + sign * (length - 1);
    if (last < 0 || last >= outer_stride / step) return std::nullopt;
    outer_stride = step;
    Affine index = weighted_sum(in_base.coordinates, weights, -sign * first, domain.size());
    restrict_to(place.bounds, {index, length}, domain);
    return index;
  };

  if (!axes.empty() && view.strides[axes.back()] == 0 && view.shape[axes.back()] == 2 &&
      !is_paired(in_base)) {
    place.coordinates[axes.back()].index.strides.back() = 1;
    axes.pop_back();
  }
  for (const int axis : axes) {
    std::optional<Affine> index = along_group(view.strides[axis], view.shape[axis]);
    if (!index) return std::nullopt;
    place.coordinates[axis].index = std::move(*index);
  }
  // The base axes that are left are held at one position.
  if (!along_group(1, 1)) return std::nullopt;
  return place;
}

}  // namespace cisoid::graph
