// A short transform takes nanoseconds, so these passes set up no workers and interpret nothing.
#include <fmt/format.h>

#include <array>

#include "cpu/contiguous_access.hpp"
#include "cpu/fft/dense_fft.hpp"
#include "cpu/fft/row_passes.hpp"
#include "cpu/spectral/pass.hpp"
#include "cpu/spectral/routes.hpp"

namespace cisoid::cpu {
namespace {

template <typename T>
constexpr int64_t stack_numbers = (16 << 10) / sizeof(T);

// Calls Method::transform(from, to, rows) on runs of rows, whole groups but for the last.
template <typename T, typename Method>
class ContiguousPass final : public backend::Executable {
 public:
  ContiguousPass(const backend::Spectral& spectral, ContiguousAccess from, ContiguousAccess to,
                 Method method)
      : from_(std::move(from)),
        to_(std::move(to)),
        method_(std::move(method)),
        rows_(spectral.store.shape.front()),
        from_pitch_(from_.access.index.strides.front()),
        to_pitch_(to_.access.index.strides.front()),
        work_((transform_cost(spectral) + 2) * rows_ * backend::transform_length(spectral)) {}

  void run(const backend::Bindings& bindings) const override {
    const auto from = from_.points<T>(bindings, from_.access.index.offset).with_pitch(from_pitch_);
    const auto to = to_.points<T>(bindings, to_.access.index.offset).with_pitch(to_pitch_);
    if (rows_ == 1) return method_.transform(from, to, 1);
    run_rows(from, to);
  }

  [[nodiscard]] backend::Description describe() const override {
    return {fmt::format("{}, each row {}", vector_set(), Method::name)};
  }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return sizeof *this + method_.fft->bytes();
  }

 private:
  [[gnu::noinline]] void run_rows(const Points<T>& from, const Points<T>& to) const {
    const int64_t group = method_.group;
    const auto run_groups = [&](int /*thread*/, int64_t first, int64_t end) {
      constexpr int64_t groups_at_a_time = 256;
      for (int64_t at = first; at < end; at += groups_at_a_time) {
        if (at != first) core::stop_if_asked();
        const int64_t last = std::min(at + groups_at_a_time, end);
        method_.transform(from + at * group * from.pitch, to + at * group * to.pitch,
                          std::min(last * group, rows_) - at * group);
      }
    };
    core::parallel_ranges(threads_for(work_), ceil_div(rows_, group), run_groups);
  }

  ContiguousAccess from_;
  ContiguousAccess to_;
  Method method_;
  int64_t rows_;
  int64_t from_pitch_;
  int64_t to_pitch_;
  double work_;
};

template <typename T>
struct ByMatrix {
  static constexpr std::string_view name = "times a matrix";
  static constexpr int64_t group = 1;
  std::shared_ptr<const DenseFft<T>> fft;

  void transform(const Points<T>& from, const Points<T>& to, int64_t rows) const {
    fft->transform({from.re, to.re, rows, from.pitch * (from.is_interleaved ? 2 : 1), to.pitch * 2,
                    to.re_factor});
  }
};

template <typename T>
struct InRegisters {
  static constexpr std::string_view name = "in registers";
  std::shared_ptr<const RowFft<T>> fft;
  bool inverse;
  int64_t group;  // Over 1 for a row in each lane.

  void transform(const Points<T>& from, const Points<T>& to, int64_t rows) const {
    fft->passes().transform_short(from.conjugated(inverse), to.conjugated(inverse), rows,
                                  group > 1);
  }
};

template <typename T>
struct InPasses {
  static constexpr std::string_view name = "in the cache";
  static constexpr int64_t group = 1;
  std::shared_ptr<const RowFft<T>> fft;
  bool inverse;
  int64_t from_bytes;  // Of a row.
  int64_t to_bytes;
  int64_t work_numbers = fft->work_numbers();

