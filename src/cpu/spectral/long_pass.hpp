// What the routes for long rows share: a row's memory, and who works on it.
#pragma once

#include <fmt/format.h>

#include "cpu/fft/split_fft.hpp"
#include "cpu/spectral/pass.hpp"

namespace cisoid::cpu {

// Runs the tasks of one row: on the whole team, or on one worker.
template <typename T>
struct Loop {
  Team<Worker<T>>* team;
  Worker<T>* alone;

  template <typename Body>
  void operator()(int64_t count, const Body& body) const {
    if (team != nullptr) return team->for_each(count, body);
    for (int64_t task = 0; task < count; ++task) {
      core::stop_if_asked();
      body(*alone, task);
    }
  }
};

template <typename T>
class LongPass : public SpectralPass<T> {
 public:
  LongPass(const backend::Spectral& spectral, const Split& split, int64_t row_numbers)
      : SpectralPass<T>(spectral, split.is_row ? no_axis : std::ssize(spectral.store.shape) - 2),
        split_(split),
        grid_(this->shape_, 0, this->last_ + 1 - spectral.axes),
        row_bytes_(row_numbers < INT64_MAX / int64_t{sizeof(T)} ? row_numbers * sizeof(T)
                                                                : INT64_MAX) {}

 protected:
  [[nodiscard]] std::shared_ptr<const SplitFft<T>> split_fft() const {
    return cached_fft<SplitFft<T>>(
        core::Key(split_.height, split_.width, split_.is_real, split_.is_row), split_);
  }

  // Memory for a row, or none if each thread is to have its own. Threads take whole rows if there
  // are enough of them, unless their memory would add up to an array.
  [[nodiscard]] Block shared_row_memory() const {
    if (is_large()) return counted_block(row_bytes_);
    const int64_t rows = grid_.cells() / this->steps_;
    const int threads = get_num_threads();
    constexpr int64_t fewest_bytes_to_share = 128 << 10;
    const bool is_even = rows % threads == 0 || rows >= 4 * threads;
    return is_even || row_bytes_ < fewest_bytes_to_share ? Block() : Block(row_bytes_);
  }

  // Calls run_row(row, memory, loop).
  template <typename RunRow>
  void for_each_row(Team<Worker<T>>& team, const Block& shared, const RunRow& run_row) const {
    if (shared.bytes() > 0) {
      for (int64_t row = 0; row < grid_.cells(); ++row) {
        run_row(row, shared.data<T>(), Loop<T>{&team, nullptr});
      }
      return;
    }
    this->for_each_cell(team, grid_, [&](Worker<T>& worker, int64_t row) {
      if (worker.row_memory.bytes() == 0) worker.row_memory = Block(row_bytes_);
      run_row(row, worker.row_memory.template data<T>(), Loop<T>{nullptr, &worker});
    });
  }

  [[nodiscard]] backend::Description description(std::string_view method) const {
    return {fmt::format("{}, {} {} x {}", vector_set(), method, split_.height, split_.width), 1,
            is_large() ? row_bytes_ : 0};
  }

  Split split_;
  Grid grid_;

 private:
  // Too large to stay in a core's share of the cache.
  [[nodiscard]] bool is_large() const { return row_bytes_ > 4 << 20; }

  int64_t row_bytes_;
};

}  // namespace cisoid::cpu
