// Element-wise operations and reducers, compiled for each vector set.
#include <limits>

#include "cpu/kernels/portable.hpp"
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/elementwise.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using backend::Op;

constexpr bool on_vectors = true;
#include "cpu/kernels/loops.inl"

template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;

// What a vector formula gives, and the lanes where that is accurate.
template <typename T>
struct Attempt {
  Vector<T> re;
  Vector<T> im;
  hn::Mask<hn::ScalableTag<T>> good;
};

template <typename T>
HWY_INLINE auto within(Vector<T> x, T low, T high) {
  const hn::ScalableTag<T> d;
  return hn::And(hn::Ge(x, hn::Set(d, low)), hn::Le(x, hn::Set(d, high)));
}

// The sum of squares, which is good if it neither overflows nor nears the subnormals.
template <typename T>
HWY_INLINE Attempt<T> norm(Vector<T> re, Vector<T> im) {
  using Limits = std::numeric_limits<T>;
  const Vector<T> sum = hn::MulAdd(re, re, im * im);
  return {sum, sum, within<T>(sum, Limits::min() / Limits::epsilon(), Limits::max())};
}

template <typename T>
HWY_INLINE Attempt<T> exponential(Vector<T> x) {
  constexpr T limit = sizeof(T) == 4 ? 87 : 700;
  const Vector<T> y = hn::Exp(hn::ScalableTag<T>(), x);
  return {y, y, within<T>(x, -limit, limit)};
}

// Highway's reduction of the angle is good to a few units in the last place, but beside a zero of
// the function only if it has fused multiply-adds, and then not very close to it. Nor are its
// peaks exactly 1, which people notice.
template <bool Cosine, typename T>
HWY_INLINE Attempt<T> sinusoid(Vector<T> x) {
  const hn::ScalableTag<T> d;
  const auto at_origin = hn::Eq(x, hn::Zero(d));
  const Vector<T> y =
      Cosine ? hn::IfThenElse(at_origin, hn::Set(d, T{1}), hn::Cos(d, x)) : hn::Sin(d, x);
  const auto below_peak = hn::Lt(hn::Abs(y), hn::Set(d, 1 - 2 * std::numeric_limits<T>::epsilon()));
  const auto clear_of_zero = hn::Ge(hn::Abs(y), hn::Abs(x) * hn::Set(d, T{0x1p-20}));
  const auto good = hn::And(within<T>(x, -30000, 30000), hn::And(clear_of_zero, below_peak));
  return {y, y, hn::Or(good, at_origin)};
}

template <Op Name, typename Number, typename T = math::RealOf<Number>>
HWY_INLINE Attempt<T> attempt(Vector<T> re, Vector<T> im) {
  const hn::ScalableTag<T> d;
  if constexpr (Name == Op::abs) {
    const Attempt<T> square = norm<T>(re, im);
    const auto is_zero = hn::Eq(hn::Abs(re) + hn::Abs(im), hn::Zero(d));
    return {hn::Sqrt(square.re), im, hn::Or(square.good, is_zero)};
  } else if constexpr (Name == Op::exp && math::ComplexFloat<Number>) {
    const Attempt<T> magnitude = exponential<T>(re);
    const Attempt<T> cosine = sinusoid<true, T>(im);
    const Attempt<T> sine = sinusoid<false, T>(im);
    return {magnitude.re * cosine.re, magnitude.re * sine.re,
            hn::And(magnitude.good, hn::And(cosine.good, sine.good))};
  } else if constexpr (Name == Op::exp) {
    return exponential<T>(re);
  } else if constexpr (Name == Op::log) {
    using Limits = std::numeric_limits<T>;
    return {hn::Log(d, re), im, within<T>(re, Limits::min(), Limits::max())};
  } else {
    return sinusoid < Name == Op::cos, T > (re);
  }
}

// Lanes outside a formula's range are done again by the definition, one by one, so that no value
// depends on its neighbours.
template <Op Name, typename Number>
void guarded(AnyParts result, const AnyParts* operands, int64_t count) {
  using T = math::RealOf<Number>;
  using Result = decltype(Function<Name>::call(Number{}));
  const hn::ScalableTag<T> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  const AnyParts x = operands[0];
  for (int64_t i = 0; i < count; i += lanes) {
    const Vector<T> re = hn::LoadU(d, reinterpret_cast<const T*>(x.re) + i);
    Vector<T> im = re;
    if constexpr (math::ComplexFloat<Number>) {
      im = hn::LoadU(d, reinterpret_cast<const T*>(x.im) + i);
    }
    const Attempt<T> y = attempt<Name, Number>(re, im);
    hn::StoreU(y.re, d, reinterpret_cast<T*>(result.re) + i);
    if constexpr (math::ComplexFloat<Result>) {
      hn::StoreU(y.im, d, reinterpret_cast<T*>(result.im) + i);
    }
    if (HWY_LIKELY(hn::AllTrue(d, y.good))) continue;
    T good[lanes];
    hn::StoreU(hn::IfThenElseZero(y.good, hn::Set(d, 1)), d, good);
    for (int64_t k = i; k < std::min(count, i + lanes); ++k) {
      if (good[k - i] == 0) put(result, k, Function<Name>::call(get<Number>(x, k)));
    }
  }
}

template <typename T>
ComputeKernel guarded_kernel(Op op, bool complex) {
  if (complex) {
    if (op == Op::abs) return guarded<Op::abs, math::Complex<T>>;
    return op == Op::exp ? guarded<Op::exp, math::Complex<T>> : nullptr;
  }
  switch (op) {
    case Op::exp: return guarded<Op::exp, T>;
    case Op::log: return guarded<Op::log, T>;
    case Op::sin: return guarded<Op::sin, T>;
    case Op::cos: return guarded<Op::cos, T>;
    default: return nullptr;
  }
}

// These three give null for what is left to the portable kernels.
ComputeKernel find_apply(Op op, DType first, DType second) {
  if (const ComputeKernel loop = apply_loop(op, first, second)) return loop;
  if (!is_inexact(first)) return nullptr;
  return core::is_single(first) ? guarded_kernel<float>(op, is_complex(first))
                                : guarded_kernel<double>(op, is_complex(first));
}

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
  const ComputeKernel kernel = HWY_DYNAMIC_DISPATCH(find_apply)(op, first, second);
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