  void transform(const Points<T>& from, const Points<T>& to, int64_t rows) const {
    alignas(cache_line_bytes) T on_stack[stack_numbers<T>];
    const Block on_heap =
        work_numbers > std::ssize(on_stack) ? Block(work_numbers * sizeof(T)) : Block();
    T* const work = on_heap.bytes() > 0 ? on_heap.data<T>() : on_stack;
    if (rows == 1) return fft->transform(from, to, inverse, {work});
    Lookahead ahead;
    for (int64_t row = 0; row < rows; ++row) {
      ahead.clear();
      ahead.add((from + (row + 1) * from.pitch).re, from_bytes);
      ahead.add((to + (row + 1) * to.pitch).re, to_bytes);
      fft->transform(from + row * from.pitch, to + row * to.pitch, inverse, {work, &ahead});
    }
  }
};

// Short real rows. A group is transformed before any of it is untangled, since a load that
// straddles two recent stores must wait for both.
template <typename T>
struct InGroups {
  static constexpr std::string_view name = "in the cache, in groups";
  static constexpr int64_t group = 8;
  std::shared_ptr<const RowFft<T>> fft;
  int64_t row_bytes;

  [[nodiscard]] bool suits(int64_t rows) const {
    return rows >= group &&
           group * fft->tangled_numbers() + fft->work_numbers() <= stack_numbers<T>;
  }

  void transform(const Points<T>& from, const Points<T>& to, int64_t rows) const {
    alignas(cache_line_bytes) T work[stack_numbers<T>];
    const int64_t numbers = fft->tangled_numbers();
    std::array<Points<T>, group> tangled;
    for (int k = 0; k < group; ++k) tangled[k] = fft->tangled_scratch(work + k * numbers, to);
    for (int64_t first = 0; first < rows; first += group) {
      const int64_t count = std::min(group, rows - first);
      for (int64_t k = 0; k < count; ++k) {
        prefetch((to + (first + k) * to.pitch).re, row_bytes);
        fft->tangle(from + (first + k) * from.pitch, tangled[k], {work + group * numbers});
      }
      for (int64_t k = 0; k < count; ++k) {
        prefetch((from + (first + k + group) * from.pitch).re, row_bytes);
        fft->untangle(tangled[k], to + (first + k) * to.pitch);
      }
    }
  }
};

}  // namespace

template <typename T>
Route contiguous_rows(const backend::Spectral& spectral, bool is_dense) {
  if (spectral.middle || is_joined(spectral) || spectral.store.shape.size() != 2) return nullptr;
  const Line line = line_of(spectral);
  const std::optional<ContiguousAccess> from = contiguous_load(for_line(spectral, line).loads[0]);
  const std::optional<ContiguousAccess> to = contiguous_store(spectral.store);
  if (!from || !to || !from->access.bounds.empty() || !to->access.bounds.empty()) return nullptr;
  const auto pass_with = [&]<typename Method>(Method method) {
    return std::make_unique<ContiguousPass<T, Method>>(spectral, *from, *to, std::move(method));
  };

  const int64_t n = backend::transform_length(spectral);
  const bool is_real = line == Line::real;
  const bool inverse = spectral.inverse;
  if (is_dense) {
    return pass_with(
        ByMatrix<T>{cached_fft<DenseFft<T>>(core::Key(n, is_real, inverse), n, is_real, inverse)});
  }
  const auto fft = cached_fft<RowFft<T>>(core::Key(n, line), n, line);
  const int64_t rows = spectral.store.shape.front();
  const ShortKernel<T> kernel = fft_kernels<T>().short_kernel(n);
  if (line == Line::complex && kernel.transform != nullptr) {
    // Each row past the last full vector costs as much as a vector of them.
    const int64_t lanes = fft_kernels<T>().lanes;
    const bool across = kernel.across != nullptr && rows >= lanes * lanes;
    return pass_with(InRegisters<T>{fft, inverse, across ? lanes : 1});
  }
  const int64_t row_bytes = n * itemsize(spectral.dtype) / (is_real ? 2 : 1);
  const InGroups<T> groups{fft, row_bytes};
  const bool is_tangled = is_real && !inverse && n % 2 == 0;
  if (is_tangled && groups.suits(rows)) return pass_with(groups);
  // So many rows lose nothing by the workers of a route that can stream.
  if (Streaming(spectral).is_large() && fft->ends_in_passes(inverse)) return nullptr;
  return pass_with(
      InPasses<T>{fft, inverse, line == Line::mirrored ? row_bytes / 2 : row_bytes, row_bytes});
}

template Route contiguous_rows<float>(const backend::Spectral&, bool);
template Route contiguous_rows<double>(const backend::Spectral&, bool);

}  // namespace cisoid::cpu
