#include "cpu/access.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace cisoid::cpu {
namespace {

using backend::Bound;

// For the calls that each block makes.
[[gnu::always_inline]] inline Indices indices_in(const backend::Affine& index,
                                                 const Window& window) {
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

inline Cover cover(std::span<const Bound> bounds, const Window& window) {
  Cover result = Cover::whole;
  for (const Bound& bound : bounds) {
    const auto [first, walk] = indices_in(bound.index, window);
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

// Moves one row of points whose place or presence depends on the data. An absent point moves to or
// from a zero, since a branch would often be mispredicted.
template <int Bytes, int Parts, bool Store, bool HasExtra>
void move_points(const Transfer& transfer, AnyParts parts, int64_t point, int64_t element,
                 Walk walk) {
  const auto* const extra = reinterpret_cast<const int64_t*>(transfer.extra);
  const std::byte* const predicate = transfer.predicate;
  const auto buffer = reinterpret_cast<std::uintptr_t>(transfer.buffer);
  std::byte nowhere[Bytes * Parts] = {};
  const auto move_one = [&](int64_t at, std::uintptr_t address) {
    for (int part = 0; part < Parts; ++part) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): an absent point's address is no valid pointer.
      auto* const memory = reinterpret_cast<std::byte*>(address + part * Bytes);
      std::byte* const cached = (part == 0 ? parts.re : parts.im) + at * Bytes;
      std::memcpy(Store ? memory : cached, Store ? cached : memory, Bytes);
    }
  };
  const auto address_of = [&](int64_t at, std::uintptr_t index) {
    return buffer + (index + (HasExtra ? extra[at] : 0)) * (Bytes * Parts);
  };
  const int64_t end = point + walk.count;
  if (predicate == nullptr || std::memchr(predicate + point, 0, walk.count) == nullptr) {
#pragma GCC unroll 4
    for (int64_t at = point; at < end; ++at, element += walk.stride)
      move_one(at, address_of(at, element));
    return;
  }
  const auto absent = reinterpret_cast<std::uintptr_t>(nowhere);
  for (int64_t at = point; at < end; ++at, element += walk.stride) {
    const std::uintptr_t is_present = predicate[at] != std::byte{0};
    move_one(at, absent + is_present * (address_of(at, element) - absent));
  }
}

template <bool Store, bool HasExtra>
auto point_mover(Element element) {
  if (element.parts == 2) {
    return element.part_bytes == 4 ? move_points<4, 2, Store, HasExtra>
                                   : move_points<8, 2, Store, HasExtra>;
  }
  switch (element.part_bytes) {
    case 1: return move_points<1, 1, Store, HasExtra>;
    case 2: return move_points<2, 1, Store, HasExtra>;
    case 4: return move_points<4, 1, Store, HasExtra>;
    case 8: return move_points<8, 1, Store, HasExtra>;
    default: return move_points<16, 1, Store, HasExtra>;
  }
}

bool is_affine(const Transfer& transfer) {
  return transfer.extra == nullptr && transfer.predicate == nullptr;
}

bool has_absent_columns(const Transfer& transfer) {
  return !std::ranges::all_of(transfer.columns, &Columns::is_present);
}

Indices with_extra(Indices indices, const Columns& columns) {
  indices.first += columns.extra.first - columns.begin * columns.extra.stride;
  indices.walk.row_stride += columns.extra.row_stride;
  indices.walk.stride += columns.extra.stride;
  return indices;
}

// If one strided move covers the whole window.
[[gnu::always_inline]] inline std::optional<Indices> strided_indices(const Transfer& transfer,
                                                                     Cover covered,
                                                                     const Window& window) {
  if (covered != Cover::whole || !is_affine(transfer)) return std::nullopt;
  if (transfer.columns.empty()) return indices_in(transfer.access.index, window);
  if (transfer.columns.size() > 1 || has_absent_columns(transfer)) return std::nullopt;
  return with_extra(indices_of(transfer.access.index, window), transfer.columns[0]);
}

bool lies_as_in_register(const Transfer& transfer, const Walk& walk) {
  return transfer.element.parts == 1 && walk.stride == 1 && walk.count == walk.pitch &&
         (walk.rows == 1 || walk.row_stride == walk.pitch) &&
         walk.rows * walk.count % max_lanes == 0 &&
         transfer.access.alignment >= transfer.element.part_bytes;
}

template <bool Store>
void move(const Transfer& transfer, Cover covered, const Window& window, AnyParts parts) {
  const auto move_rectangle = [&](const Indices& indices, int64_t row, int64_t rows,
                                  Interval interval) {
    Walk walk = indices.walk;
    walk.rows = rows;
    walk.count = interval.end - interval.begin;
    const int64_t point = row * walk.pitch + interval.begin;
    const int64_t element = indices.first + row * walk.row_stride + interval.begin * walk.stride;
    if (is_affine(transfer)) {
      return transfer.move(parts.after_bytes(point * transfer.element.part_bytes),
                           transfer.buffer + element * transfer.element.bytes(), walk);
    }
    const auto mover = transfer.extra != nullptr ? point_mover<Store, true>(transfer.element)
                                                 : point_mover<Store, false>(transfer.element);
    walk = walk.joined();
    for (int64_t k = 0; k < walk.rows; ++k) {
      mover(transfer, parts, point + k * walk.pitch, element + k * walk.row_stride, walk);
    }
  };
  const Indices whole = indices_of(transfer.access.index, window);
  for_each_rectangle(transfer.access.bounds, covered, window,
                     [&](int64_t row, int64_t rows, Interval interval) {
                       if (transfer.columns.empty()) move_rectangle(whole, row, rows, interval);
                       for (const Columns& columns : transfer.columns) {
                         const Interval common = {std::max(interval.begin, columns.begin),
                                                  std::min(interval.end, columns.end)};
                         if (columns.is_present && common.begin < common.end) {
                           move_rectangle(with_extra(whole, columns), row, rows, common);
                         }
                       }
                     });
}

}  // namespace

Indices indices_of(const backend::Affine& index, const Window& window) {
  return indices_in(index, window);
}

AnyParts load(const Transfer& transfer, const Window& window, AnyParts to, bool may_stay) {
  const Cover covered = cover(transfer.access.bounds, window);
  if (const auto indices = strided_indices(transfer, covered, window);
      indices && window.count == window.pitch) {
    std::byte* const memory = transfer.buffer + indices->first * transfer.element.bytes();
    if (may_stay && lies_as_in_register(transfer, indices->walk)) return {memory, nullptr};
    transfer.move(to, memory, indices->walk);
    return to;
  }
  if (covered != Cover::whole || window.count < window.pitch || has_absent_columns(transfer)) {
    const int64_t bytes = window.size() * transfer.element.part_bytes;
    std::memset(to.re, 0, bytes);
    if (transfer.element.parts == 2) std::memset(to.im, 0, bytes);
  }
  move<false>(transfer, covered, window, to);
  return to;
}

void store(const Transfer& transfer, const Window& window, AnyParts from) {
  const Cover covered = cover(transfer.access.bounds, window);
  if (const auto indices = strided_indices(transfer, covered, window)) {
    return transfer.move(from, transfer.buffer + indices->first * transfer.element.bytes(),
                         indices->walk);
  }
  move<true>(transfer, covered, window, from);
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
  if (transfer.element.parts == 2) return nullptr;
  const auto indices = strided_indices(transfer, cover(transfer.access.bounds, window), window);
  return indices && lies_as_in_register(transfer, indices->walk)
             ? transfer.buffer + indices->first * transfer.element.bytes()
             : nullptr;
}

bool try_copy(const Transfer& from, const Transfer& to, const Window& window) {
  const auto [first, walk] = indices_of(to.access.index, window);
  const int bytes = to.element.bytes();
  if (walk.stride != 1 || to.access.alignment < std::min(bytes, 8) ||
      cover(to.access.bounds, window) != Cover::whole) {
    return false;
  }
  std::byte* const destination = to.buffer + first * bytes;
  const Cover covered = cover(from.access.bounds, window);
  if (covered != Cover::whole || has_absent_columns(from)) {
    if (from.buffer == to.buffer) return false;
    for (int64_t row = 0; row < walk.rows; ++row) {
      std::memset(destination + row * walk.row_stride * bytes, 0, walk.count * bytes);
    }
  }
  Window placed = window;
  placed.pitch = walk.rows == 1 ? walk.count : walk.row_stride;
  move<false>(from, covered, placed, {destination, nullptr});
  return true;
}

}  // namespace cisoid::cpu
