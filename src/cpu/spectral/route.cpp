// Picks a route from shapes and layouts alone, so that the number of threads changes no bit. The
// limits are where the routes' times crossed on a Zen 3 with AVX2.
#include <cmath>

#include "cpu/fft/dense_fft.hpp"
#include "cpu/fft/row_passes.hpp"
#include "cpu/primitives.hpp"
#include "cpu/spectral/pass.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

using backend::Spectral;

// A longer row is split, which takes about twice the work, but lets threads share it. Among
// many rows they need not.
template <typename T>
bool fits_cache(int64_t n, Line line, int64_t rows) {
  const int64_t most_points = (rows < 8 ? 1 << 20 : 2 << 20) / (2 * sizeof(T));
  const int64_t points = RowFft<T>::points_for(n, line);
  return points <= most_points && RowPasses<T>::length_for(points) <= most_points;
}

// Many rows up to this long go across the lanes, which spares each the cost of its own programs.
constexpr int64_t longest_across = 256;
// So do those of up to so many points that would leave lanes unused along a row.
constexpr int64_t most_uneven_points_across = 1024;
constexpr double most_passes_across = 13;  // A large prime is then quicker by Bluestein's method.
constexpr int64_t longest_strided_across = 16384;

bool fills_lanes_along(int64_t points, int64_t lanes) {
  return 8 * round_up(points, lanes * lanes) <= 9 * points && points % lanes == 0;
}

// A split leaves Bluestein's method to one short factor, and halves the work of an odd real row.
template <typename T>
bool suits_split(const Split& split, int64_t points) {
  const int64_t length = RowPasses<T>::length_for(points);
  if (length == points &&
      !(split.is_real && points % 2 == 1 && points == split.height * split.width))
    return false;
  const double along =
      (length == points ? 1 : 2) * (passes_cost(length) + 2.5) * static_cast<double>(length);
  return split_cost(split, fft_kernels<T>().lanes) + 2 * static_cast<double>(points) < along;
}

template <typename T>
bool stays_in_registers(int64_t n, Line line) {
  return line == Line::complex && fft_kernels<T>().short_kernel(n).transform != nullptr;
}

template <typename T>
bool suits_dense(const Spectral& spectral, int64_t n, bool has_many_rows) {
  const Line line = line_of(spectral);
  const bool is_real = spectral.is_real;
  if (n <= 8 || n > 128 || line == Line::mirrored || (is_real && spectral.inverse) ||
      stays_in_registers<T>(n, line))
    return false;
  const int64_t products = DenseFft<T>::products(n, is_real);
  const int64_t points = RowFft<T>::points_for(n, line);
  // Its rivals: passes across the rows, passes along one, and Bluestein's method.
  if (has_many_rows && is_smooth(n) && !(is_real && points == n)) return products <= 3 * n;
  return products <= (RowPasses<T>::length_for(points) == points ? 300 : 1200);
}

template <typename T>
Route route_for_matrices(const Spectral& spectral) {
  const backend::Program& load = spectral.loads[0];
  const int last = static_cast<int>(load.shape.size()) - 1;
  const int64_t n = backend::transform_length(spectral);
  const int64_t m = load.shape[last - 1];
  // Columns should lie side by side in memory, but a real transform must go first. With no way
  // back, one end is transposed, and that is best the load.
  const bool is_real = line_of(spectral) != Line::complex;
  if (is_real || (spectral.middle ? backend::is_denser(load, last - 1, last)
                                  : !backend::is_denser(spectral.store, last - 1, last))) {
    return by_split<T>(spectral, {n, m, is_real, false}, last);
  }
  return by_split<T>(spectral, {m, n, false, false}, last - 1);
}

