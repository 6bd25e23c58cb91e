#include "cuda/spectral/stages.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <complex>
#include <map>
#include <numbers>

#include "core/cache.hpp"
#include "cuda/kernels/twiddle_rows.hpp"
#include "platform/wide.hpp"

namespace cisoid::cuda {
namespace {

using platform::Extended;

using Radices = std::vector<Radix>;

constexpr std::int64_t table_cache_bytes = std::int64_t{16} << 20;

struct Exchange {
  int gap = 0;
  int pitch = 0;
  int cycles = 0;  // That shared memory takes, for the block's first threads.
};

// Picks the gaps in shared memory by counting bank conflicts.
class ExchangePlanner {
 public:
  ExchangePlanner(const Gpu& gpu, DType dtype, const Geometry& geometry)
      : geometry_(geometry), banks_(points_in_line(dtype)) {
    const std::int64_t room =
        gpu.shared_bytes_per_block / geometry.rows_per_block / itemsize(dtype);
    most_slots_ = static_cast<int>(std::min<std::int64_t>(room, geometry.length * 9 / 8 + banks_));
  }

  // One for each stage, of which the last is empty.
  std::vector<Exchange> plan(const Radices& radices) {
    std::vector<Exchange> exchanges(radices.size());
    int done = 1;
    for (std::size_t k = 0; k + 1 < radices.size(); done *= radices[k++].points()) {
      const std::array key = {done, radices[k].points(), radices[k + 1].points()};
      if (!known_.contains(key)) known_[key] = best_exchange(key[0], key[1], key[2]);
      exchanges[k] = known_[key];
    }
    return exchanges;
  }

 private:
  // The cycles in which threads touch slot_of(j), each for its first butterfly j.
  [[nodiscard]] int cycles(int pitch, int butterflies, const auto& slot_of) const {
    const int rows = geometry_.rows_per_block;
    const int threads = geometry_.row_threads;
    int total = 0;
    for (int first = 0; first < std::min(128, rows * threads); first += banks_) {
      std::array<int, 16> hits{};
      for (int id = first; id < std::min(first + banks_, rows * threads); ++id) {
        const int j = geometry_.interleaved ? id / rows : id % threads;
        const int slot = geometry_.interleaved ? slot_of(j) * rows + id % rows
                                               : slot_of(j) + id / threads * pitch;
        if (j < butterflies) ++hits[slot % banks_];
      }
      total += std::ranges::max(hits);
    }
    return total;
  }

  [[nodiscard]] Exchange best_exchange(int done, int radix, int next_radix) const {
    const int length = geometry_.length;
    const int run = done * radix;
    const int shifts = geometry_.interleaved || geometry_.rows_per_block == 1 ? 1 : banks_;
    std::optional<Exchange> best;
    for (int gap = 0; gap < banks_; ++gap) {
      const int least = length + length / run * gap;
      for (int pitch = least; pitch < least + shifts && pitch <= most_slots_; ++pitch) {
        const int total =
            cycles(pitch, length / radix,
                   [&](int j) { return j / done * (run + gap) + j % done; }) +
            cycles(pitch, length / next_radix, [&](int j) { return j + j / run * gap; });
        if (!best || total < best->cycles) best = {gap, pitch, total};
      }
    }
    return *best;
  }

  const Geometry& geometry_;
  int banks_;
  int most_slots_;
  std::map<std::array<int, 3>, Exchange> known_;
};

Radices reversed(Radices radices) {
  std::ranges::reverse(radices);
  for (Radix& radix : radices) {
    if (radix.inner > 1) std::swap(radix.outer, radix.inner);
  }
  return radices;
}

// A row's radices may come in any order, and some orders have fewer conflicts.
Radices best_order(const Problem& problem, Radices radices, ExchangePlanner& planner) {
  const auto cycles = [&](const Radices& order) {
    int total = 0;
    for (const Exchange& exchange : planner.plan(order)) total += exchange.cycles;
    return total;
  };
  Radices best = radices;
  int least = std::numeric_limits<int>::max();
  do {
    const int total =
        problem.operands * cycles(radices) + (problem.has_middle ? cycles(reversed(radices)) : 0);
    if (total < least) std::tie(best, least) = std::pair(radices, total);
  } while (problem.width == 1 && std::ranges::prev_permutation(radices).found);
  return best;
}

// The parts of one table, each for a radix and a span.
class TwiddleTable {
 public:
  int start_of(int radix, int span) {
    int start = 0;
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      if (parts_[k] == std::array{radix, span}) return start;
      start += kernels::twiddle_rows(parts_[k][0]) * parts_[k][1];
    }
    parts_.push_back({radix, span});
    entries_ = start + kernels::twiddle_rows(radix) * span;
    return start;
  }

