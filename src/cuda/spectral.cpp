#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>

#include "core/cache.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/kernels/twiddle_layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

constexpr int points_per_thread = 16;
constexpr int registers_per_multiprocessor = 65536;
constexpr std::int64_t table_cache_bytes = std::int64_t{16} << 20;

template <typename Real>
std::vector<std::complex<Real>> twiddle_factors(int length) {
  std::vector<std::complex<Real>> table;
  for (int done = 16; done < length; done *= 16) {
    const int radix = kernels::stage_radix(length, done);
    for (int row = 0; row < kernels::twiddle_rows(radix); ++row) {
      for (int k = 0; k < done; ++k) {
        const long double turns =
            static_cast<long double>(kernels::twiddle_power(row) * k) / (done * radix);
        table.emplace_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * turns));
      }
    }
  }
  return table;
}

// Ready for reading on the current stream.
std::shared_ptr<core::Buffer> twiddle_table(Memory& memory, int length, DType dtype) {
  using Table = std::shared_ptr<core::Buffer>;
  static auto* const cache = new core::Cache(table_cache_bytes);
  const auto upload = [&](const auto& factors) {
    const auto bytes = static_cast<std::int64_t>(factors.size() * sizeof factors[0]);
    const Table table = memory.allocate(bytes);
    memory.upload(table->data(), factors.data(), bytes);
    return core::Sized<Table>{std::make_shared<Table>(table), bytes};
  };
  Table table = *cache->get<Table>(core::Key(memory.gpu().index, length, dtype), [&] {
    return dtype == complex64 ? upload(twiddle_factors<float>(length))
                              : upload(twiddle_factors<double>(length));
  });
  table->acquire(core::Use::read);
  return table;
}

struct Geometry {
  int length;
  int points;
  int rows_per_block;
  bool interleaved;
  BlockShape block;
};

// Nothing if the fused kernel does not cover this length on this card.
std::optional<Geometry> choose_geometry(const Gpu& gpu, const backend::Spectral& spectral) {
  const std::int64_t length = spectral.store.shape.back();
  const bool single = spectral.dtype == complex64;
  const int most_threads = single ? 1024 : 512;  // More would leave a thread too few registers.
  if (!std::has_single_bit(static_cast<std::uint64_t>(length)) ||
      length > std::int64_t{most_threads} * points_per_thread) {
    return std::nullopt;
  }
  const int points = std::min(static_cast<int>(length), points_per_thread);
  const int row_threads = static_cast<int>(length) / points;
  const std::int64_t row_bytes =
      length > points ? (length + length / 16) * itemsize(spectral.dtype) : 0;
  if (row_bytes > gpu.shared_bytes_per_block) return std::nullopt;

  const bool interleaved =
      has_dense_columns(spectral.store) || has_dense_columns(spectral.loads.front());
  // Interleaved rows come at least a 32-byte sector's worth at a time, if they fit.
  int rows = std::max(128 / row_threads,
                      interleaved ? 64 / itemsize(spectral.dtype) : 1);
  while (rows > 1 &&
         (rows * row_threads > most_threads || rows * row_bytes > gpu.shared_bytes_per_block))
    rows /= 2;

  const int threads = rows * row_threads;
  const int registers =
      (single ? 80 : 128) * static_cast<int>(spectral.loads.size());
  const int resident = std::max(1, registers_per_multiprocessor / (threads * registers));
  return Geometry{static_cast<int>(length),
                  points,
                  rows,
                  interleaved && rows > 1,
                  {threads, rows * row_bytes, resident}};
}

class FusedSpectral final : public backend::Executable {
 public:
  FusedSpectral(Memory& memory, const backend::Spectral& spectral, const Geometry& geometry)
      : geometry_(geometry), dtype_(spectral.dtype) {
    std::vector<const backend::Program*> programs = {&spectral.store};
    for (const backend::Program& load : spectral.loads) programs.push_back(&load);
    if (spectral.middle) programs.push_back(&*spectral.middle);
    const std::int64_t rows = core::element_count(row_axes(spectral.store));
    const int operands = static_cast<int>(spectral.loads.size());
    blocks_ = core::ceil_div(rows, geometry.rows_per_block);

    JobWriter job(fits_32_bits(programs, 0));
    job.type("Real", type_name(core::real_type(dtype_)));
    job.constant("rank", std::ssize(spectral.store.shape));
    job.constant("length", geometry.length);
    job.constant("points", geometry.points);
    job.constant("rows_per_block", geometry.rows_per_block);
    job.constant("interleaved", geometry.interleaved ? 1 : 0);
    job.constant("inverse", spectral.inverse ? 1 : 0);
    job.constant("operands", operands);
    job.constant("has_middle", spectral.middle ? 1 : 0);
    job.index("rows", rows);
    twiddles_word_ = job.pointer("twiddles", "const Complex<Real>");
    job.locator("locate_row", row_axes(spectral.store));
    for (int k = 0; k < operands; ++k) job.program(fmt::format("load{}", k), spectral.loads[k], 0);
    if (spectral.middle) job.program("middle", *spectral.middle, operands);
    job.program("store", spectral.store, 1);
    kernel_ = std::move(job).build(memory, "spectral", "spectral", geometry.block);
  }

  void run(const backend::Bindings& bindings) const override {
    std::shared_ptr<core::Buffer> twiddles;
    if (geometry_.length > geometry_.points)
      twiddles = twiddle_table(kernel_->memory(), geometry_.length, dtype_);
    kernel_->launch(bindings, blocks_, {{twiddles_word_, twiddles.get()}});
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{} x {} points a block; {}", geometry_.rows_per_block, geometry_.length,
                        kernel_->describe())};
  }

  [[nodiscard]] std::int64_t footprint_bytes() const override { return kernel_->footprint_bytes(); }

 private:
  std::optional<Kernel> kernel_;
  Geometry geometry_;
  DType dtype_;
  std::int64_t blocks_;
  Word twiddles_word_;
};

}  // namespace

Prepared prepare(Memory& memory, const backend::Spectral& spectral) {
  const std::optional<Geometry> geometry = choose_geometry(memory.gpu(), spectral);
  if (!geometry) return prepare_with_cufft(memory, spectral);
  return std::make_unique<FusedSpectral>(memory, spectral, *geometry);
}

}  // namespace cisoid::cuda