template <typename T>
Route route_for_rows(const Spectral& spectral) {
  const backend::Program& load = spectral.loads[0];
  const int last = static_cast<int>(load.shape.size()) - 1;
  const int64_t n = backend::transform_length(spectral);
  const Line line = line_of(spectral);
  const int64_t lanes = fft_kernels<T>().lanes;
  const int first_axis = spectral.overlap ? last - 1 : backend::sums_rows(spectral) ? 1 : 0;
  const int axis = choose_axis(load, first_axis, last, lanes);
  const int64_t rows = load.shape[axis];
  const int64_t points = RowFft<T>::points_for(n, line);
  const bool has_many_rows = 2 * rows > lanes;
  const bool is_too_short = points < 2 * lanes;
  const bool is_cached = fits_cache<T>(n, line, core::element_count(load.shape) / load.shape[last]);

  const bool is_dense = suits_dense<T>(spectral, n, has_many_rows);
  const bool is_uneven = is_smooth(points) && passes_cost(points) < most_passes_across &&
                         !fills_lanes_along(points, lanes) && !stays_in_registers<T>(n, line);
  const bool prefers_across =
      is_too_short ||
      (is_uneven &&
       (n <= longest_across ? has_many_rows
                            : rows >= 2 * lanes && points <= most_uneven_points_across));
  constexpr int64_t shortest_split = 2048;
  const std::optional<Split> split =
      is_cached && (spectral.overlap || is_joined(spectral) || n < shortest_split ||
                    (is_smooth(n) && n % 2 == 0))
          ? std::nullopt
          : choose_split(n, line != Line::complex, lanes);
  const bool prefers_split = split && (!is_cached || suits_split<T>(*split, points));
  if (is_dense || (is_cached && !prefers_across && !prefers_split &&
                   (is_smooth(points) || n > longest_across || !has_many_rows))) {
    if (Route route = contiguous_rows<T>(spectral, is_dense)) return route;
  }

  const bool is_strided =
      backend::is_denser(load, axis, last) || backend::is_denser(spectral.store, axis, last);
  if (prefers_across ||
      (has_many_rows && n <= (is_strided ? longest_strided_across : longest_across))) {
    return across_rows<T>(spectral, axis);
  }
  if (split && prefers_split) return by_split<T>(spectral, *split, last);
  return is_cached ? along_rows<T>(spectral) : by_chirp<T>(spectral);
}

template <typename T>
Route route_for(const Spectral& spectral) {
  return spectral.axes == 2 ? route_for_matrices<T>(spectral) : route_for_rows<T>(spectral);
}

template <typename T>
bool has_real_route(int64_t n) {
  return fits_cache<T>(n, Line::real, 1) || choose_split(n, true, fft_kernels<T>().lanes);
}

}  // namespace

std::unique_ptr<backend::Executable> prepare(const Spectral& spectral) {
  return spectral.dtype == complex64 ? route_for<float>(spectral) : route_for<double>(spectral);
}

bool takes_real_transform(DType dtype, int64_t n) {
  constexpr int64_t surely_cached = 1024;
  return n <= surely_cached ||
         (dtype == complex64 ? has_real_route<float>(n) : has_real_route<double>(n));
}

bool adds_overlaps(DType dtype, int64_t n) {
  return dtype == complex64 ? fits_cache<float>(n, Line::complex, 1)
                            : fits_cache<double>(n, Line::complex, 1);
}

// Only the routes along and across rows hold two spectra.
bool joins_transforms(DType dtype, int64_t n) { return is_smooth(n) && adds_overlaps(dtype, n); }

std::optional<double> filter_cost(int64_t length, int64_t width) {
  const double points = static_cast<double>(length) * static_cast<double>(width);
  // A longer row leaves the first-level cache: first its filter, then the row itself.
  if (width == 1) return 1 + std::log2(points) / 12 + 0.15 * ((points > 2048) + (points > 4096));
  // Half of either side fills the widest vector.
  constexpr int64_t shortest_side = 16;
  if (std::min(length, width) < shortest_side || points > 1 << 16) return std::nullopt;
  return 1.3 + std::log2(points) / 12;
}

}  // namespace cisoid::cpu
