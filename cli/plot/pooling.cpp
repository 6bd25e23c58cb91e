#include "plot/pooling.hpp"

#include <algorithm>
#include <limits>

#include "cisoid/cisoid.hpp"

namespace cisoid::cli {
namespace {

constexpr double nothing = -std::numeric_limits<double>::infinity();

// An axis as two, of which the first has this length.
Array in_groups(const Array& x, int axis, std::int64_t groups) {
  Shape shape = x.shape();
  shape[axis] /= groups;
  shape.insert(shape.begin() + axis, groups);
  return reshape(x, shape);
}

}  // namespace

Array resized(const Array& x, int axis, std::int64_t length, Pool pool) {
  // Each result takes equally many picks, which lie close enough to miss no value.
  const std::int64_t values = x.shape()[axis];
  const std::int64_t picks = (values + length - 1) / length * length;
  const auto formula = fuse([&](const Array& source) {
    const Array k = arange(picks, {int64, source.device()});
    const Array indices = astype((astype(k, float64) + 0.5) * values / picks, int64);
    const Array groups = in_groups(take(source, indices, {axis, TakeMode::clip}), axis, length);
    if (pool == Pool::mean) return mean(groups, {.axis = axis + 1});
    return pool == Pool::most ? max(groups, {axis + 1}) : min(groups, {axis + 1});
  });
  return formula(x);
}

Array most_between(const Array& x, const Array& edges) {
  const Array low = edges(Slice{0, -1}, newaxis);
  const Array high = edges(Slice{1}, newaxis);
  const Array nearest = floor((low + high) / 2 + 0.5);
  const Array first = minimum(ceil(low), nearest);
  const Array last = maximum(ceil(high) - 1, nearest);
  // Each result takes as many picks as the widest, and repeats its last.
  const auto picks = max(last - first).item<std::int64_t>() + 1;
  const Array indices = astype(minimum(first + arange(picks, {float64, x.device()}), last), int64);
  const auto formula = fuse([](const Array& source, const Array& places) {
    return max(take(source, places, {source.ndim() - 1, TakeMode::clip}), {-1});
  });
  return formula(x, indices);
}

Array finite_or(const Array& x, double filler) {
  return fuse([filler](const Array& values) { return where(isfinite(values), values, filler); })(x);
}

void Maxima::add(const Array& block) {
  const std::int64_t length = block.shape()[0];
  if (!rows_) {
    Shape shape = block.shape();
    shape[0] = capacity;
    rows_ = full(shape, nothing, {block.dtype(), block.device()});
  }
  for (; count_ + length > capacity * stretch_; stretch_ *= 2) {
    (*rows_)[Slice{0, capacity / 2}].assign(max(in_groups(*rows_, 0, capacity / 2), {1}));
    (*rows_)[Slice{capacity / 2}].assign(nothing);
  }
  // In turn: the rest of an open stretch, whole ones, and the start of another.
  for (std::int64_t done = 0; done < length;) {
    const std::int64_t each = std::min(stretch_ - count_ % stretch_, length - done);
    const std::int64_t groups = each == stretch_ ? (length - done) / stretch_ : 1;
    const auto merge = fuse([groups](const Array& old, const Array& x) {
      return maximum(old, max(in_groups(finite_or(x, nothing), 0, groups), {1}));
    });
    Array rows = (*rows_)[Slice{count_ / stretch_, count_ / stretch_ + groups}];
    rows.assign(merge(rows, block[Slice{done, done + groups * each}]));
    done += groups * each;
    count_ += groups * each;
  }
}

Array Maxima::values() const { return (*rows_)[Slice{0, (count_ + stretch_ - 1) / stretch_}]; }

Grid Maxima::centres(const Grid& stream) const {
  const auto stretch = static_cast<double>(stretch_);
  return {stream.at((stretch - 1) / 2), stream.step * stretch, stream.unit};
}

}  // namespace cisoid::cli
