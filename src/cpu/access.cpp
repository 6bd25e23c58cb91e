#include "cpu/access.hpp"

#include <algorithm>
#include <cstring>

namespace cisoid::cpu {
namespace {

using backend::Bound;

struct Interval {
  int64_t begin = 0;
  int64_t end = 0;

  bool operator==(const Interval&) const = default;
};

// The part of an interval where 0 <= first + i * stride < size.
Interval narrowed(Interval interval, int64_t first, int64_t stride, int64_t size) {
  if (stride < 0) {
    first = size - 1 - first;
    stride = -stride;
  }
  if (first >= size || (stride == 0 && first < 0)) return {};
  if (stride == 0) return interval;
  const auto steps = [&](int64_t gap) { return stride == 1 ? gap : ceil_div(gap, stride); };
  if (first < 0) interval.begin = std::max(interval.begin, steps(-first));
  if (size - first <= (interval.end - 1) * stride) interval.end = steps(size - first);
  return interval.begin < interval.end ? interval : Interval{};
}

enum class Cover { none, part, whole };

Cover cover(std::span<const Bound> bounds, const Window& window) {
  Cover result = Cover::whole;
  for (const Bound& bound : bounds) {
    const auto [first, walk] = indices_of(bound.index, window);
    const int64_t down = (walk.rows - 1) * walk.row_stride;
    const int64_t across = (walk.count - 1) * walk.stride;
    const int64_t low = first + std::min<int64_t>(down, 0) + std::min<int64_t>(across, 0);
    const int64_t high = first + std::max<int64_t>(down, 0) + std::max<int64_t>(across, 0);
    if (high < 0 || low >= bound.size) return Cover::none;
    if (low < 0 || high >= bound.size) result = Cover::part;
  }
  return result;
}

// Calls visit(first row, rows, interval) on the rectangles where all the bounds hold.
template <typename Visit>
void for_each_rectangle(std::span<const Bound> bounds, Cover covered, const Window& window,
                        const Visit& visit) {
  const Interval all = {0, window.count};
  if (covered == Cover::whole) visit(0, window.rows, all);
  if (covered != Cover::part) return;

  constexpr int64_t batch = 64;
  for (int64_t top = 0; top < window.rows; top += batch) {
    const int64_t rows = std::min(batch, window.rows - top);
    Interval intervals[batch];
    std::fill_n(intervals, rows, all);
    for (const Bound& bound : bounds) {
      const auto [first, walk] = indices_of(bound.index, window);
      for (int64_t row = 0; row < rows; ++row) {
        intervals[row] = narrowed(intervals[row], first + (top + row) * walk.row_stride,
                                  walk.stride, bound.size);
      }
    }
    for (int64_t row = 0, next = 1; row < rows; row = next++) {
      while (next < rows && intervals[next] == intervals[row]) ++next;
      if (intervals[row].end > 0) visit(top + row, next - row, intervals[row]);
    }
  }
}

// Moves the points whose place or presence depends on the data. The arguments are copies, which a
// compiler knows that the moves do not change.
template <int Bytes, int Width, bool Store>
void move_points(Transfer transfer, AnyParts parts, int64_t point, int64_t element, Walk walk) {
  const auto* const extra = reinterpret_cast<const int64_t*>(transfer.extra);
  for (int64_t row = 0; row < walk.rows; ++row) {
    for (int64_t i = 0; i < walk.count; ++i) {
      const int64_t at = point + row * walk.pitch + i;
      if (transfer.predicate != nullptr && transfer.predicate[at] == std::byte{0}) continue;
      const int64_t index =
          element + row * walk.row_stride + i * walk.stride + (extra != nullptr ? extra[at] : 0);
      for (int part = 0; part < Width; ++part) {
        std::byte* memory = transfer.buffer + (index * Width + part) * Bytes;
        std::byte* cached = (part == 0 ? parts.re : parts.im) + at * Bytes;
        std::memcpy(Store ? memory : cached, Store ? cached : memory, Bytes);
      }
    }
  }
}

template <bool Store>
auto point_mover(DType dtype) {
  if (dtype == complex64) return move_points<4, 2, Store>;
  switch (itemsize(dtype)) {
    case 1: return move_points<1, 1, Store>;
    case 2: return move_points<2, 1, Store>;
    case 4: return move_points<4, 1, Store>;
    case 8: return move_points<8, 1, Store>;
    default: return move_points<8, 2, Store>;
  }
}

bool is_affine(const Transfer& transfer) {
  return transfer.extra == nullptr && transfer.predicate == nullptr;
}

template <bool Store>
void move(const Transfer& transfer, Cover covered, const Window& window, AnyParts parts) {
  const Indices whole = indices_of(transfer.access.index, window);
  const int bytes = part_bytes(transfer.dtype);
  const auto move_rectangle = [&](int64_t row, int64_t rows, Interval interval) {
    Walk walk = whole.walk;
    walk.rows = rows;
    walk.count = interval.end - interval.begin;
    const int64_t point = row * walk.pitch + interval.begin;
    const int64_t element = whole.first + row * walk.row_stride + interval.begin * walk.stride;
    if (is_affine(transfer)) {
      const int64_t offset_bytes = element * bytes * (is_complex(transfer.dtype) ? 2 : 1);
      return transfer.move(parts.after_bytes(point * bytes), transfer.buffer + offset_bytes, walk);
    }
    point_mover<Store>(transfer.dtype)(transfer, parts, point, element, walk);
  };
  for_each_rectangle(transfer.access.bounds, covered, window, move_rectangle);
}

}  // namespace

Indices indices_of(const backend::Affine& index, const Window& window) {
  const Tile& tile = window.tile;
  const auto stride_of = [&](const Sweep& sweep) {
    return sweep.count == 1 ? 0 : index.strides[sweep.axis] * sweep.step;
  };
  const Walk walk = {window.rows, window.count, window.pitch, stride_of(tile.outer),
                     stride_of(tile.inner)};
  int64_t first = index.offset + window.first_row * walk.row_stride + window.first * walk.stride;
  for (std::size_t axis = 0; axis < index.strides.size(); ++axis) {
    first += index.strides[axis] * tile.origin[axis];
  }
  return {first, walk};
}

void load(const Transfer& transfer, const Window& window, AnyParts to) {
  const Cover covered = cover(transfer.access.bounds, window);
  if (covered != Cover::whole || window.count < window.pitch || transfer.predicate != nullptr) {
    const int64_t bytes = window.size() * part_bytes(transfer.dtype);
    std::memset(to.re, 0, bytes);
    if (is_complex(transfer.dtype)) std::memset(to.im, 0, bytes);
  }
  move<false>(transfer, covered, window, to);
}

void store(const Transfer& transfer, const Window& window, AnyParts from) {
  move<true>(transfer, cover(transfer.access.bounds, window), window, from);
}

void mark_inside(std::span<const Bound> bounds, const Window& window, AnyParts to) {
  std::memset(to.re, 0, window.size());
  const auto mark = [&](int64_t top, int64_t rows, Interval interval) {
    for (int64_t row = top; row < top + rows; ++row) {
      std::memset(to.re + row * window.pitch + interval.begin, 1, interval.end - interval.begin);
    }
  };
  for_each_rectangle(bounds, cover(bounds, window), window, mark);
}

std::byte* block_in_memory(const Transfer& transfer, const Window& window) {
  if (is_complex(transfer.dtype) || !is_affine(transfer) || window.size() % max_lanes != 0 ||
      window.count < window.pitch) {
    return nullptr;
  }
  const int bytes = itemsize(transfer.dtype);
  const auto [first, walk] = indices_of(transfer.access.index, window);
  const bool is_in_place = walk.stride == 1 && (walk.rows == 1 || walk.row_stride == walk.pitch) &&
                           transfer.access.alignment >= bytes &&
                           cover(transfer.access.bounds, window) == Cover::whole;
  return is_in_place ? transfer.buffer + first * bytes : nullptr;
}

}  // namespace cisoid::cpu
