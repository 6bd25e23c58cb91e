// Picks a route from shapes and layouts alone, so that the number of threads changes no bit. The
// limits are where the routes' times crossed on a Zen 3 with AVX2.
#include <cmath>

#include "cpu/fft/dense_fft.hpp"
#include "cpu/fft/row_passes.hpp"
#include "cpu/primitives.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

using backend::Spectral;

// A longer row is split, which takes about twice the work, but lets threads share it. Among
// many rows they need not.
template <typename T>
bool fits_cache(int64_t n, bool is_real, int64_t rows) {
  const int64_t most_points = (rows < 8 ? 1 << 20 : 2 << 20) / (2 * sizeof(T));
  const int64_t points = RowFft<T>::points_for(n, is_real);
  return points <= most_points && RowPasses<T>::length_for(points) <= most_points;
}

// Many rows up to this long go across the lanes, which spares each the cost of its own calls.
constexpr int64_t longest_across = 256;
constexpr int64_t longest_strided_across = 16384;

template <typename T>
bool stays_in_registers(int64_t n, bool is_real) {
  return !is_real && fft_kernels<T>().short_kernel(n).transform != nullptr;
}

template <typename T>
bool suits_dense(const Spectral& spectral, int64_t n, bool has_many_rows) {
  const bool is_real = spectral.is_real;
  if (n <= 8 || n > 128 || (is_real && spectral.inverse) || stays_in_registers<T>(n, is_real))
    return false;
  const int64_t products = DenseFft<T>::products(n, is_real);
  const int64_t points = RowFft<T>::points_for(n, is_real);
  // Its rivals: passes across the rows, passes along one, and Bluestein's method.
  if (has_many_rows && is_smooth(n) && !(is_real && points == n)) return products <= 6 * n;
  return products <= (RowPasses<T>::length_for(points) == points ? 300 : 1200);
}

template <typename T>
Route route_for_matrices(const Spectral& spectral) {
  const backend::Program& load = spectral.loads[0];
  const int last = static_cast<int>(load.shape.size()) - 1;
  const int64_t n = backend::transform_length(spectral);
  const int64_t m = load.shape[last - 1];
  // Columns should lie side by side in memory, but a real transform must go first.
  if (spectral.is_real || backend::is_denser(load, last - 1, last)) {
    return by_split<T>(spectral, {n, m, spectral.is_real, false}, last);
  }
  return by_split<T>(spectral, {m, n, false, false}, last - 1);
}

template <typename T>
Route route_for_rows(const Spectral& spectral) {
  const backend::Program& load = spectral.loads[0];
  const int last = static_cast<int>(load.shape.size()) - 1;
  const int64_t n = backend::transform_length(spectral);
  const bool is_real = spectral.is_real;
  const int64_t lanes = fft_kernels<T>().lanes;
  const int axis = choose_axis(load, backend::sums_rows(spectral) ? 1 : 0, last, lanes);
  const int64_t rows = load.shape[axis];
  const int64_t points = RowFft<T>::points_for(n, is_real);
  const bool has_many_rows = 2 * rows > lanes;
  const bool is_too_short = points < 2 * lanes;
  const bool is_cached =
      fits_cache<T>(n, is_real, core::element_count(load.shape) / load.shape[last]);

  const bool is_dense = suits_dense<T>(spectral, n, has_many_rows);
  // A length such as 17 or 50 fills the lanes across rows. Along one, it needs Bluestein's method
  // or leaves lanes unused.
  const bool is_wasteful_along = is_smooth(points) && points % lanes != 0;
  const bool fills_vectors = stays_in_registers<T>(n, is_real) || n > longest_across ||
                             (points >= 4 * lanes && !is_wasteful_along);
  const bool suits_contiguous = !is_too_short && is_cached && (!has_many_rows || fills_vectors);
  if (is_dense || suits_contiguous) {
    if (Route route = contiguous_rows<T>(spectral, is_dense)) return route;
  }

  const bool is_strided =
      backend::is_denser(load, axis, last) || backend::is_denser(spectral.store, axis, last);
  if (is_too_short ||
      (has_many_rows && n <= (is_strided ? longest_strided_across : longest_across))) {
    // Strided rows are read in whole cache lines.
    const int64_t narrowest = is_strided ? cache_line_bytes / sizeof(T) : max_lanes;
    const int64_t width = std::max(narrowest, block_points / n / max_lanes * max_lanes);
    return across_rows<T>(spectral, {axis, std::min(rows, width)});
  }
  if (is_cached) return along_rows<T>(spectral);
  if (const auto split = choose_split(n, is_real, lanes))
    return by_split<T>(spectral, *split, last);
  return by_chirp<T>(spectral);
}

template <typename T>
Route route_for(const Spectral& spectral) {
  return spectral.axes == 2 ? route_for_matrices<T>(spectral) : route_for_rows<T>(spectral);
}

template <typename T>
bool has_real_route(int64_t n) {
  return fits_cache<T>(n, true, 1) || choose_split(n, true, fft_kernels<T>().lanes);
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
