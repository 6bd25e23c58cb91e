#include "cuda/spectral/any_length.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/kernels/any_length_pass.hpp"
#include "cuda/spectral/chirp.hpp"
#include "cuda/spectral/geometry.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Program;
using backend::Spectral;
using core::ceil_div;
using kernels::Divisor;
using Pass = kernels::AnyLengthPass;
using Side = Pass::Side;

constexpr int threads = 512;
constexpr std::array radices = {8, 7, 5, 4, 3, 2};
// There are few lengths up to this, and few powers of two, so each has a kernel of its own.
constexpr std::int64_t longest_tiny_row = 64;
constexpr std::int64_t longest_block_row = 16384;

bool needs_chirp(std::int64_t length) {
  for (const int radix : radices) {
    while (length % radix == 0) length /= radix;
  }
  return length > 1;
}

// Whether the samples end before the row does, and so have a length of their own. Neither half of
// a spectrum nor a shift by one sample counts.
bool is_padded(const Program& load) {
  const std::int64_t n = load.shape.back();
  bool is_padded = false;
  backend::for_each_access(load, [&](const backend::Access& access, DType) {
    for (const auto& [index, size] : access.bounds) {
      const bool is_along = index.strides.back() == 1 &&
                            std::ranges::count(index.strides, 0) == std::ssize(index.strides) - 1;
      is_padded |= is_along && size > 1 && size < n - 1 && size != n / 2 + 1;
    }
  });
  return is_padded;
}

// The divisor that is nearest to `wanted`, of those that leave lines which fit a block.
std::int64_t height_near(std::int64_t length, double wanted) {
  if (length <= Pass::most_points) return 1;
  std::int64_t best = 0;
  for (std::int64_t height = ceil_div(length, Pass::most_points); height * height <= length;
       ++height) {
    if (best != 0 && static_cast<double>(best * height) > wanted * wanted) break;
    if (length % height == 0) best = height;
  }
  return best;
}

// The launches for rows that are matrices of height x width.
class Schedule {
 public:
  Schedule(const Gpu& gpu, const Spectral& spectral, std::int64_t height, std::int64_t width)
      : gpu_(gpu),
        rows_(static_cast<unsigned>(core::element_count(row_axes(spectral.store)))),
        samples_(static_cast<unsigned>(spectral.store.shape.back())),
        height_(static_cast<unsigned>(height)),
        width_(static_cast<unsigned>(width)),
        loads_across_(has_dense_columns(spectral.loads.front())),
        stores_across_(has_dense_columns(spectral.store)) {}

  [[nodiscard]] std::vector<Pass> passes(bool filters, bool keeps_bins_in_rows) const {
    const auto columns = [&](bool is_work) { return Side{is_work, true, 1, width_}; };
    const auto rows = [&](bool is_work, bool across) { return Side{is_work, across, width_, 1}; };
    if (height_ == 1)
      return {pass(width_, rows(false, loads_across_), rows(false, stores_across_), filters)};
    const Pass first = pass(height_, columns(false), columns(true));
    const Side between = rows(true, loads_across_);
    if (filters) {
      return {first, pass(width_, between, between, true),
              pass(height_, columns(true), columns(false))};
    }
    const Side bins = keeps_bins_in_rows ? rows(false, false) : Side{false, true, 1, height_};
    return {first, pass(width_, between, bins)};
  }

 private:
  [[nodiscard]] Pass pass(unsigned length, Side source, Side destination,
                          bool filters = false) const {
    const unsigned row_points = height_ * width_;
    const unsigned lines = rows_ * (row_points / length);
    // Enough blocks to fill the card, but enough lines side by side to fill sectors.
    const std::int64_t fewest = source.interleaved || destination.interleaved ? 8 : 1;
    auto per_block = static_cast<unsigned>(std::min<std::int64_t>(
        {Pass::most_points / length, lines,
         std::max(fewest, ceil_div(lines, std::int64_t{2} * gpu_.multiprocessors))}));
    if (per_block > 4 && per_block < lines) per_block -= per_block % 4;

    Pass pass{.length = Divisor::of(length),
              .lines_per_block = Divisor::of(per_block),
              .inner = Divisor::of(loads_across_ ? rows_ : row_points / length),
              .lines = lines,
              .rows_are_inner = loads_across_,
              .filters = filters,
              .source = source,
              .destination = destination,
              .samples = samples_,
              .row_points = row_points,
              .work_row_step = loads_across_ ? 1 : row_points,
              .work_point_step = loads_across_ ? rows_ : 1,
              .stage_count = 0,
              .stages = {}};
    // The first stage has no twiddles, which cost the smallest radix the most.
    std::vector<unsigned> factors;
    unsigned rest = length;
    for (const unsigned radix : radices) {
      for (; rest % radix == 0; rest /= radix) factors.push_back(radix);
    }
    unsigned done = per_block;
    for (const unsigned radix : factors | std::views::reverse) {
      pass.stages[pass.stage_count++] = {Divisor::of(done), radix, -2.0 / (done * radix)};
      done *= radix;
    }
    return pass;
  }

