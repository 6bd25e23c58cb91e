#include "cpu/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "cpu/kernels/flags.hpp"
#include "cpu/parallel.hpp"
#include "cpu/parts.hpp"

namespace cisoid::cpu {
namespace {

// Calls body(number, first, count) on each piece of `size` points.
template <typename Body>
void for_each_piece(int64_t size, int64_t piece, double work_per_point, const Body& body) {
  core::parallel_ranges(threads_for(work_per_point * static_cast<double>(size)),
                        ceil_div(size, piece), [&](int /*thread*/, int64_t first, int64_t last) {
                          for (int64_t k = first; k < last; ++k) {
                            if (k != 0) core::stop_if_asked();
                            body(k, k * piece, std::min(piece, size - k * piece));
                          }
                        });
}

// The last knot but the final one that is not after x, or else the first.
int64_t bisect(std::span<const double> knots, double x) {
  int64_t found = 0;
  for (int64_t n = std::ssize(knots) - 1; n > 1; n -= n / 2)
    found += knots[found + n / 2] <= x ? n / 2 : 0;
  return found;
}

// Where one end is infinite, the other may still give a value.
double on_line(double x, double x0, double x1, double y0, double y1, double slope) {
  const double from_start = slope * (x - x0) + y0;
  if (x == x0) return y0;
  if (!std::isnan(from_start)) return from_start;
  return y0 == y1 ? y0 : slope * (x - x1) + y1;
}

std::complex<double> on_line(double x, double x0, double x1, std::complex<double> y0,
                             std::complex<double> y1, std::complex<double> slope) {
  return {on_line(x, x0, x1, y0.real(), y1.real(), slope.real()),
          on_line(x, x0, x1, y0.imag(), y1.imag(), slope.imag())};
}

// Points often ascend, so each tries its neighbour's segment and the next before it searches.
template <typename Height>
void interpolate_in_turn(const Polyline<Height>& line, std::span<const double> points, Height* y) {
  const auto [knots, heights, left, right] = line;
  int64_t k = -1;
  double x0 = 0;
  double x1 = 0;
  Height slope{};
  for (const double x : points) {
    if (!(x0 <= x && x < x1)) {
      if (!(knots.front() <= x && x < knots.back())) {
        const bool is_last = x == knots.back() || knots.size() == 1;
        *y++ = x < knots.front()  ? left
               : x > knots.back() ? right
               : is_last          ? heights[knots.size() - 1]
                                  : Height(x);
        continue;
      }
      const bool is_next = k + 2 < std::ssize(knots) && knots[k + 1] <= x && x < knots[k + 2];
      k = is_next ? k + 1 : bisect(knots, x);
      x0 = knots[k];
      x1 = knots[k + 1];
      slope = (heights[k + 1] - heights[k]) / (x1 - x0);
    }
    *y++ = on_line(x, x0, x1, heights[k], heights[k + 1], slope);
  }
}

template <typename Height>
void interpolate_in_pieces(const Polyline<Height>& line, std::span<const double> x, Height* y) {
  for_each_piece(std::ssize(x), 4096, 12, [&](int64_t /*number*/, int64_t first, int64_t count) {
    interpolate_in_turn(line, x.subspan(first, count), y + first);
  });
}

}  // namespace

void list_nonzero(std::span<const std::uint8_t> flags,
                  const std::function<int64_t*(int64_t)>& allocate) {
  constexpr int64_t piece = 1 << 15;
  const int64_t size = std::ssize(flags);
  std::vector<int64_t> before(ceil_div(size, piece) + 1);
  for_each_piece(size, piece, 0.25, [&](int64_t number, int64_t first, int64_t count) {
    before[number + 1] = count_flags(flags.subspan(first, count));
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  int64_t* const positions = allocate(before.back());
  if (before.back() == 0) return;
  const double share = static_cast<double>(before.back()) / static_cast<double>(size);
  for_each_piece(size, piece, 0.5 + 4 * share, [&](int64_t number, int64_t first, int64_t count) {
    list_flags(flags.subspan(first, count), first,
               {positions + before[number], positions + before[number + 1]});
  });
}

void interpolate(const Polyline<double>& line, std::span<const double> x, double* y) {
  interpolate_in_pieces(line, x, y);
}

void interpolate(const Polyline<std::complex<double>>& line, std::span<const double> x,
                 std::complex<double>* y) {
  interpolate_in_pieces(line, x, y);
}

}  // namespace cisoid::cpu
