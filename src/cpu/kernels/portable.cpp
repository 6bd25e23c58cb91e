#include "cpu/kernels/portable.hpp"

#include <bit>

#include "cpu/kernels/formulas.hpp"

namespace cisoid::cpu {
namespace {

constexpr bool on_vectors = false;
#include "cpu/kernels/loops.inl"

template <typename Reducer>
void reset(Accumulators accumulators, int64_t count) {
  for (int64_t i = 0; i < count; ++i) put(accumulators, i, Reducer::identity());
}

template <typename Reducer>
void merge(Accumulators accumulators, Accumulators others, int64_t offset, int64_t count) {
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < count; ++i) {
    auto reducer = get<Reducer>(accumulators, i);
    reducer.merge(get<Reducer>(others, offset + i));
    put(accumulators, i, reducer);
  }
}

template <typename Reducer>
void finish(Accumulators accumulators, AnyParts first, AnyParts second, int64_t count) {
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < count; ++i) {
    const auto reducer = get<Reducer>(accumulators, i);
    put(first, i, reducer.first());
    put(second, i, reducer.second());
  }
}

template <typename Reducer, typename T>
constexpr ReduceKernels kernels_of = {reset<Reducer>, push<Reducer, T>, merge<Reducer>,
                                      finish<Reducer>};

template <typename T>
void scan(Accumulators accumulators, AnyParts values, AnyParts sums, const Walk& walk) {
  const auto [rows, count, pitch, row_stride, stride] = walk;
  for (int64_t row = 0; row < rows; ++row) {
    auto sum = get<math::Sum<T>>(accumulators, row);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t at = row * row_stride + i * stride;
      sum.push(get<T>(values, at), 0);
      put(sums, at, sum.first());
    }
    put(accumulators, row, sum);
  }
}

}  // namespace

ComputeKernel portable_apply_kernel(backend::Op op, DType first, DType second) {
  return apply_loop(op, first, second);
}

void apply_by_definition(backend::Op op, DType dtype, AnyParts result, const AnyParts* operands,
                         int64_t first, std::uint64_t points) {
  const ComputeKernel kernel = apply_loop(op, dtype, dtype);
  while (points != 0) {
    const int start = std::countr_zero(points);
    const int count = std::countr_one(points >> start);
    const int64_t bytes = (first + start) * part_bytes(dtype);
    const AnyParts rest[] = {operands[0].after_bytes(bytes), operands[1].after_bytes(bytes), {}};
    kernel(result.after_bytes(bytes), rest, count);
    points = points >> (start + count) << (start + count);
  }
}

ComputeKernel portable_cast_kernel(DType to, DType from) { return cast_loop(to, from); }

ReduceKernels portable_reduce_kernels(backend::Reduction reduction, DType dtype) {
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) {
    switch (reduction) {
      case backend::Reduction::sum: return kernels_of<math::Sum<T>, T>;
      case backend::Reduction::product: return kernels_of<math::Product<T>, T>;
      case backend::Reduction::minimum: return kernels_of<math::Minimum<T>, T>;
      case backend::Reduction::maximum: break;
    }
    return kernels_of<math::Maximum<T>, T>;
  });
}

ScanKernel scan_kernel(DType dtype) {
  return visit_number(dtype,
                      []<typename T>(std::type_identity<T>) -> ScanKernel { return scan<T>; });
}

}  // namespace cisoid::cpu
