#include "cuda/spectral/chirp.hpp"

#include <array>
#include <complex>
#include <numbers>

#include "backend/all_primitives.hpp"
#include "backend/host.hpp"
#include "backend/rewrite.hpp"
#include "core/cache.hpp"

namespace cisoid::cuda {
namespace {

using Values = std::vector<std::complex<double>>;

constexpr std::int64_t chirp_cache_bytes = std::int64_t{1} << 30;

// On the host, which needs no kernel compiled for it.
Values spectrum_of(Values values) {
  const Shape shape = {1, std::ssize(values)};
  constexpr std::array order = {0, 1};
  const backend::Spectral transform{
      .dtype = complex128,
      .loads = {backend::loading(shape, complex128, backend::dense_access(0, shape, order))},
      .middle = std::nullopt,
      .store = backend::storing(shape, complex128, backend::dense_access(1, shape, order))};
  Values spectrum(values.size());
  const std::array<void*, 2> buffers = {values.data(), spectrum.data()};
  backend::host().prepare(transform)->run({buffers, {}});
  return spectrum;
}

Values tables_in_double(std::int64_t length, std::int64_t padded) {
  Values chirp(length);
  Values filter(padded);
  // k^2 is kept modulo 2 * length in integers, since a rounded phase would lose its last turn.
  for (std::int64_t k = 0, square = 0; k < length; square = (square + 2 * k++ + 1) % (2 * length)) {
    const std::int64_t nearest = square > length ? square - 2 * length : square;
    chirp[k] = std::polar(
        1.0, -std::numbers::pi * static_cast<double>(nearest) / static_cast<double>(length));
    filter[k] = filter[(padded - k) % padded] = std::conj(chirp[k]) / static_cast<double>(padded);
  }
  Values tables = spectrum_of(std::move(filter));
  tables.insert(tables.end(), chirp.begin(), chirp.end());
  return tables;
}

}  // namespace

std::shared_ptr<core::Buffer> chirp_tables(Memory& memory, DType dtype, std::int64_t length,
                                           std::int64_t padded) {
  using Table = std::shared_ptr<core::Buffer>;
  // Many small tables would otherwise pile up to the bound that a few large ones need.
  static auto* const small = new core::Cache(std::int64_t{32} << 20);
  static auto* const large = new core::Cache(chirp_cache_bytes);
  const std::int64_t bytes = (length + padded) * itemsize(dtype);
  core::Cache& cache = bytes <= 1 << 20 ? *small : *large;
  Table tables = *cache.get<Table>(core::Key(memory.gpu().index, dtype, length, padded), [&] {
    const Table table = memory.allocate(bytes);
    const Values values = tables_in_double(length, padded);
    if (dtype == complex128) {
      memory.upload(table->data(), values.data(), bytes);
    } else {
      const std::vector<std::complex<float>> rounded(values.begin(), values.end());
      memory.upload(table->data(), rounded.data(), bytes);
    }
    return core::Sized<Table>{std::make_shared<Table>(table), bytes};
  });
  tables->acquire(core::Use::read);
  return tables;
}

bool is_chirp_cached(DType dtype, std::int64_t length, std::int64_t padded) {
  return (length + padded) * itemsize(dtype) <= chirp_cache_bytes / 2;
}

}  // namespace cisoid::cuda