  [[nodiscard]] int entries() const { return entries_; }

  [[nodiscard]] std::shared_ptr<core::Buffer> on_gpu(Memory& memory, DType dtype) const {
    using Table = std::shared_ptr<core::Buffer>;
    static auto* const cache = new core::Cache(table_cache_bytes);
    return *cache->get<Table>(core::Key(memory.gpu().index, dtype, parts_), [&] {
      const std::int64_t bytes = std::int64_t{entries_} * itemsize(dtype);
      const Table table = memory.allocate(bytes);
      if (dtype == complex64) {
        memory.upload(table->data(), factors<float>().data(), bytes);
      } else {
        memory.upload(table->data(), factors<double>().data(), bytes);
      }
      return core::Sized<Table>{std::make_shared<Table>(table), bytes};
    });
  }

 private:
  template <typename Real>
  [[nodiscard]] std::vector<std::complex<Real>> factors() const {
    std::vector<std::complex<Real>> table;
    for (const auto& [radix, span] : parts_) {
      for (int row = 0; row < kernels::twiddle_rows(radix); ++row) {
        for (int k = 0; k < span; ++k) {
          const Extended turns = Extended{1} * kernels::twiddle_power(row) * k / (span * radix);
          table.emplace_back(std::polar(Extended{1}, -2 * std::numbers::pi_v<Extended> * turns));
        }
      }
    }
    return table;
  }

  std::vector<std::array<int, 2>> parts_;
  int entries_ = 0;
};

Stages make_stages(Memory& memory, const Problem& problem, const Geometry& geometry) {
  ExchangePlanner planner(memory.gpu(), problem.dtype, geometry);
  TwiddleTable table;
  // A matrix's transposition takes a gap after each line.
  std::int64_t slots =
      problem.width > 1 && !problem.has_middle ? problem.width * (problem.length | 1) : 0;
  const auto type_of = [&](const Radices& radices, std::int64_t first_length) {
    const std::vector<Exchange> exchanges = planner.plan(radices);
    std::vector<std::string> stages;
    int done = 1;
    for (std::size_t k = 0; k < radices.size(); done *= radices[k++].points()) {
      const auto [outer, inner] = radices[k];
      const int span = done < first_length ? done : done / static_cast<int>(first_length);
      stages.push_back(fmt::format("Stage<{}, {}, {}, {}, {}, {}, {}>", outer, inner, done, span,
                                   span > 1 ? table.start_of(outer, span) : 0, exchanges[k].gap,
                                   exchanges[k].pitch));
      slots = std::max<std::int64_t>(slots, exchanges[k].pitch);
    }
    return fmt::format("Stages<{}>", fmt::join(stages, ", "));
  };

  const Radices order = best_order(problem, geometry.radices, planner);
  Stages stages;
  stages.outward = type_of(order, problem.length);
  // With no middle, the kernel asks only where the way back would start.
  stages.back = type_of(problem.has_middle ? reversed(order) : Radices{order.back()},
                        problem.width > 1 ? problem.width : problem.length);
  stages.shared_bytes = slots * geometry.rows_per_block * itemsize(problem.dtype);
  stages.twiddle_bytes = std::int64_t{table.entries()} * itemsize(problem.dtype);
  if (table.entries() > 0) stages.twiddles = table.on_gpu(memory, problem.dtype);
  return stages;
}

}  // namespace

Stages lay_out_stages(Memory& memory, const Problem& problem, const Geometry& geometry) {
  static auto* const cache = new core::Cache(table_cache_bytes);
  return *cache->get<Stages>(core::Key(memory.gpu().index, problem, geometry), [&] {
    auto stages = std::make_shared<Stages>(make_stages(memory, problem, geometry));
    return core::Sized<Stages>{stages, stages->twiddle_bytes + 1024};
  });
}

}  // namespace cisoid::cuda
