// Element-wise operations and reducers, compiled for each vector set.
#include "cpu/kernels/formulas.hpp"
#include "cpu/kernels/portable.hpp"
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/elementwise.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

using backend::Op;

constexpr bool on_vectors = true;
#include "cpu/kernels/loops.inl"

// These three give null for what is left to the portable kernels.
ComputeKernel find_apply(Op op, DType first, DType second) { return apply_loop(op, first, second); }

ComputeKernel find_cast(DType to, DType from) { return cast_loop(to, from); }

PushKernel find_push(backend::Reduction reduction, DType dtype) {
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) -> PushKernel {
    if constexpr (!math::Integer<T> || math::is_same<T, int64_t>) {
      if (reduction == backend::Reduction::sum) return push<math::Sum<T>, T>;
    }
    return nullptr;
  });
}

template <typename T>
struct SumOfProducts : math::Sum<T> {
  CISOID_INLINE void push(math::Complex<T> factors, int64_t position) {
    math::Sum<T>::push(factors.re * factors.im, position);
  }
};

PushKernel find_product_push(DType dtype) {
  return dtype == float32 ? push<SumOfProducts<float>, math::Complex<float>>
                          : push<SumOfProducts<double>, math::Complex<double>>;
}

const char* target_name() {
  const char* name = hwy::TargetName(HWY_TARGET);
  return std::string_view(name).starts_with("AVX3") ? "AVX-512" : name;
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_apply);
HWY_EXPORT(find_cast);
HWY_EXPORT(find_push);
HWY_EXPORT(find_product_push);
HWY_EXPORT(target_name);

std::string_view vector_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

ComputeKernel apply_kernel(backend::Op op, DType first, DType second) {
  ComputeKernel kernel = HWY_DYNAMIC_DISPATCH(find_apply)(op, first, second);
  if (kernel == nullptr && is_inexact(first)) {
    kernel = (is_complex(first) ? complex_formula_kernel : real_formula_kernel)(op, first);
  }
  return kernel != nullptr ? kernel : portable_apply_kernel(op, first, second);
}

ComputeKernel cast_kernel(DType to, DType from) {
  const ComputeKernel kernel = HWY_DYNAMIC_DISPATCH(find_cast)(to, from);
  return kernel != nullptr ? kernel : portable_cast_kernel(to, from);
}

ReduceKernels reduce_kernels(backend::Reduction reduction, DType dtype) {
  ReduceKernels kernels = portable_reduce_kernels(reduction, dtype);
  if (const PushKernel push = HWY_DYNAMIC_DISPATCH(find_push)(reduction, dtype))
    kernels.push = push;
  return kernels;
}

PushKernel product_push_kernel(DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_product_push)(dtype);
}

}  // namespace cisoid::cpu
#endif
