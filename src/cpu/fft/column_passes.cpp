#include "cpu/fft/column_passes.hpp"

#include <functional>
#include <numeric>

namespace cisoid::cpu {
namespace {

using math::Complex;

// Their product is n, less its prime factors above largest_radix. The last pass has no twiddles, so
// it takes the largest.
std::vector<int> radices(int64_t n) {
  const auto take = [&](int factor) {
    int count = 0;
    for (; n % factor == 0; n /= factor) ++count;
    return count;
  };
  int twos = take(2);
  int threes = take(3);
  int fives = take(5);
  std::vector<int> result;
  // Twos that would need a pass of their own join odd factors, if there are enough of those.
  if (twos % 3 <= fives + threes % 2) {
    for (; twos % 3 > 0; --twos) {
      result.push_back(threes % 2 == 1 ? 6 : 10);
      --(threes % 2 == 1 ? threes : fives);
    }
  }
  result.insert(result.end(), threes / 2, 9);
  result.insert(result.end(), threes % 2, 3);
  result.insert(result.end(), fives, 5);
  for (int prime = 7; prime <= std::min<int64_t>(n, largest_radix); prime += 2) {
    result.insert(result.end(), take(prime), prime);
  }
  // Sixteen points spill from the registers, which pays only in a last pass that saves another.
  const bool ends_in_16 = twos % 3 == 1 && twos > 1 && (twos > 4 || !result.empty());
  if (ends_in_16) twos -= 4;
  for (; twos % 3 != 0 && twos > 1; twos -= 2) result.push_back(4);
  result.insert(result.end(), twos / 3, 8);
  result.insert(result.end(), twos % 3, 2);
  std::ranges::sort(result);
  if (ends_in_16) result.push_back(16);
  return result;
}

}  // namespace

bool is_smooth(int64_t n) {
  const std::vector<int> all = radices(n);
  return std::accumulate(all.begin(), all.end(), int64_t{1}, std::multiplies()) == n;
}

double passes_cost(int64_t n) {
  double cost = 0;
  for (const int radix : radices(n)) {
    cost +=
        radix > 10 && radix != 16 ? 1 + radix / 9.0 : 0.6 + radix / (radix % 2 == 0 ? 20.0 : 15.0);
  }
  return cost;
}

template <typename T>
ColumnPasses<T>::ColumnPasses(int64_t n) : n_(n) {
  std::vector<int> all = radices(n);
  // The first pass only reads the caller's points, and the last only writes them.
  if (all.empty()) all.push_back(1);
  if (all.size() == 1) all.insert(all.begin(), 1);

  // A pass over `rest` points has rest - rest / radix twiddles, and these telescope.
  table_ = counted_block((n + std::accumulate(all.begin(), all.end(), 0)) * sizeof(Complex<T>));
  order_ = counted_block(n / all.back() * sizeof(std::int32_t));
  auto* next = table_.data<Complex<T>>();
  auto* const order = order_.data<std::int32_t>();
  order[0] = 0;
  const Roots root(n);
  int64_t blocks = 1;
  for (const int radix : all) {
    const int64_t groups = n / blocks / radix;
    const int odd = odd_part(radix);
    steps_.push_back({{radix, blocks, groups, next, next + odd, order}, kernels_->passes(radix)});
    for (int k = 0; k < odd; ++k) *next++ = rounded<T>(root_of_unity(k, odd));
    if (steps_.size() == all.size()) break;
    for (int64_t group = 0; group < groups; ++group) {
      for (int k = 1; k < radix; ++k) *next++ = rounded<T>(root(group * k * blocks));
    }
    for (int k = radix; k-- > 0;) {
      for (int64_t row = 0; row < blocks; ++row) order[k * blocks + row] = order[row] * radix + k;
    }
    blocks *= radix;
  }
}

// A block too large for the first-level cache is finished before the next is begun.
template <typename T>
void ColumnPasses<T>::run_blocks(std::size_t step, int64_t count, Work<T> blocks) const {
  constexpr int64_t cache_numbers = (16 << 10) / sizeof(T);
  for (; step + 1 < steps_.size(); ++step) {
    Pass<T> pass = steps_[step].pass;
    const int64_t numbers = scratch_numbers(pass.radix * pass.groups);
    if (count > 1 && step + 2 < steps_.size() && count * numbers > cache_numbers) {
      for (int64_t block = 0; block < count; ++block) run_blocks(step, 1, blocks + block * numbers);
      return;
    }
    pass.blocks = count;
    steps_[step].kernels.middle(pass, blocks.numbers, to_fetch(blocks, pass));
    count *= pass.radix;
  }
}

template class ColumnPasses<float>;
template class ColumnPasses<double>;

}  // namespace cisoid::cpu