  const Gpu& gpu_;
  unsigned rows_;
  unsigned samples_;
  unsigned height_;
  unsigned width_;
  bool loads_across_;
  bool stores_across_;
};

}  // namespace

bool prefers_any_length(const Gpu& gpu, const Spectral& spectral) {
  if (spectral.axes != 1 || backend::sums_rows(spectral)) return false;
  const std::int64_t length = spectral.store.shape.back();
  if (length <= longest_tiny_row && is_smooth(length, spectral.dtype)) return false;
  const bool is_long = length > longest_block_row;
  const bool pads = is_long && is_padded(spectral.loads.front());
  if (std::has_single_bit(static_cast<std::uint64_t>(length)) && !pads) return false;
  // On an H200 this many points take 20 to 40 microseconds, about twice as long as on a kernel of
  // their own. The samples in a long row that is padded, or that has a large factor, are the least
  // likely to come in that number again.
  const std::int64_t brief = std::int64_t{std::clamp(gpu.multiprocessors, 2, 32)} << 15;
  const std::int64_t points = core::element_count(spectral.store.shape);
  if (!needs_chirp(length)) return points < (pads ? 2 * brief + 1 : brief);
  if (!is_long) return points < brief / 2;
  return points < (is_smooth(length, spectral.dtype) ? brief : 8 * brief);
}

Prepared prepare_any_length(Memory& memory, const Spectral& spectral, std::int64_t height) {
  const DType dtype = spectral.dtype;
  const Program& load = spectral.loads.front();
  const std::int64_t length = load.shape.back();
  const bool filters = needs_chirp(length);
  const std::int64_t padded = filters ? padded_lengths(length).front() : length;
  const bool keeps_bins_in_rows = height > 1;
  // A convolution reads its rows along memory, so they may be the longer lines.
  if (!keeps_bins_in_rows) height = height_near(padded, std::sqrt(padded) / (filters ? 2 : 1));
  const std::vector<Pass> passes =
      Schedule(memory.gpu(), spectral, height, padded / height).passes(filters, keeps_bins_in_rows);
  const std::int64_t work_bytes =
      height > 1 ? core::element_count(row_axes(load)) * padded * itemsize(dtype) : 0;

  KernelWriter writer(fits_32_bits({&load, &spectral.store}, 0));
  writer.type("Real", type_name(core::real_type(dtype)));
  writer.constant("inverse", spectral.inverse ? 1 : 0);
  writer.constant("load_lanes", weight_of(load) > 20 ? 1 : 4);
  const Word pass_word = writer.structure("pass", "AnyLengthPass", sizeof(Pass));
  const Word work_word = writer.pointer("work", "Complex<Real>");
  const Word filter_word = writer.pointer("filter", "const Complex<Real>");
  const Word chirp_word = writer.pointer("chirp", "const Complex<Real>");
  write_rows(writer, load, spectral.store);
  std::int64_t points = 0;
  for (const Pass& pass : passes)
    points = std::max<std::int64_t>(points,
                                    std::int64_t{pass.length.value} * pass.lines_per_block.value);
  Kernel kernel = std::move(writer).build(
      memory, "any_length",
      {threads, ceil_div(points, 16) * 16 * itemsize(dtype), dtype == complex64 ? 2 : 1});

  const ChirpTables fetch = filters ? chirp_tables(memory, dtype, length, padded, height) : nullptr;
  const auto launch = [=, &memory](const Kernel& one, const backend::Bindings& bindings) {
    const auto tables = fetch ? fetch() : nullptr;
    const auto work = work_bytes > 0 ? memory.allocate(work_bytes) : nullptr;
    const std::byte* chirp = tables ? tables->data() + padded * itemsize(dtype) : nullptr;
    for (const Pass& pass : passes) {
      one.launch(bindings, ceil_div(pass.lines, pass.lines_per_block.value),
                 {{pass_word, std::as_bytes(std::span(&pass, 1))},
                  {work_word, work.get()},
                  {filter_word, tables.get()},
                  {chirp_word, reinterpret_cast<std::intptr_t>(chirp)}});
    }
  };
  return executable(std::move(kernel),
                    {fmt::format("the kernel for any length, {}{} x {} points",
                                 filters ? "as a convolution of " : "", height, padded / height),
                     static_cast<int>(passes.size()), work_bytes},
                    launch);
}

}  // namespace cisoid::cuda
