// Segments that hold no wanted rank are left as they are, so selection takes linear time.
#include "cpu/order/quicksort.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "core/parallel.hpp"

namespace cisoid::cpu {
namespace {

// Shorter segments take too little time to be shared out or interrupted.
constexpr int64_t long_segment = 1 << 14;

template <typename Key>
class Quicksort {
 public:
  Quicksort(const SortKernels<Key>& kernels, const KeyRows<Key>& rows,
            std::span<const int64_t> ranks)
      : kernels_(kernels),
        rows_(rows),
        ranks_(ranks),
        longest_leaf_(kernels.longest_leaf / (ranks.empty() ? 1 : 2)) {}

  void run(int threads) const {
    if (threads == 1) {
      for (int64_t row = 0; row < rows_.rows; ++row) finish(whole(row));
      return;
    }
    std::vector<Segment> segments(rows_.rows);
    for (int64_t row = 0; row < rows_.rows; ++row) segments[row] = whole(row);
    const int64_t share = std::max(long_segment, rows_.rows * rows_.n / (4 * int64_t{threads}));
    while (!segments.empty()) {
      std::vector<Segment> halves(2 * segments.size());
      const auto work = [&](int /*thread*/, int64_t first, int64_t last) {
        for (int64_t k = first; k < last; ++k) {
          if (segments[k].size() <= share) {
            finish(segments[k]);
          } else {
            std::tie(halves[2 * k], halves[2 * k + 1]) = divide(segments[k]);
          }
        }
      };
      core::parallel_ranges(threads, std::ssize(segments), work);
      std::erase_if(halves, [](const Segment& half) { return half.size() == 0; });
      segments = std::move(halves);
    }
  }

 private:
  struct Segment {
    int64_t row_start = 0;
    int64_t first = 0;  // Within the row.
    int64_t last = 0;
    int partitions_left = 0;

    [[nodiscard]] int64_t size() const { return last - first; }
  };

  [[nodiscard]] Segment whole(int64_t row) const {
    const auto levels = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(rows_.n)));
    return {row * rows_.n, 0, rows_.n, 2 * levels};
  }

  [[nodiscard]] bool is_wanted(const Segment& segment) const {
    const auto next = std::ranges::lower_bound(ranks_, segment.first);
    return ranks_.empty() || (next != ranks_.end() && *next < segment.last);
  }

  void finish(Segment segment) const {
    while (segment.size() != 0) {
      const auto [left, right] = divide(segment);
      finish(left);
      segment = right;
    }
  }

  // Takes one step, and returns the segments that are left to do. Either may be empty.
  [[nodiscard]] std::pair<Segment, Segment> divide(const Segment& segment) const {
    if (!is_wanted(segment)) return {};
    const int64_t n = segment.size();
    Key* const keys = rows_.keys + segment.row_start + segment.first;
    if (n <= longest_leaf_) {
      kernels_.sort_leaf(keys, n);
      return {};
    }
    if (n >= long_segment) core::stop_if_asked();
    if (segment.partitions_left == 0) {  // The data defeat the choice of pivots.
      std::sort(keys, keys + n);
      return {};
    }

    const Key pivot = kernels_.choose_pivot(keys, n);
    Segment left = segment;
    --left.partitions_left;
    Segment right = left;
    left.last = right.first = segment.first + kernels_.partition(keys, n, pivot);
    if (left.size() == 0) {
      // The pivot is the least key, so its copies are in place once they come first.
      right.first +=
          pivot == std::numeric_limits<Key>::max() ? n : kernels_.partition(keys, n, pivot + 1);
    }
    return {left, right};
  }

  const SortKernels<Key>& kernels_;
  KeyRows<Key> rows_;
  std::span<const int64_t> ranks_;
  int64_t longest_leaf_;
};

// Sorts items that hold some bits of a key above its position. Where those bits are equal and the
// key has more, the items are sorted again by the next ones.
template <typename Key>
struct Argsort {
  static constexpr int key_bits = 8 * sizeof(Key);
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

  const SortKernels<int64_t>& kernels;
  int position_bits;
  int threads;

  // The items come and go as positions. `known_bits` of their keys are equal.
  void sort(const Key* keys, int64_t* items, int64_t n, int known_bits) const {
    const int64_t position_mask = (int64_t{1} << position_bits) - 1;
    for (int64_t i = 0; i < n; ++i) {
      const auto key = (static_cast<std::uint64_t>(keys[items[i]]) << (64 - key_bits)) ^ sign_bit;
      items[i] |= static_cast<int64_t>((key << known_bits) ^ sign_bit) & ~position_mask;
    }
    quicksort(kernels, {items, 1, n}, {}, n > long_segment ? threads : 1);
    known_bits += 64 - position_bits;
    if (known_bits >= key_bits) {
      for (int64_t i = 0; i < n; ++i) items[i] &= position_mask;
      return;
    }
    for (int64_t first = 0, last = 0; first < n; first = last) {
      const int64_t bits = items[first] >> position_bits;
      for (; last < n && items[last] >> position_bits == bits; ++last) items[last] &= position_mask;
      if (last - first > 1) sort(keys, items + first, last - first, known_bits);
    }
  }
};

}  // namespace

template <typename Key>
void quicksort(const SortKernels<Key>& kernels, const KeyRows<Key>& rows,
               std::span<const int64_t> ranks, int threads) {
  Quicksort<Key>(kernels, rows, ranks).run(threads);
}

template <typename Key>
void argsort(const SortKernels<int64_t>& kernels, const Key* keys,
             const KeyRows<int64_t>& positions, int threads) {
  const auto [items, rows, n] = positions;
  const Argsort<Key> method{
      kernels, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n))), threads};
  for (int64_t start = 0; start < rows * n; start += n) {
    for (int64_t i = 0; i < n; ++i) items[start + i] = i;
    method.sort(keys + start, items + start, n, 0);
  }
}

template void quicksort(const SortKernels<std::int32_t>&, const KeyRows<std::int32_t>&,
                        std::span<const int64_t>, int);
template void quicksort(const SortKernels<int64_t>&, const KeyRows<int64_t>&,
                        std::span<const int64_t>, int);
template void argsort(const SortKernels<int64_t>&, const std::int32_t*, const KeyRows<int64_t>&,
                      int);
template void argsort(const SortKernels<int64_t>&, const int64_t*, const KeyRows<int64_t>&, int);

}  // namespace cisoid::cpu
